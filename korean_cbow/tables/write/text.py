"""Encoding batches as CSV, TSV, JSON Lines or a JSON array."""

import math
from collections.abc import Iterable, Iterator, Sequence
from json.encoder import encode_basestring
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from korean_cbow.errors import InputError
from korean_cbow.parallel import map_ahead
from korean_cbow.tables.cells import to_json
from korean_cbow.tables.table import Batch, Column, python_values, unique_names
from korean_cbow.tables.write.arrow import text_array

_FORMULA = r"^[\t\r\n]*[=+\-@]"
_MAY_START_FORMULA = np.isin(np.arange(256), list(b"=+-@"))
_NUMBER = r"^[-+](\d[\d,]*\.?\d*|\.\d+)([eE][-+]?\d+)?%?$"


def encode_text(batches: Iterable[Batch], ending: str) -> Iterator[bytes]:
    if ending == ".jsonl":
        yield from (_utf8("\n".join([*_json_rows(batch), ""])) for batch in batches)
    elif ending == ".json":
        yield b"["
        for number, batch in enumerate(filter(len, batches)):
            yield _utf8(("\n" if number == 0 else ",\n") + ",\n".join(_json_rows(batch)))
        yield b"\n]\n"
    else:
        yield from _delimited(batches, for_excel=ending == ".csv")


def _json_rows(batch: Batch) -> list[str]:
    """Each row as a JSON object."""
    return batch.json_objects or json_objects(unique_names(batch.names), batch.columns)


def json_objects(names: Sequence[str], columns: Sequence[Column]) -> list[str]:
    """Built a column at a time, which is several times as fast as a dict for each row."""
    keys = (encode_basestring(name).replace("%", "%%") for name in names)
    template = "{" + ", ".join(f"{key}: %s" for key in keys) + "}"
    cells = (_json_values(python_values(column)) for column in columns)
    return list(map(template.__mod__, zip(*cells, strict=True)))


def same_columns(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Refuse a column that turns up after the header has been written."""
    names = None
    for batch in batches:
        names = names or batch.names
        if new := [name for name in batch.names if name not in names]:
            raise InputError(
                "The key {key!r} first appears after line {line:,}, too late to get a column. "
                "Write .jsonl or .parquet instead.",
                key=new[0],
                line=batch.lines[0] - 1,
            )
        yield batch


def _json_values(values: Sequence[Any]) -> Iterable[str]:
    kinds = set(map(type, values))
    if kinds <= {str}:
        return map(encode_basestring, values)
    if kinds <= {int, float, bool, NoneType}:
        numbers = to_json(values)[1:-1].replace("-Infinity", "NaN").replace("Infinity", "NaN")
        return numbers.replace("NaN", "null").split(", ")
    if kinds <= {str, NoneType}:
        return ("null" if value is None else encode_basestring(value) for value in values)
    return (to_json(_finite(value)) for value in values)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _utf8(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # Half an emoji becomes its JSON escape again.


def _delimited(batches: Iterable[Batch], *, for_excel: bool) -> Iterator[bytes]:
    """Excel needs the byte-order mark to read UTF-8, and runs any text that is like a formula."""
    mark, delimiter, end = ("\ufeff", ",", "\r\n") if for_excel else ("", "\t", "\n")

    def encode(columns: Sequence[Column]) -> bytes:
        cells = [_escape(text_array(column), delimiter, for_excel) for column in columns]
        if len(cells) == 1:  # A row of one blank cell would be read as no row.
            cells = [pc.if_else(pc.equal(cells[0], ""), '""', cells[0])]
        rows = pc.binary_join_element_wise(*cells, delimiter)
        whole = pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), end)
        return whole[0].as_buffer().to_pybytes() + end.encode()

    def encode_batch(numbered: tuple[int, Batch]) -> bytes:
        number, batch = numbered
        rows = encode(batch.columns) if len(batch) else b""
        return rows if number else mark.encode() + encode([[name] for name in batch.names]) + rows

    return map_ahead(encode_batch, enumerate(same_columns(batches)))


def _escape(cells: pa.Array, delimiter: str, guard: bool) -> pa.Array:
    """Few cells need it, so a scan of the column's bytes first picks those that might."""
    offsets = np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)
    data = np.frombuffer(cells.buffers()[2] or b"", np.uint8)[: offsets[-1]]
    if not len(data):
        return cells
    is_special = (data == ord('"')) | (data == ord(delimiter)) | (data <= ord("\r"))
    may_change = _MAY_START_FORMULA[data.take(offsets[:-1], mode="clip")] & guard
    places = offsets[0] + np.flatnonzero(is_special[offsets[0] :])
    may_change[np.searchsorted(offsets, places, "right") - 1] = True
    if not may_change.any():
        return cells
    chosen = cells.filter(mask := pa.array(may_change))
    if guard:
        is_formula, is_number = (pc.match_substring_regex(chosen, it) for it in (_FORMULA, _NUMBER))
        guarded = pc.binary_join_element_wise("'", chosen, "")
        chosen = pc.if_else(pc.and_not(is_formula, is_number), guarded, chosen)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(chosen, '"', '""'), '"', "")
    chosen = pc.if_else(pc.match_substring_regex(chosen, f'["\r\n{delimiter}]'), quoted, chosen)
    return pc.replace_with_mask(cells, mask, chosen)
