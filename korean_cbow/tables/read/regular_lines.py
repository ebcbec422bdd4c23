"""The fast path of delimited files: batches in which every line is one well-formed row."""

import re

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from korean_cbow.tables.read.records import Splitter

_MAX_WIDTH = 200  # Beyond this the pattern is too large to be quick.


def parse_regular(lines: list[str], splitter: Splitter, width: int) -> list[pa.Array] | None:
    """The columns; None if any line needs care, since Arrow's parser forgives stray quotes."""
    if not (splitter.delimiter.isascii() and 1 < width <= _MAX_WIDTH):
        return None
    mark = re.escape(splitter.delimiter)
    cell = f'(?:[^"{mark}\n]*|"(?:[^"\n]|"")*")' if splitter.quoting else f"[^{mark}\n]*"
    data = "\n".join([*lines, ""]).encode()
    pattern = rf"\A(?:{cell}(?:{mark}{cell}){{{width - 1}}}\n)*\z"
    if not pc.match_substring_regex(pa.scalar(data), pattern).as_py():
        return None
    names = list(map(str, range(width)))
    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        csv.ParseOptions(delimiter=splitter.delimiter, quote_char=splitter.quoting and '"'),
        csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )
    return [column.combine_chunks() for column in table.columns]
