"""Telling from a sample of a column's cells what it holds."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from korean_cbow.tables.cells import tidy

SAMPLE_ROWS = 500  # A share measured on this many cells has a standard error of about 0.02.
NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d+)?")
DATE = re.compile(r"\d{2,4}[-./년] ?\d{1,2}[-./월] ?\d{1,4}[.일]?(?:[ T][\d:.+Z APM오전후-]+)?")
# Ids, links and addresses: unspaced ASCII with a digit or a sign that words lack.
_CODE = re.compile(r"(?=.*[\d@/_])[!-~]+")
NESTED = ('{"', "{'", "[{", "[[", "{}")  # How a cell of JSON starts, unless it is a flat list.
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
_LETTER = re.compile(r"[^\W\d_]")
_SAMPLE_CHARACTERS = 300  # The start of a cell shows its kind; this bounds the time on long texts.


class Profile:
    """Statistics of a column's filled cells. Those after `length` are shares, from 0 to 1."""

    def __init__(self, values: Sequence[Any]) -> None:
        # A random sample, since files are often sorted or alternate.
        sample = Random(0).sample(values, SAMPLE_ROWS) if len(values) > SAMPLE_ROWS else values
        cells = [cell for value in sample if (cell := tidy(value)[:_SAMPLE_CHARACTERS])]

        def share(test: Callable[[str], object]) -> float:
            return sum(map(bool, map(test, cells))) / max(1, len(cells))

        self.cells, self.filled, self.distinct = set(cells), len(cells), len(set(cells))
        self.length = sum(map(len, cells)) / max(1, len(cells))
        self.numbers, self.dates = share(NUMBER.fullmatch), share(DATE.fullmatch)
        self.words, self.hangul = share(_is_wording), share(_HANGUL.search)
        self.is_nested = share(lambda cell: cell.startswith(NESTED)) > 0.5
        self.spaced = share(lambda cell: " " in cell)
        self.lists = share(lambda cell: "," in cell or cell[0] == "[")
        # Short values that recur. The share is loose, so that a file of a few rows qualifies.
        self.is_category = 0 < self.distinct <= 0.7 * self.filled and self.length <= 30
        self.is_wordy = self.words > 0.5
        self.is_tag = self.is_category and self.spaced < 0.5
        self.has_sentences = self.spaced >= 0.5 and not self.is_category
        # Ticked boxes of a form: a few options, in at least as many combinations.
        options = [part.strip() for cell in cells for part in re.split(";|, ", cell)]
        is_listing = len(options) > 1.2 * len(cells) and len(set(options)) <= self.distinct
        self.is_checkbox = is_listing and 4 * len(set(options)) < len(options)
        # Real reviews repeat 좋아요, but stock titles and canned replies are far less varied.
        self.is_stock = 3 * self.distinct <= self.filled or self.is_checkbox
        self.may_be_text = (
            self.is_wordy and not self.is_stock and self.spaced > 0.3 and self.length > 7
        )


def profile_rows(rows: Sequence[Sequence[Any]], width: int) -> list[Profile]:
    """A profile of each column, over the different rows: a row that recurs is no category."""
    different = dict.fromkeys(tuple(row[:width]) for row in rows if len(row) >= width)
    return [Profile([row[position] for row in different]) for position in range(width)]


def _is_wording(cell: str) -> bool:
    is_data = cell.startswith(('["', *NESTED)) or _CODE.fullmatch(cell) or DATE.fullmatch(cell)
    return bool(_LETTER.search(cell)) and not is_data
