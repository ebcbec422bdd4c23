"""Labelling a folder of parts on a Dask cluster."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from korean_cbow.atomic import atomic_path, refuse_overwrite
from korean_cbow.distributed.cluster import connect, results
from korean_cbow.distributed.parts import find_parts, shared_text_column
from korean_cbow.distributed.shipping import classify_on_worker, fitted_model, shipped
from korean_cbow.distributed.staging import check_output_folder, publish, scratch_beside
from korean_cbow.errors import InputError
from korean_cbow.model.model import Model, check_min_probability
from korean_cbow.tables.annotate import annotate_file
from korean_cbow.tables.layout.columns import ColumnNames
from korean_cbow.tables.read.source import FilePath, file_ending
from korean_cbow.tables.write import TEXT_ENDINGS, check_output

if TYPE_CHECKING:
    from korean_cbow.estimators.classifier import CBoWClassifier


def label_folder(
    model: "CBoWClassifier | Model",
    source: FilePath,
    output: FilePath,
    scheduler: str,
    min_probability: float = 0.0,
    *,
    text_column: ColumnNames = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    notify: Callable[[str], None] | None = None,
) -> int:
    """Write one labelled part for each part of `source`, all or none; the number of rows.

    A single file may go to a single file. `notify` is told which column holds the text.
    """
    check_min_probability(min_probability)
    fitted = fitted_model(model)
    source, output = (Path(path).expanduser().resolve() for path in (source, output))
    is_one_file = source.is_file() and bool(output.suffix) and not output.is_dir()
    parts = {Path(output.name): source} if is_one_file else find_parts(source)
    if is_one_file:
        check_output(output)
        refuse_overwrite(output, source)
    else:
        check_output_folder(output, source, parts.values())
    column = shared_text_column(list(parts.values()), text_column, encoding, sheet, notify)
    reading = {"text_column": column, "encoding": encoding, "sheet": sheet}

    with scratch_beside(output) as scratch:
        with connect(scheduler) as client:
            work = partial(_label_part, scratch, min_probability, reading)
            futures = client.map(
                work,
                list(parts.values()),
                list(parts),
                model=client.compute(shipped(fitted)),
                key=[f"label-{scratch.name}/{name.as_posix()}" for name in parts],
            )
            rows = sum(results(client, futures))
        if is_one_file:
            with atomic_path(output) as finished:
                (scratch / output.name).replace(finished)
        else:
            publish(scratch, parts, output)
    return rows


def _label_part(
    scratch: Path,
    min_probability: float,
    reading: dict[str, Any],
    part: Path,
    name: Path,
    model: Model,
) -> int:
    """Runs on a worker, and again on another if that one dies."""
    if not (scratch.is_dir() and part.exists()):
        raise InputError(
            f"A worker cannot see {part} or {scratch.parent}. Put the input and the output on a "
            "disk that has the same path on every machine."
        )
    output = scratch / name
    if part.stat().st_size == 0 and file_ending(name) in TEXT_ENDINGS:  # As Spark leaves them.
        with atomic_path(output) as empty:
            empty.touch()
        return 0
    classify = partial(classify_on_worker, model, min_probability)
    return annotate_file(part, output, classify, labels=model.labels, **reading)
