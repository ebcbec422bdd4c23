"""`korean-cbow check`."""

from itertools import starmap
from pathlib import Path
from typing import Annotated

import pandas as pd
from cyclopts import Parameter

from korean_cbow.analysis.checks import DEFAULT_MIN_PROBABILITY, DEFAULT_TOP, Audit, check_examples
from korean_cbow.cli.input_options import InputOptions
from korean_cbow.cli.output import heading, note, print_result, print_table, say, titles
from korean_cbow.cli.result_options import Seed, TablePath, check_outputs
from korean_cbow.errors import InputError
from korean_cbow.messages import Message, Term
from korean_cbow.report.formatting import cell
from korean_cbow.tables.examples import ReadReport
from korean_cbow.tables.write import write_table

_MOST_LABELS = 50
_TITLES = {
    "duplicates": Message("Rows that repeat an earlier row"),
    "conflicts": Message("Rows that give an earlier text another label"),
    "overlap": Message("Test rows whose text is also in the training file"),
    "suspects": Message("Likeliest wrong labels"),
}


def check(
    file: Annotated[Path, Parameter(alias="--train", allow_leading_hyphen=True)],
    *,
    test: Path | None = None,
    output: TablePath = None,
    top: int = DEFAULT_TOP,
    min_probability: float = DEFAULT_MIN_PROBABILITY,
    random_state: Seed = None,
    reading: InputOptions = InputOptions(),
) -> None:
    """Audit a labelled file before training.

    Parameters
    ----------
    file
        A labelled file.
    test
        A test file, to look for texts that both files hold.
    top
        How many findings of each kind to show. --output gets them all.
    min_probability
        Doubt a label when a model that never saw the text is this sure of another.
    """
    if top < 0:
        raise InputError("{option.top} must be 0 or more, not {top}.", top=top)
    check_outputs([file, test], table=output)
    (examples, skipped), *tests = starmap(_by_line, reading.read(*filter(None, [file, test])))
    audit = check_examples(
        examples,
        test=tests[0][0] if tests else None,
        min_probability=min_probability,
        random_state=random_state,
    )
    audit.skipped = skipped
    print_result(audit.summary(top), lambda: _print_audit(audit, top))
    if output:
        write_table(findings := audit.findings(), output)
        note("Wrote {count:,} findings to {path}.", count=len(findings), path=output)


def _by_line(
    examples: pd.DataFrame, report: ReadReport
) -> tuple[pd.DataFrame, dict[str, list[int]]]:
    """The table indexed by line, and the skipped lines. The rest of a report is large."""
    return examples.set_axis(report.lines), report.skipped


def _print_audit(audit: Audit, top: int) -> None:
    say("Rows: {count:,}", count=audit.rows)
    for reason, lines in audit.skipped.items():
        shown = ", ".join([*map(str, lines[:top]), *["..."] * (len(lines) > top)])
        say("Skipped, {why}: {n:,} (line {lines})", why=Term(reason), n=len(lines), lines=shown)
    heading("Labels: {count:,}", count=len(audit.labels))
    shares = [(label, f"{n:,}", f"{n / audit.rows:.1%}") for label, n in audit.labels.items()]
    if len(shares) > _MOST_LABELS:
        shares[_MOST_LABELS // 2 : -_MOST_LABELS // 2] = [("...", "", "")]
    print_table(titles(["label", "texts", "share"]), shares)
    for name, table in audit.tables.items():
        if table is None:
            continue
        heading("{title}: {count:,}", title=_TITLES[name], count=len(table))
        if len(first := table.head(top)):
            print_table(titles(table.columns), first.map(cell).itertuples(index=False))
    for message in audit.notes:
        heading("{note}", note=message)
