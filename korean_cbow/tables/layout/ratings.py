"""Mapping stars to labels, as in `1-2=부정,4-5=긍정`."""

import re
from dataclasses import dataclass
from itertools import pairwise

from korean_cbow.errors import InputError
from korean_cbow.tables.cells import tidy

_NUMBER = r"-?\d+(?:\.\d+)?"
_RULE = re.compile(rf"\s*({_NUMBER})\s*(?:[-~–]\s*({_NUMBER})\s*)?=\s*([^=\s][^=]*)")
_RATING = re.compile(
    r"(?:별점?|평점|[★⭐])?\s*(-?\d+(?:[.,]\d+)?)\s*(?:점|개|stars?|[★⭐]|/\s*\d+(?:\.0)?점?)?",
    re.IGNORECASE,
)
_STARS = re.compile("(?:[★⭐☆]\ufe0f? ?)+")


@dataclass
class RatingScale:
    ranges: list[tuple[float, float, str]]

    @classmethod
    def parse(cls, rules: str) -> "RatingScale":
        ranges = []
        for rule in str(rules).split(","):
            match = _RULE.fullmatch(rule)
            if not match or float(match[1]) > float(match[2] or match[1]):
                raise InputError(
                    f"Cannot read {rule!r} in --ratings. Write it like 1-2=부정,4-5=긍정."
                )
            ranges.append((float(match[1]), float(match[2] or match[1]), tidy(match[3])))
        for (_, high, first), (low, _, second) in pairwise(sorted(ranges)):
            if low <= high:
                raise InputError(f"--ratings gives {low:g} to both {first!r} and {second!r}.")
        return cls(ranges)

    def label(self, rating: float) -> str | None:
        return next((label for low, high, label in self.ranges if low <= rating <= high), None)


def read_rating(cell: str) -> float | None:
    """The number in `4`, `4.5`, `4,5`, `4점`, `4/5` or `★★★★☆`."""
    if _STARS.fullmatch(cell):
        return cell.count("★") + cell.count("⭐")
    match = _RATING.fullmatch(cell)
    return float(match[1].replace(",", ".")) if match else None
