"""Reading a Markdown table, as chat assistants and wikis write them."""

import re
from collections.abc import Sequence
from itertools import chain, islice, pairwise

from korean_cbow.tables.layout.header import MAX_TITLE_ROWS
from korean_cbow.tables.read.lines import LineBatches
from korean_cbow.tables.table import FileName, Table, table_of_rows

_RULE = re.compile(r"(?=.*\|)\s*+\|?(?:\s*+:?-++:?\s*+(?:\||$))++\s*")
_BAR = re.compile(r"(?<!\\)\|")


def markdown_header(sample: Sequence[str]) -> int | None:
    """The position of the line above the table's rule, if this is such a table."""
    pairs = enumerate(pairwise(sample[:MAX_TITLE_ROWS]))
    return next((at for at, (line, under) in pairs if "|" in line and _RULE.fullmatch(under)), None)


def read_markdown(name: FileName, batches: LineBatches, header: int) -> Table:
    """Prose round the table holds no bar, and is no row."""
    lines = islice(enumerate(chain.from_iterable(batches), 1), header, None)
    names = _cells(next(lines)[1])
    rows = ((n, _cells(line)) for n, line in lines if "|" in line and not _RULE.fullmatch(line))
    table = table_of_rows(name, names, rows)
    table.header_line = header + 1
    return table


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip())
    cells = cells[not cells[0] : len(cells) - (not cells[-1])]
    return [cell.strip().replace("\\|", "|") for cell in cells]
