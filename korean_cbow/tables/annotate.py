"""Streaming a file through a model: every row and column is kept, and results are added."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import pyarrow as pa

from korean_cbow.atomic import FilePath, refuse_overwrite
from korean_cbow.messages import Message
from korean_cbow.parallel import map_ahead
from korean_cbow.progress import progress
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.layout.names import ranked_kind
from korean_cbow.tables.table import Batch, Column
from korean_cbow.tables.texts import column_texts, open_texts, whole_batches
from korean_cbow.tables.write import check_output, write_batches
from korean_cbow.tables.write.arrow import typed_array
from korean_cbow.tables.write.text import json_objects

Annotate = Callable[[list[str]], Mapping[str, Sequence[Any]]]
Notify = Callable[[Message], None] | None


@dataclass
class AnnotatedBatch:
    rows: Batch  # The input's own columns.
    texts: list[str]
    results: Mapping[str, Sequence[Any]]  # As `annotate` returned them.

    def joined(self, labels: Sequence[Any] = ()) -> Batch:
        """The input's columns, then the results, under names that the input does not use."""
        names = result_names(self.rows.names, list(self.results))
        types = result_types(labels, list(self.results))
        columns = list(map(_result_column, self.results.values(), types))
        objects = self.rows.json_objects
        if objects:
            pairs = zip(objects, json_objects(names, columns), strict=True)
            objects = [f"{row[:-1]}, {added[1:]}" if ":" in row else added for row, added in pairs]
        names, columns = self.rows.names + names, self.rows.columns + columns
        return replace(self.rows, names=names, columns=columns, json_objects=objects)


def annotate_file(
    source: FilePath,
    output: FilePath,
    annotate: Annotate,
    labels: Sequence[Any] = (),
    **reading: Any,
) -> int:
    """Write `source` to `output` with the columns that `annotate` gives; the number of rows.

    The model's `labels` give the label column its type even if no row gets one. `reading` is as
    for `annotate_batches`.
    """
    check_output(output)
    refuse_overwrite(output, source)
    count = 0

    def batches() -> Iterator[Batch]:
        nonlocal count
        for batch in annotate_batches(source, annotate, **reading):
            count += len(batch.texts)
            yield batch.joined(labels)

    write_batches(batches(), output)
    return count


def annotate_batches(
    source: FilePath,
    annotate: Annotate,
    *,
    notify: Notify = None,
    overlap: bool = False,
    **reading: Any,
) -> Iterator[AnnotatedBatch]:
    """At least one batch, even of no rows.

    `notify` is told which column holds the text. With `overlap`, reading and writing go on beside
    `annotate`, which must then be quick, since it cannot be interrupted. `reading` is as for
    `open_texts`.
    """
    with open_texts(source, **reading) as (columns, positions):
        table = columns.table
        names = None if table.has_names else table.output_names(positions)
        if notify and (table.has_names or table.names[1:] or table.sheet):
            notify(columns.describe(positions))

        def annotated(batch: tuple[Batch, list[str]]) -> AnnotatedBatch:
            rows, texts = batch
            return AnnotatedBatch(replace(rows, names=names or rows.names), texts, annotate(texts))

        read = ((rows, column_texts(columns, rows, positions)) for rows in whole_batches(table))
        with progress("Labelling", total=1) as advance:
            done = 0.0
            for batch in map_ahead(annotated, read) if overlap else map(annotated, read):
                yield batch
                advance(-done + (done := table.share_read()))


def result_names(taken: Sequence[str], names: Sequence[str]) -> list[str]:
    """`label`, or if the input has one `predicted_label`, then `predicted_label_2` and so on.

    The ranks of `top` are renamed together, so that none seems to go on from an earlier run's.
    """
    used, chosen = {tidy(name).casefold() for name in taken}, []
    for _, run in groupby(names, lambda name: bool(ranked_kind(name)) or name):
        free, number = (group := list(run)), 0
        while not used.isdisjoint(map(str.casefold, free)):
            number += 1
            free = [f"predicted_{name}" + f"_{number}" * (number > 1) for name in group]
        used.update(map(str.casefold, free))
        chosen += free
    return chosen


def result_types(labels: Sequence[Any], names: Sequence[str]) -> list[pa.DataType | None]:
    """The type of each result column, which a batch with no answer at all cannot show.

    With no labels to go by, theirs is Arrow's null type, which any other batch's type replaces.
    """
    label = typed_array(labels).type
    types = {
        "label": label,
        "labels": pa.list_(label),
        "probability": pa.float64(),
        "probabilities": pa.list_(pa.float64()),
        "reason": pa.string(),
        "cluster": pa.int64(),
    }
    return [types.get(ranked_kind(name) or name) for name in names]


def _result_column(values: Any, kind: pa.DataType | None) -> Column:
    values = values.tolist() if hasattr(values, "tolist") else list(values)
    if not any(values) and values.count(None) + values.count([]) == len(values):
        return pa.array(values, kind)
    return values
