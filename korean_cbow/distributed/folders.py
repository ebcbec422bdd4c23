"""Labelling a folder of parts on a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from korean_cbow.atomic import FilePath, atomic_path, refuse_overwrite
from korean_cbow.distributed import cluster
from korean_cbow.distributed.staging import check_output_folder, publish, scratch_beside
from korean_cbow.errors import InputError, warn
from korean_cbow.messages import Message
from korean_cbow.model.model import Model
from korean_cbow.model.restricted import Only
from korean_cbow.tables.annotate import annotate_file
from korean_cbow.tables.layout.columns import ColumnNames, as_list
from korean_cbow.tables.read.source import file_ending
from korean_cbow.tables.texts import open_texts
from korean_cbow.tables.write import OUTPUT_ENDINGS, TEXT_ENDINGS, check_output

# Endings that parts have but results cannot, and what is added to them. Dask's CSV is ".part".
_ADDED_ENDINGS = {".parq": ".parquet", ".pq": ".parquet", ".part": ".csv", ".txt": ".csv"}


def label_folder(
    model: cluster.Fitted,
    source: FilePath,
    output: FilePath,
    scheduler: str,
    min_probability: float = 0.0,
    *,
    only: Only = None,
    top: int | None = None,
    text_column: ColumnNames = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    notify: Callable[[Message], None] | None = None,
) -> int:
    """Write one labelled part for each part of `source`, all or none; the number of rows.

    A single file may go to a single file. `notify` is told which column holds the text.
    """
    fitted = cluster.checked_model(model, min_probability, top, only)
    source, output = (Path(path).expanduser().resolve() for path in (source, output))
    is_one_file = source.is_file() and bool(output.suffix) and not output.is_dir()
    parts = {Path(output.name): source} if is_one_file else _find_parts(source)
    if is_one_file:
        check_output(output)
        refuse_overwrite(output, source)
    else:
        check_output_folder(output, source, parts.values())
    reading = {"text_column": text_column, "encoding": encoding, "sheet": sheet, "header": header}
    reading["text_column"] = _shared_text_column(parts.values(), reading, notify)

    with scratch_beside(output) as scratch:
        with cluster.connect(scheduler) as client:
            work = partial(_label_part, scratch, min_probability, top, reading)
            keys = [f"label-{scratch.name}/{name.as_posix()}" for name in parts]
            shared = client.compute(cluster.shipped(fitted))
            futures = client.map(work, list(parts.values()), list(parts), model=shared, key=keys)
            rows = sum(cluster.results(client, futures))
        if is_one_file:
            with atomic_path(output) as finished:
                (scratch / output.name).replace(finished)
        else:
            publish(scratch, parts, output)
    return rows


def _label_part(
    scratch: Path,
    min_probability: float,
    top: int | None,
    reading: dict,
    part: Path,
    name: Path,
    model: Model,
) -> int:
    """Runs on a worker, and again on another if that one dies."""
    if not (scratch.is_dir() and part.exists()):
        raise InputError(
            "A worker cannot see {part} or {folder}. Put the input and the output on a disk that "
            "has the same path on every machine.",
            part=part,
            folder=scratch.parent,
        )
    output = scratch / name
    if part.stat().st_size == 0 and file_ending(name) in TEXT_ENDINGS:  # As Spark leaves them.
        with atomic_path(output) as empty:
            empty.touch()
        return 0
    classify = partial(cluster.classify_on_worker, model, min_probability, top)
    return annotate_file(part, output, classify, labels=model.labels, **reading)


def _find_parts(source: Path) -> dict[Path, Path]:
    """Each input part, under the relative path of its output part."""
    if source.is_file():
        return {Path(_output_name(source.name) or f"{source.name}.csv"): source}
    if not source.is_dir():
        raise InputError(
            "There is no folder or file at {path}. With {option.scheduler}, the input is a path "
            "that this machine and all workers share.",
            path=source,
        )
    parts, others = dict[Path, Path](), []
    for file in sorted(_visible_files(source)):
        if name := _output_name(file.name):
            if (twin := parts.setdefault(file.relative_to(source).with_name(name), file)) != file:
                raise InputError(
                    "{a} and {b} would both become {name}. Rename one.", a=twin, b=file, name=name
                )
        else:
            others.append(file.name)
    endings = ", ".join([*OUTPUT_ENDINGS, *_ADDED_ENDINGS])
    if not parts:
        raise InputError(
            "{path} holds no parts. Names must end in one of {endings}.",
            path=source,
            endings=endings,
        )
    if others:
        listed: str | Message = ", ".join(others[:5])
        if others[5:]:
            listed = Message("{names} and {n:,} more", names=listed, n=len(others) - 5)
        warn("Left out {names}: parts end with one of {endings}.", names=listed, endings=endings)
    return parts


def _shared_text_column(
    parts: Iterable[Path], reading: dict[str, Any], notify: Callable[[Message], None] | None
) -> ColumnNames:
    """Settle the column once, on the largest part: left alone, small ones might each differ."""
    largest = max(parts, key=lambda part: part.stat().st_size)
    with open_texts(largest, **reading) as (columns, positions):
        if notify:
            notify(columns.describe(positions))
        if as_list(reading["text_column"]) or len(columns.names) == 1:
            return reading["text_column"]
        name = columns.names[positions[0]]
        return name if name and columns.names.count(name) == 1 else positions[0] + 1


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
