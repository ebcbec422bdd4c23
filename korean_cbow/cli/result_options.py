"""The options that say where an analysis goes, shared by the commands that make one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.atomic import check_writable, refuse_overwrite
from korean_cbow.cli.output import note
from korean_cbow.messages import REPORT_LANGUAGE, current_language
from korean_cbow.report import PAGE_ENDINGS, PICTURE_ENDINGS, check_ending
from korean_cbow.tables.write import check_output

Output = Path | None
TablePath = Annotated[
    Output,
    Parameter(alias="-o", help="Write the table to a .csv, .tsv, .xlsx, .json or .parquet file."),
]
Seed = Annotated[int | None, Parameter(name="--seed", help="Another seed, for another draw.")]
ReportPath = Annotated[Output, Parameter(help="Write an .html report, by default in Korean.")]


def save_report(kind: str, path: Output, sources: Sequence[object], **values: object) -> None:
    """The page names its `sources`, but not their folders, since it may be shared."""
    if path:
        from korean_cbow.report.pages import write_page  # Its libraries take long to load.

        names = [Path(str(each)).name for each in sources if each]
        write_page(kind, path, current_language(REPORT_LANGUAGE), sources=names, **values)
        note("Wrote the report to {path}.", path=path)


def check_outputs(
    inputs: Sequence[object], *, table: Output = None, page: Output = None, picture: Output = None
) -> None:
    """Refuse a name that cannot be written, or that an input has, before any long work."""
    if table:
        check_output(table)
    if page:
        check_ending(page, PAGE_ENDINGS)
    if picture:
        check_ending(picture, PICTURE_ENDINGS)
    for output in filter(None, (table, page, picture)):
        check_writable(output)
        refuse_overwrite(output, *inputs)
