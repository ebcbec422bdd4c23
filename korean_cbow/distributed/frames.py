"""Labelling a Dask DataFrame."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa

from korean_cbow.distributed.cluster import Fitted, checked_model, classify_on_worker, shipped
from korean_cbow.errors import InputError, import_extra
from korean_cbow.messages import Message
from korean_cbow.model.model import Model
from korean_cbow.model.restricted import Only
from korean_cbow.tables.annotate import result_names, result_types
from korean_cbow.tables.table import Batch
from korean_cbow.tables.texts import batch_texts

if TYPE_CHECKING:
    import dask.dataframe as dd

# Lists get an Arrow type instead, since Dask takes a column of objects for strings.
_DTYPES = {pa.string(): "string", pa.int64(): "Int64", pa.bool_(): "boolean", pa.float64(): float}


def label_dask_frame(
    model: Fitted,
    frame: "dd.DataFrame",
    text_column: Hashable | list[Hashable] = "text",
    min_probability: float = 0.0,
    only: Only = None,
    top: int | None = None,
) -> "dd.DataFrame":
    """The frame with the columns that `predict --file` adds. Nothing runs until it is computed.

    Several text columns are joined by a space.
    """
    if not isinstance(frame, import_extra("dask.dataframe", "dask").DataFrame):
        raise InputError(
            "Expected a Dask DataFrame, not {kind}. For a Dask Series use to_frame(); for pandas, "
            "the model's classify().",
            kind=type(frame).__name__,
        )
    fitted = checked_model(model, min_probability, top, only)
    columns = text_column if isinstance(text_column, list) else [text_column]
    if not columns or any(list(frame.columns).count(column) != 1 for column in columns):
        raise InputError(
            "{option.text_column} must name columns that the frame has once, not {given!r}. Its "
            "columns: {columns}.",
            given=text_column,
            columns=", ".join(map(repr, frame.columns)),
        )
    meta = _labelled(frame._meta, fitted, columns, min_probability, top)
    return frame.map_partitions(
        _labelled, shipped(fitted), columns, min_probability, top, meta=meta
    )


def _labelled(
    part: pd.DataFrame,
    model: Model,
    columns: list[Hashable],
    min_probability: float,
    top: int | None,
) -> pd.DataFrame:
    cells = [part[column].astype(object).where(part[column].notna(), None) for column in columns]
    batch = Batch(list(map(str, columns)), list(map(list, cells)), range(1, len(part) + 1))
    texts = batch_texts(batch, range(len(columns)), Message("a partition"))
    results = classify_on_worker(model, min_probability, top, texts)
    names = result_names(list(map(str, part.columns)), list(results))
    types = result_types(model.labels, list(results))
    dtypes = [_DTYPES.get(kind) or pd.ArrowDtype(kind) for kind in types]
    added = map(pd.array, results.values(), dtypes)
    return part.assign(**dict(zip(names, added, strict=True)))
