"""`korean-cbow check`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.analysis.checks import DEFAULT_MIN_PROBABILITY, DEFAULT_TOP, Audit, check_examples
from korean_cbow.cli.input_options import InputOptions
from korean_cbow.cli.output import JsonFlag, note, print_json, print_table, printable
from korean_cbow.cli.result_options import Seed, TablePath, check_outputs
from korean_cbow.errors import InputError
from korean_cbow.report.formatting import cell
from korean_cbow.tables.write import write_table

_MOST_LABELS = 50
_TITLES = {
    "duplicates": "Rows that repeat an earlier row",
    "conflicts": "Rows that give an earlier text another label",
    "overlap": "Test rows whose text is also in the training file",
    "suspects": "Likeliest wrong labels",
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
    json: JsonFlag = False,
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
        raise InputError(f"top must be 0 or more, not {top}.")
    check_outputs([file, test], table=output)
    audit = check_examples(
        *reading.read_with_report(file),
        *(reading.read_with_report(test) if test else (None, None)),
        min_probability=min_probability,
        random_state=random_state,
    )
    if json:
        print_json(audit.summary(top))
    else:
        _print_audit(audit, top)
    if output:
        write_table(findings := audit.findings(), output)
        note(f"Wrote {len(findings):,} findings to {output}.")


def _print_audit(audit: Audit, top: int) -> None:
    print(f"Rows: {audit.rows:,}")
    for reason, lines in audit.skipped.items():
        shown = [*map(str, lines[:top]), *["..."] * (len(lines) > top)]
        print(printable(f"Skipped, {reason}: {len(lines):,} (line {', '.join(shown)})"))
    print(f"\nLabels: {len(audit.labels):,}")
    shares = [(label, f"{n:,}", f"{n / audit.rows:.1%}") for label, n in audit.labels.items()]
    if len(shares) > _MOST_LABELS:
        shares[_MOST_LABELS // 2 : -_MOST_LABELS // 2] = [("...", "", "")]
    print_table(["label", "texts", "share"], shares)
    for name, table in audit.tables.items():
        if table is None:
            continue
        print(f"\n{_TITLES[name]}: {len(table):,}")
        if len(first := table.head(top)):
            headers = [column.replace("_", " ") for column in table.columns]
            print_table(headers, first.map(cell).itertuples(index=False))
    for message in audit.notes:
        print(f"\n{printable(message)}")
