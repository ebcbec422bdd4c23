"""`korean-cbow summarize`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.analysis import summary as summarizing
from korean_cbow.analysis.summary.result import Summary
from korean_cbow.cli.input_options import ModelPath, OnlyLabels, TextOptions, open_model
from korean_cbow.cli.output import heading, note, print_result, print_table, say, titles
from korean_cbow.cli.result_options import ReportPath, check_outputs, save_report
from korean_cbow.messages import Message
from korean_cbow.report import findings
from korean_cbow.report.formatting import shorten
from korean_cbow.tables.whole import read_whole

_MOST_ROWS, _MOST_LABELS, _THEME_LABELS, _THEMES, _CHANGES = 12, 5, 3, 5, 3


def summarize(
    file: Annotated[Path, Parameter(allow_leading_hyphen=True)],
    *,
    model: ModelPath = None,
    label_column: str | None = None,
    ratings: str | None = None,
    by: list[str] | None = None,
    date_column: str | None = None,
    keywords: Path | None = None,
    only: OnlyLabels = None,
    report: ReportPath = None,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    reading: TextOptions = TextOptions(),
) -> None:
    """Give each label's share and themes, by group and over time, and what changed.

    Parameters
    ----------
    file
        A file of texts, or - for standard input.
    label_column
        Take the labels from this column instead of a model.
    ratings
        Map that column's stars to labels, as in 1-2=부정,4-5=긍정.
    by
        A column to group by, such as the product. Repeat it for several.
    date_column
        Name or number (from 1) of the date column.
    keywords
        Your own themes, a line each, as in 배송: 택배, 도착
    output
        Write every row with its label and themes. An .xlsx file also gets the tables.
    """
    check_outputs([file, model, keywords], table=output, page=report)
    has_labels = label_column is not None or ratings is not None
    fitted = model if has_labels else open_model(model)
    columns = read_whole(file, label_column, by, date_column, **vars(reading))
    summary = summarizing.summarize(
        columns,
        fitted,
        text_column=reading.text_column,
        label_column=label_column,
        ratings=ratings,
        by=by,
        date_column=date_column,
        keywords=keywords,
        only=only,
    )
    for message in summary.notes:
        note(message)
    print_result(summary.summary(), lambda: _print_summary(summary))
    if output:
        summary.write(output)
        note("Rows written to {path}: {count:,}.", count=summary.rows, path=output)
    save_report("summary", report, [file], summary=summary)


def _print_summary(summary: Summary) -> None:
    for sentence in findings.findings(summary):
        say(sentence)
    overall = summary.overall
    print()
    print_table(
        [*titles(["label", "share", "95% interval"]), Message("counted")],
        [
            (
                it,
                f"{overall.shares[it]:.1%}",
                "{:.1%} - {:.1%}".format(*overall.intervals[it]),
                f"{overall.counts[it]:,}",
            )
            for it in summary.labels[:_MOST_ROWS]
        ],
    )
    for sentence in findings.share_notes(summary):
        say(sentence)
    for column, shown in findings.shown_groups(summary, _MOST_ROWS).items():
        _print_groups(column, shown, summary)
    if summary.periods:
        _print_groups(Message("period"), findings.shown_periods(summary, _MOST_ROWS), summary)
    for label in summary.labels[:_THEME_LABELS]:
        if themes := summary.themes_of(label)[:_THEMES]:
            heading("Themes of {label}", label=label)
            rows = [(it.name, f"{it.rows:,}", shorten(it.quotes[0], 50)) for it in themes]
            print_table(titles(["theme", "texts", "example"]), rows)
    if summary.changes:
        heading("Changes")
    for change in summary.changes[:_CHANGES]:
        say(findings.change_sentence(change))


def _print_groups(title: object, shown: findings.Shown, summary: Summary) -> None:
    labels = summary.labels[:_MOST_LABELS]
    rows = [
        (it.value or None, f"{it.found.rows:,}", *(f"{it.found.shares[x]:.1%}" for x in labels))
        for it in shown.groups
    ]
    print()
    print_table([title, *titles(["texts"]), *labels], rows)
    if shown.note:
        say(shown.note)
