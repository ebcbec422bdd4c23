"""From a table of texts to shares, themes and changes."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from korean_cbow.analysis.summary import labelling
from korean_cbow.analysis.summary.changes import Watched, find_changes, periods_of
from korean_cbow.analysis.summary.result import Group, Summary
from korean_cbow.analysis.summary.shares import Labelled
from korean_cbow.analysis.themes import OTHER, Theme, find_themes
from korean_cbow.analysis.themes.clauses import split_clauses
from korean_cbow.errors import InputError
from korean_cbow.messages import Message, Option, listed
from korean_cbow.model.file import load_model
from korean_cbow.model.model import Model, as_fitted
from korean_cbow.model.restricted import Only, restricted
from korean_cbow.progress import progress
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.dates import read_date
from korean_cbow.tables.keywords import Keywords, read_keywords
from korean_cbow.tables.layout.columns import ColumnName, ColumnNames, Columns, as_list
from korean_cbow.tables.layout.labels import clean_label
from korean_cbow.tables.layout.ratings import RatingScale
from korean_cbow.tables.table import Table
from korean_cbow.tables.texts import column_texts
from korean_cbow.tables.write import frame_batch
from korean_cbow.text.sentiments import NEGATIVE, sentiment_of

MOST_GROUPS = 10_000  # In one column; more, and it is an id.
_OTHER_QUOTES, _QUOTE_CHARACTERS = 3, 200

_Members = list[tuple[str, str, np.ndarray]]  # A column, a value, and the positions of its rows.


def summarize(
    frame: "pd.DataFrame | Columns",
    model: Any = None,
    *,
    text_column: ColumnNames = None,
    label_column: ColumnName | None = None,
    ratings: str | None = None,
    by: ColumnNames = None,
    date_column: ColumnName | None = None,
    keywords: Keywords | None = None,
    only: Only = None,
) -> Summary:
    """Each label's share and themes, by group and over time, and what changed.

    Args:
        frame: A table of texts. Columns are names, or numbers from 1.
        model: A fitted classifier or a model file. By default, the bundled sentiment model.
        text_column: Found if left out.
        label_column: Takes the labels from this column instead of a model.
        ratings: Maps that column's stars to labels, as in "1-2=부정,4-5=긍정".
        by: Columns to group the rows by.
        date_column: Found if left out.
        keywords: Your own themes: a file, or a dict from each name to its keywords.
        only: The labels that the model may give.
    """
    has_labels = label_column is not None or ratings is not None
    if has_labels and (model is not None or only is not None):
        raise InputError("The labels come from {option.model} or {option.label_column}, not both.")
    columns, own_themes = _columns(frame), None if keywords is None else read_keywords(keywords)
    values, scale = columns.sample.values, None if ratings is None else RatingScale(ratings)
    grouping = [columns.find(column, "by") for column in as_list(by)]
    label_at = [] if label_column is None else [columns.find(label_column, "label")]
    text_at = columns.choose_texts(text_column, next(iter(label_at), None), Option("text_column"))
    if has_labels and not label_at:
        label_at = columns.choose_labels(text_at, scale, multi_label=False)
    date_at = columns.choose_date(date_column)
    texts = column_texts(columns, columns.table.first, text_at)
    if not any(texts):
        raise InputError("{file} has no texts.", file=columns.file)
    groups = [group for at in grouping for group in _groups(columns, at)]

    fitted = None if has_labels else restricted(_model(model), only)
    # The last step, finding themes, is the long one.
    with progress("Summarizing", total=10) as advance:
        if fitted:
            labelled = labelling.from_model(fitted, texts)
        else:
            labelled = labelling.from_column(columns, texts, [*text_at, label_at[0]], scale)
        advance(1)
        clauses = split_clauses(texts)
        by_label = labelling.clauses_by_label(clauses, labelled, fitted)
        advance(2)
        themes = find_themes(clauses, by_label, own_themes)
    themes = _with_others(themes, list(by_label), labelled, texts)

    notes, overall = [columns.describe(text_at, label_at)], labelled.shares(np.arange(len(texts)))
    cells = [] if date_at is None else values(date_at)
    periods, places = _periods(cells, len(texts))
    unread, date_name = np.flatnonzero(places[: len(cells)] < 0), None
    if date_at is not None:
        date_name = columns.names[date_at] or str(date_at + 1)
        notes.append(_dates_note(columns, date_at, [tidy(cells[row]) for row in unread.tolist()]))

    in_periods = [("", name, np.flatnonzero(places == at)) for at, name in enumerate(periods)]

    def with_shares(members: _Members) -> list[Group]:
        return [Group(name, value, labelled.shares(rows, overall)) for name, value, rows in members]

    return Summary(
        rows=len(texts),
        labels=list(by_label),
        overall=overall,
        groups=with_shares(groups),
        periods=with_shares(in_periods),
        themes=themes,
        changes=find_changes(_watched(labelled, groups, themes), periods, places),
        date_column=date_name,
        unread_dates=len(unread),
        notes=notes,
        labelled=labelled,
        source=columns.table,
        text_at=text_at,
    )


def _columns(frame: Any) -> Columns:
    if isinstance(frame, Columns):
        return frame
    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise InputError("Expected a DataFrame, not {kind}.", kind=type(frame).__name__)
    return Columns(Table(Message("the table"), frame_batch(pd.DataFrame(frame)), iter(())))


def _model(model: Any) -> Model:
    if model is None or isinstance(model, str | os.PathLike):
        return load_model(model)
    return as_fitted(model)


def _periods(cells: Sequence[Any], rows: int) -> tuple[list[str], np.ndarray]:
    keys = [tidy(cell) if isinstance(cell, list | dict) else cell for cell in cells]
    dates = {key: read_date(key) for key in set(keys)}
    return periods_of([dates[key] for key in keys] or [None] * rows)


def _dates_note(columns: Columns, at: int, unread: list[str]) -> Message:
    if not unread:
        return Message("Dates are from {column}.", column=columns.title(at))
    return Message(
        "Dates are from {column}. Rows whose date is blank or cannot be read, and which count in "
        "no period: {n:,} ({examples}).",
        column=columns.title(at),
        n=len(unread),
        examples=listed([repr(cell[:20]) for cell in dict.fromkeys(unread)], 3),
    )


def _groups(columns: Columns, at: int) -> _Members:
    """The largest first."""
    cells = pd.Series(map(clean_label, columns.sample.values(at)), dtype=object)
    members = sorted(cells.groupby(cells).indices.items(), key=lambda pair: -len(pair[1]))
    if len(members) > MOST_GROUPS:
        raise InputError(
            "{option.by} takes at most {most:,} groups, and {column} has {n:,}.",
            most=MOST_GROUPS,
            column=columns.title(at),
            n=len(members),
        )
    return [(columns.names[at] or str(at + 1), value, rows) for value, rows in members]


def _with_others(
    themes: list[Theme], labels: list[Any], labelled: Labelled, texts: list[str]
) -> list[Theme]:
    """After each label's themes, its rows that fit none of them."""
    every = []
    for label in labels:
        own = [theme for theme in themes if theme.label == label]
        is_left = labelled.given[:, labelled.labels.index(label)].copy()
        for theme in own:
            is_left[theme.members] = False
        left = np.flatnonzero(is_left)
        spread = (texts[row][:_QUOTE_CHARACTERS] for row in left[:: 1 + len(left) // 10])
        quotes = list(filter(None, dict.fromkeys(spread)))[:_OTHER_QUOTES]
        every += own + [Theme(label, OTHER, quotes, left, is_other=True)] * bool(len(left))
    return every


def _watched(labelled: Labelled, groups: _Members, themes: list[Theme]) -> Iterator[Watched]:
    """Of sentiments, or of two labels, one is watched: the others only mirror it."""
    order, known = labelling.complaints_first(labelled), np.flatnonzero(labelled.known)
    is_mirrored = len(order) == 2 or sentiment_of(labelled.labels[order[0]]) == NEGATIVE
    for number in order[:1] if is_mirrored else order:
        label, has = labelled.labels[number], labelled.given[:, number]
        yield Watched("label", str(label), label, np.flatnonzero(has), known)
        for column, value, rows in groups:
            yield Watched(
                "group", value, label, rows[has[rows]], rows[labelled.known[rows]], column
            )
    for theme in themes:
        if not theme.is_other:
            yield Watched("theme", theme.name, theme.label, theme.members, known)
