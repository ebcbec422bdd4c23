"""Reading Parquet in bounded memory, with its types kept."""

from collections.abc import Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from korean_cbow.errors import InputError
from korean_cbow.tables.read.lines import BATCH_ROWS, BLOCK_BYTES
from korean_cbow.tables.table import Batch, FileName


def read_parquet(name: FileName, file: BinaryIO) -> Iterator[Batch]:
    try:
        parquet = pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        row_bytes = max((g.total_byte_size // (g.num_rows or 1) for g in groups), default=0)
        rows = min(BATCH_ROWS, BLOCK_BYTES // (row_bytes or 1) + 1)
        schema, names, first = parquet.schema_arrow, parquet.schema_arrow.names, 1
        for part in parquet.iter_batches(rows, use_threads=False):
            yield Batch(names, part.columns, range(first, first + len(part)), origin=schema)
            first += len(part)
        if first == 1:
            yield Batch(names, [pa.array([], field.type) for field in schema], [], origin=schema)
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            "{file} is a cut or damaged Parquet file. Copy or write it again.", file=name
        ) from error
