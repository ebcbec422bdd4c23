"""Turning ratings, as stars, points or words, into labels."""

import re
from itertools import pairwise

from korean_cbow.errors import InputError
from korean_cbow.tables.cells import tidy

_BOUND = r"(-?\d+(?:\.\d+)?)\s*점?"
_RANGE = re.compile(rf"{_BOUND}(?:\s*[-~–]\s*{_BOUND})?")
_NUMBER = r"(-?\d+(?:[.,]\d+)?)"
_RATINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:별점?|평점|[★⭐])?\s*{_NUMBER}\s*(?:점|개|%|stars?|[★⭐]|/\s*\d+(?:\.0)?점?)?",
        rf"(?:별표? ?)?\d+ ?[점개] (?:만점에|중에?) {_NUMBER} ?[점개]\D*",
        rf"{_NUMBER} out of \d+(?: stars)?",
        r"(\d+)점? ?[-.:(] ?\D+",  # As surveys have it: 5 - 매우 만족, or 매우 만족(5점).
        r"\D+\((\d+)점?\)",
    )
]
_STARS = re.compile("(?:[★⭐☆]\ufe0f? ?)+")


class RatingScale:
    """Maps ratings to labels by rules such as `1-2=부정,4-5=긍정` or `만족=긍정,불만=부정`."""

    def __init__(self, rules: str) -> None:
        self.ranges: list[tuple[float, float, str]] = []
        self.words: dict[str, str] = {}
        for rule in str(rules).split(","):
            rating, _, label = map(tidy, rule.partition("="))
            match, is_word = _RANGE.fullmatch(rating), re.search(r"[^\d\s.~–점-]", rating)
            low, high = (float(match[1]), float(match[2] or match[1])) if match else (0, 0)
            if not (label and (match or is_word)) or low > high or "=" in label:
                raise InputError(
                    "Cannot read {rule!r} in {option.ratings}. Try 1-2=부정,4-5=긍정.", rule=rule
                )
            if match:
                self.ranges.append((low, high, label))
            elif (other := self.words.setdefault(_key(rating), label)) != label:
                raise _given_twice(rating, other, label)
        for (_, high, a), (low, _, b) in pairwise(sorted(self.ranges)):
            if low <= high:
                raise _given_twice(f"{low:g}", a, b)
        # A file that already has the labels keeps them, so that it can go with one that has stars.
        labels = [*self.words.values(), *(label for *_, label in self.ranges)]
        self.words = {_key(it): it for it in labels if _read_rating(it) is None} | self.words

    def reads(self, cell: str) -> bool:
        """Whether the cell is a rating, even one that is left out."""
        return _key(cell) in self.words or not self.ranges or _read_rating(cell) is not None

    def label(self, cell: str) -> str | None:
        if _key(cell) in self.words or (rating := _read_rating(cell)) is None:
            return self.words.get(_key(cell))
        return next((label for low, high, label in self.ranges if low <= rating <= high), None)


def _given_twice(rating: str, a: str, b: str) -> InputError:
    return InputError("{option.ratings} gives {x} to both {a!r} and {b!r}.", x=rating, a=a, b=b)


def _key(word: str) -> str:
    return word.replace(" ", "").casefold()


def _read_rating(cell: str) -> float | None:
    """The number in `4`, `4.5`, `4,5`, `80점`, `4/5`, `5점 만점에 4점` or `★★★★☆`."""
    if _STARS.fullmatch(cell):
        return cell.count("★") + cell.count("⭐")
    match = next(filter(None, (pattern.fullmatch(cell) for pattern in _RATINGS)), None)
    return float(match[1].replace(",", ".")) if match else None
