"""What a summary holds, and its forms as JSON and as tables."""

from dataclasses import asdict, dataclass, field
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from korean_cbow.analysis.summary.changes import Change
from korean_cbow.analysis.summary.shares import Labelled, Shares
from korean_cbow.analysis.themes import Theme
from korean_cbow.atomic import FilePath
from korean_cbow.messages import Message
from korean_cbow.tables.read.source import file_ending
from korean_cbow.tables.table import Table
from korean_cbow.tables.whole import with_results
from korean_cbow.tables.write import frame_batch, write_batches, write_sheets


@dataclass(frozen=True)
class Group:
    column: str
    value: str
    found: Shares


@dataclass
class Summary:
    rows: int
    labels: list[Any]  # Complaints first, then by size.
    overall: Shares
    groups: list[Group]
    periods: list[Group]
    themes: list[Theme]
    changes: list[Change]
    date_column: str | None
    unread_dates: int  # Blank ones too.
    notes: list[Message]  # Which columns were taken, and what could not be read.
    labelled: Labelled = field(repr=False)
    source: Table = field(repr=False)
    text_at: list[int] = field(repr=False)  # The positions of the source's text columns.

    @property
    def shares(self) -> dict[Any, float]:
        return self.overall.shares

    @property
    def is_corrected(self) -> bool:
        return self.labelled.likelihoods is not None

    def themes_of(self, label: Any) -> list[Theme]:
        """Without that of the rows which fit none."""
        return [theme for theme in self.themes if theme.label == label and not theme.is_other]

    def by_row(self) -> dict[str, list[str | None]]:
        """Each row's `label` and `themes`, as text."""
        names = np.array(self.labelled.labels, object)
        themes: list[list[str]] = [[] for _ in range(self.rows)]
        for theme in self.themes:
            for row in theme.members.tolist():
                themes[row].append(f"{theme.label}: {theme.name}")
        return {
            "label": [", ".join(map(str, names[row])) or None for row in self.labelled.given],
            "themes": ["; ".join(found) or None for found in themes],
        }

    def write(self, path: FilePath) -> None:
        """Every row with its label and themes. An .xlsx file also gets `tables`."""
        rows = with_results(self.source, self.text_at, self.by_row())
        if file_ending(path) != ".xlsx":
            return write_batches(rows, path)
        tables = {title: [frame_batch(table)] for title, table in self.tables().items()}
        return write_sheets({"rows": rows, **tables}, path)

    def summary(self) -> dict[str, Any]:
        """Every figure, as JSON values."""
        return {
            **asdict(self.overall),
            "rows": self.rows,
            "unlabelled": self.rows - self.overall.rows,
            "corrected": self.is_corrected,
            "date_column": self.date_column,
            "unread_dates": self.unread_dates,
            "groups": [
                {"column": g.column, "value": g.value, **asdict(g.found)} for g in self.groups
            ],
            "periods": [{"period": each.value, **asdict(each.found)} for each in self.periods],
            "themes": [
                {"label": it.label, "name": it.name, "rows": it.rows, "quotes": it.quotes}
                for it in self.themes
            ],
            "changes": list(map(asdict, self.changes)),
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """`shares`, `groups`, `periods`, `themes` and `changes`."""

        def shares(groups: list[Group]) -> pd.DataFrame:
            rows = []
            for group, label in product(groups, self.labels):
                found = group.found
                figures = found.counts[label], found.shares[label], *found.intervals[label]
                rows.append((group.column, group.value, found.rows, label, *figures))
            names = ["column", "value", "rows", "label", "count", "share", "low", "high"]
            return pd.DataFrame(rows, columns=names)

        themes = [
            (it.label, it.name, it.rows, *[*it.quotes, None, None, None][:3]) for it in self.themes
        ]
        return {
            "shares": shares([Group("", "", self.overall)]).iloc[:, 2:],
            "groups": shares(self.groups),
            "periods": shares(self.periods).iloc[:, 1:].rename(columns={"value": "period"}),
            "themes": pd.DataFrame(
                themes, columns=["label", "name", "rows", "quote_1", "quote_2", "quote_3"]
            ),
            "changes": pd.DataFrame(
                map(asdict, self.changes), columns=list(Change.__annotations__)
            ),
        }
