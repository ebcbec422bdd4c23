"""The options that say where an analysis goes, shared by the commands that make one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.atomic import check_writable, refuse_overwrite
from korean_cbow.errors import InputError
from korean_cbow.report.files import PAGE_ENDINGS, PICTURE_ENDINGS, check_ending
from korean_cbow.report.wording import DEFAULT_LANGUAGE, Language
from korean_cbow.tables.write import check_output

TablePath = Annotated[
    Path | None,
    Parameter(alias="-o", help="Write the table to a .csv, .tsv, .xlsx, .json or .parquet file."),
]
Seed = Annotated[int | None, Parameter(name="--seed", help="Another seed, for another draw.")]


@Parameter(name="*", group="Report")
@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    report: Path | None = None
    """Write one .html page with charts, which works offline."""
    language: Annotated[Language | None, Parameter(show_default=False)] = None
    """The language of the page: ko (the default) or en."""

    def __post_init__(self) -> None:
        if self.language and not self.report:
            raise InputError("--language is that of the report. Add --report FILE.html.")

    @property
    def chosen_language(self) -> Language:
        return self.language or DEFAULT_LANGUAGE


def check_outputs(
    inputs: Sequence[object],
    *,
    table: Path | None = None,
    page: Path | None = None,
    picture: Path | None = None,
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
