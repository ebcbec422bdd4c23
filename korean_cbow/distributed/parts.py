"""Finding the parts of a folder, and the text column that they share."""

import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from korean_cbow.errors import InputError
from korean_cbow.tables.layout.columns import ColumnNames, as_list
from korean_cbow.tables.read.source import file_ending
from korean_cbow.tables.texts import open_texts
from korean_cbow.tables.write import OUTPUT_ENDINGS

# Endings that parts have but results cannot, and what is added to them. Dask's CSV is ".part".
_ADDED_ENDINGS = {".parq": ".parquet", ".pq": ".parquet", ".part": ".csv", ".txt": ".csv"}


def find_parts(source: Path) -> dict[Path, Path]:
    """Each input part, under the relative path of its output part."""
    if source.is_file():
        return {Path(_output_name(source.name) or f"{source.name}.csv"): source}
    if not source.is_dir():
        raise InputError(
            f"There is no folder or file at {source}. With --scheduler, --file is a path that "
            "this machine and all workers share."
        )
    parts, others = dict[Path, Path](), []
    for file in sorted(_visible_files(source)):
        if name := _output_name(file.name):
            if (twin := parts.setdefault(file.relative_to(source).with_name(name), file)) != file:
                raise InputError(f"{twin} and {file} would both become {name}. Rename one.")
        else:
            others.append(file.name)
    endings = ", ".join([*OUTPUT_ENDINGS, *_ADDED_ENDINGS])
    if not parts:
        raise InputError(f"{source} holds no parts. Their names must end with one of {endings}.")
    if others:
        listed = ", ".join(others[:5]) + (f" and {len(others) - 5:,} more" if others[5:] else "")
        warnings.warn(f"Left out {listed}: parts end with one of {endings}.", stacklevel=3)
    return parts


def shared_text_column(
    parts: list[Path],
    text_column: ColumnNames,
    encoding: str | None,
    sheet: str | int | None,
    notify: Callable[[str], None] | None,
) -> ColumnNames:
    """Settle the column once, on the largest part: left alone, small ones might each differ."""
    largest = max(parts, key=lambda part: part.stat().st_size)
    with open_texts(largest, text_column, encoding, sheet) as (table, positions):
        if notify:
            notify(table.describe(positions))
        if as_list(text_column) or len(table.names) == 1:
            return text_column
        name = table.names[positions[0]]
        is_named = table.has_names and name.strip() and table.names.count(name) == 1
        return name if is_named else positions[0] + 1


def _output_name(name: str) -> str | None:
    ending = file_ending(name)
    if ending in _ADDED_ENDINGS:
        return name.removesuffix(".gz") + _ADDED_ENDINGS[ending]
    if ending in (".parquet", ".xlsx"):  # These are packed already.
        return name.removesuffix(".gz")
    return name if ending in OUTPUT_ENDINGS else None


def _visible_files(folder: Path) -> Iterator[Path]:
    """As in Spark, `_SUCCESS` and `.crc` files are not data, but `_day=1` is a partition."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or (entry.name.startswith("_") and "=" not in entry.name):
                continue
            yield from _visible_files(Path(entry)) if entry.is_dir() else [Path(entry)]
