"""Writing batches as Parquet, whose schema must be fixed before the first row."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from korean_cbow.atomic import private_folder_beside
from korean_cbow.errors import InputError
from korean_cbow.tables.read.lines import BATCH_ROWS
from korean_cbow.tables.table import Batch, unique_names
from korean_cbow.tables.write.arrow import strings, typed_array


def write_parquet(batches: Iterable[Batch], path: Path) -> None:
    """A batch that needs a wider type or a new column has the rows before it rewritten."""
    parts = map(_record_batch, batches)
    first = next(parts)
    misfit = _write_fitting(chain([first], parts), first.schema, path)
    with private_folder_beside(path) as folder:
        while misfit is not None:
            earlier = path.replace(folder / "earlier")
            schema = _widen(pq.read_schema(earlier), misfit.schema)
            misfit = _write_fitting(chain(_reread(earlier), [misfit], parts), schema, path)


def _record_batch(batch: Batch) -> pa.RecordBatch:
    """pandas keeps its index and its own types in the metadata."""
    metadata = batch.origin.metadata if isinstance(batch.origin, pa.Schema) else None
    columns = list(map(typed_array, batch.columns))
    return pa.record_batch(columns, unique_names(batch.names), metadata=metadata)


def _reread(path: Path) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(path, pre_buffer=False) as file:
        yield from file.iter_batches(BATCH_ROWS)


def _write_fitting(
    parts: Iterable[pa.RecordBatch], schema: pa.Schema, path: Path
) -> pa.RecordBatch | None:
    """Write parts until one does not fit the schema, and return that one."""
    with pq.ParquetWriter(path, schema) as writer:
        for part in parts:
            if part.schema != schema:
                if _widen(schema, part.schema) != schema:
                    return part
                part = pa.record_batch([_convert(part, field) for field in schema], schema=schema)
            writer.write_batch(part)
    return None


def _widen(old: pa.Schema, new: pa.Schema) -> pa.Schema:
    fields = {field.name: field for field in old}
    for field in new:
        try:
            both = [pa.schema([fields.get(field.name, field)]), pa.schema([field])]
            fields[field.name] = pa.unify_schemas(both, promote_options="permissive")[0]
        except pa.ArrowException:
            fields[field.name] = pa.field(field.name, pa.string())
    return pa.schema(fields.values(), old.metadata)


def _convert(part: pa.RecordBatch, field: pa.Field) -> pa.Array:
    if field.name not in part.schema.names:
        return pa.nulls(len(part), field.type)
    column = part[field.name]
    if column.type == field.type:
        return column
    try:
        return strings(column) if field.type == pa.string() else column.cast(field.type)
    except pa.ArrowException as error:
        raise InputError(
            "Column {name!r} mixes values that no one Parquet type holds. Write .jsonl instead.",
            name=field.name,
        ) from error
