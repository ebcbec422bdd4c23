"""Putting dates in periods, and finding what rose or fell by more than chance would."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr
from scipy.stats import hypergeom

from korean_cbow.analysis.intervals import LEVEL

_MOST_DAYS, _MOST_WEEKS = 14, 5  # Longer spans go by the next larger unit.
_EARLIER_PERIODS = 3
_LEAST_ROWS = 20  # On each side of a comparison.


@dataclass(frozen=True)
class Change:
    kind: str  # "label", "group" or "theme"
    name: str
    label: Any
    period: str
    before: float  # The share of the rows of up to three periods before it.
    after: float
    rows: int  # In the period.
    p_value: float  # Corrected for every comparison that was made.
    column: str | None = None  # A group's.


class Watched(NamedTuple):
    kind: str
    name: str
    label: Any
    rows: np.ndarray  # The positions of the rows that count.
    among: np.ndarray  # Those that they are a share of.
    column: str | None = None


def periods_of(dates: Sequence[dt.date | None]) -> tuple[list[str], np.ndarray]:
    """The days, weeks or months that have rows, in order, and each date's place in them, or -1."""
    known = {date for date in dates if date}
    span = (max(known) - min(known)).days if known else 0

    def name(date: dt.date) -> str:
        if span > 7 * _MOST_WEEKS or all_firsts:
            return date.isoformat()[:7]
        return (date - dt.timedelta(date.weekday() * (span > _MOST_DAYS))).isoformat()

    all_firsts = span > 0 and all(date.day == 1 for date in known)  # The file gave only months.
    named = {date: name(date) for date in known}
    place = {period: at for at, period in enumerate(sorted(set(named.values())))}
    return list(place), np.array([place[named[date]] if date else -1 for date in dates], int)


def find_changes(
    watched: Iterable[Watched], periods: list[str], places: np.ndarray
) -> list[Change]:
    """Each one's clearest change, the clearest first, by Fisher's exact test with Bonferroni."""

    def by_period(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        now = np.bincount(places[rows] + 1, minlength=len(periods) + 1)[1:]
        return now, np.convolve(now, np.ones(_EARLIER_PERIODS + 1, int))[: len(now)] - now

    found, comparisons = [], 0
    for each in watched if periods[1:] else ():
        (hits, old_hits), (rows, old_rows) = by_period(each.rows), by_period(each.among)
        usable = np.flatnonzero(np.minimum(rows, old_rows) >= _LEAST_ROWS)
        comparisons += len(usable)
        hits, old_hits, rows, old_rows = (it[usable] for it in (hits, old_hits, rows, old_rows))
        before, after = old_hits / old_rows, hits / rows
        pooled = (hits + old_hits) / (rows + old_rows)
        variance = pooled * (1 - pooled) * (1 / rows + 1 / old_rows)
        z = abs(after - before) / np.sqrt(variance + 1e-300)  # It picks the period to test exactly.
        if not len(z) or 2 * ndtr(-z[at := z.argmax()]) > LEVEL:
            continue
        chance = hypergeom(rows[at] + old_rows[at], hits[at] + old_hits[at], rows[at])
        tail = chance.sf(hits[at] - 1) if after[at] > before[at] else chance.cdf(hits[at])
        facts = periods[usable[at]], float(before[at]), float(after[at]), int(hits[at])
        found.append((2 * float(tail), -z[at], each, facts))
    return [
        Change(each.kind, each.name, each.label, *facts, p_value * comparisons, each.column)
        for p_value, _, each, facts in sorted(found, key=lambda it: it[:2])
        if p_value * comparisons < LEVEL
    ]
