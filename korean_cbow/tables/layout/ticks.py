"""One-hot labels: a column for each label, ticked in the rows that have it."""

from collections.abc import Sequence
from itertools import compress

from korean_cbow.tables.cells import tidy
from korean_cbow.tables.table import Batch

TICKS = {
    **dict.fromkeys(["1", "1.0", "true", "o", "y", "v"], True),
    **dict.fromkeys(["0", "0.0", "false", "x", "n"], False),
}


def ticked_names(rows: Batch, positions: Sequence[int]) -> list[list[str]]:
    """For each row, the names of those of these columns that it has ticked."""
    names = [tidy(rows.names[at]) for at in positions]
    ticks = ([TICKS.get(tidy(cell).lower()) for cell in rows.values(at)] for at in positions)
    return [list(compress(names, row)) for row in zip(*ticks, strict=True)]
