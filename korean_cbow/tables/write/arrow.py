"""Turning columns into Arrow arrays without altering a value."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from korean_cbow.tables.cells import cell_text, without_surrogates
from korean_cbow.tables.table import Column, python_values

_NO_COMMON_TYPE = (pa.ArrowException, OverflowError, UnicodeError, TypeError)


def typed_array(column: Column) -> pa.Array:
    """The column in its own type, or as text if its values share none."""
    if isinstance(column, pa.Array):
        return column
    kinds = set(map(type, column)) - {type(None)}
    if len(kinds) <= 1 or kinds == {int, float}:  # Arrow would turn True to 1.0, a time to a date.
        with suppress(*_NO_COMMON_TYPE):
            array = pa.array(column)
            if "struct<>" not in str(array.type):  # Parquet cannot hold an object with no keys.
                return array
    return strings(column)


def text_array(column: Column) -> pa.Array:
    """The column as text, with nothing for a missing value."""
    array = typed_array(column)
    array = (
        array.cast(pa.float32()) if array.type == pa.float16() else array
    )  # Arrow cannot print it.
    kind = array.type
    is_quick = pa.types.is_integer(kind) or kind in (pa.null(), pa.string(), pa.large_string())
    if is_quick or (pa.types.is_floating(kind) and not _has_fussy_floats(array)):
        return array.cast(pa.string()).fill_null("")
    return strings(column).fill_null("")


def strings(column: Column) -> pa.Array:
    values = python_values(column)
    texts = [None if value is None else without_surrogates(cell_text(value)) for value in values]
    return pa.array(texts, pa.string())


def _has_fussy_floats(array: pa.Array) -> bool:
    """Arrow spells out NaN, and writes long whole numbers, such as ids, with an exponent."""
    return not pc.all(pc.less(pc.abs(array), 1e9)).as_py()
