"""Telling from a sample of a column's cells what it holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

from korean_cbow.tables.cells import tidy

SAMPLE_ROWS = 500
NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d+)?")
DATE = re.compile(r"\d{2,4}[-./년] ?\d{1,2}[-./월] ?\d{1,4}[.일]?(?:[ T][\d:.+Z APM오전후-]+)?")
# Ids, links and addresses: unspaced ASCII with a digit or a sign that words lack.
_CODE = re.compile(r"(?=.*[\d@/_])[!-~]+")
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
_LETTER = re.compile(r"[^\W\d_]")
_SAMPLE_CHARACTERS = 300


@dataclass
class Profile:
    """Shares are among the filled cells."""

    filled: int
    distinct: int
    length: float
    numbers: float
    dates: float
    words: float  # Cells with letters that are not codes.
    hangul: float
    spaced: float
    lists: float

    @property
    def repeats(self) -> bool:
        return self.distinct < self.filled

    @property
    def is_category(self) -> bool:
        return self.repeats and self.distinct <= 0.7 * self.filled and self.length <= 30

    @property
    def is_wordy(self) -> bool:
        return self.words > 0.5


def profile(values: Sequence[Any]) -> Profile:
    """Describe cells from all over the column, since files are often sorted or alternate."""
    sample = Random(0).sample(values, SAMPLE_ROWS) if len(values) > SAMPLE_ROWS else values
    cells = [cell for value in sample if (cell := tidy(value)[:_SAMPLE_CHARACTERS])]

    def mean(measure: Any) -> float:
        return fmean(map(measure, cells)) if cells else 0.0

    return Profile(
        filled=len(cells),
        distinct=len(set(cells)),
        length=mean(len),
        numbers=mean(lambda cell: bool(NUMBER.fullmatch(cell))),
        dates=mean(lambda cell: bool(DATE.fullmatch(cell))),
        words=mean(_is_wording),
        hangul=mean(lambda cell: bool(_HANGUL.search(cell))),
        spaced=mean(lambda cell: " " in cell),
        lists=mean(lambda cell: "," in cell or cell[0] == "["),
    )


def profile_rows(rows: Sequence[Sequence[Any]], width: int) -> list[Profile]:
    """A profile of each column, over the different rows: a row that recurs is no category."""
    different = dict.fromkeys(tuple(row[:width]) for row in rows if len(row) >= width)
    return [profile([row[position] for row in different]) for position in range(width)]


def _is_wording(cell: str) -> bool:
    is_data = cell.startswith(('["', '{"')) or _CODE.fullmatch(cell) or DATE.fullmatch(cell)
    return bool(_LETTER.search(cell)) and not is_data
