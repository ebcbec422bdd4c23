"""Writing result tables, in the format that the file's ending names."""

import gzip
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from korean_cbow.atomic import FilePath, atomic_path, check_writable
from korean_cbow.errors import InputError, warn
from korean_cbow.tables.read.source import file_ending
from korean_cbow.tables.table import Batch

if TYPE_CHECKING:
    import pandas as pd

TEXT_ENDINGS = (".csv", ".tsv", ".json", ".jsonl")
OUTPUT_ENDINGS = (*TEXT_ENDINGS, ".xlsx", ".parquet")


def check_output(path: FilePath) -> None:
    """Refuse a name that cannot be written, before any long work starts."""
    _check_ending(path)
    check_writable(path)


def _check_ending(path: FilePath) -> None:
    if file_ending(path) not in (TEXT_ENDINGS if _is_gzip(path) else OUTPUT_ENDINGS):
        raise InputError(
            "Cannot tell what format to write {file} in. End its name with one of {endings}; the "
            "first four may be followed by .gz.",
            file=path,
            endings=", ".join(OUTPUT_ENDINGS),
        )


def write_table(frame: "pd.DataFrame", path: FilePath) -> None:
    """Write a frame's columns, without its index."""
    write_batches([frame_batch(frame)], path)


def frame_batch(frame: "pd.DataFrame") -> Batch:
    columns = [_values(frame.iloc[:, at]) for at in range(frame.shape[1])]
    return Batch(list(map(str, frame.columns)), columns, range(1, len(frame) + 1))


def write_sheets(sheets: Mapping[str, Iterable[Batch]], path: FilePath) -> None:
    """A new workbook, with a sheet for each title."""
    from korean_cbow.tables.write.excel import write_excel

    with atomic_path(path) as scratch:
        write_excel(sheets, scratch)


def write_batches(batches: Iterable[Batch], path: FilePath) -> None:
    """Write one or more batches. The file appears only when all of it is written."""
    _check_ending(path)
    ending = file_ending(path)
    with atomic_path(path) as scratch:
        if ending == ".xlsx":
            _write_xlsx(iter(batches), scratch)
        elif ending == ".parquet":
            from korean_cbow.tables.write.parquet import write_parquet

            write_parquet(batches, scratch)
        else:
            with gzip.open(scratch, "wb", 1) if _is_gzip(path) else scratch.open("wb") as file:
                file.writelines(encode_batches(batches, ending))


def _write_xlsx(batches: Iterator[Batch], path: Path) -> None:
    from korean_cbow.tables.write.excel import write_excel
    from korean_cbow.tables.write.in_workbook import Workbook, write_in_workbook

    first = next(batches)
    if isinstance(book := first.origin, Workbook) and book.data:
        return write_in_workbook(chain([first], batches), book, path)
    if isinstance(book, Workbook):
        warn(
            "The result has only the values of sheet {sheet!r}: no formats, links, formulas, "
            "macros or other sheets. To keep those, first save the input as .xlsx.",
            sheet=book.sheet,
        )
    return write_excel({"Sheet1": chain([first], batches)}, path)


def encode_batches(batches: Iterable[Batch], ending: str) -> Iterator[bytes]:
    """The UTF-8 bytes of a text format, a batch at a time, as for standard output."""
    from korean_cbow.tables.write.text import encode_text  # Here, since it loads Arrow.

    return encode_text(batches, ending)


def _is_gzip(path: FilePath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def _values(series: "pd.Series") -> list[Any]:
    """Python values, with None for every kind of missing one."""
    values = (value.tolist() if hasattr(value, "tolist") else value for value in series.tolist())
    return [None if missing else v for v, missing in zip(values, series.isna(), strict=True)]
