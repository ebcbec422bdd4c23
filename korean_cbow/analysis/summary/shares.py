"""Each label's share of some rows, with its interval."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from korean_cbow.analysis.intervals import wilson_interval
from korean_cbow.text.sentiments import NEUTRAL, sentiment_of

_STEPS, _SETTLED = 200, 1e-5
_PRIOR_ROWS = 2  # A group starts with so many rows at the file's shares, which steadies small ones.
_JEFFREYS = 0.5  # Rows of every label, or the likeliest share of a rare one is often zero.


@dataclass(frozen=True)
class Shares:
    """Of the rows that have a label."""

    rows: int
    counts: dict[Any, int]
    shares: dict[Any, float]
    intervals: dict[Any, tuple[float, float]]  # At 95%.


@dataclass(frozen=True)
class Labelled:
    labels: list[Any]
    given: np.ndarray  # (rows, labels), true where the row has the label
    known: np.ndarray  # (rows,)
    # From a calibrated model: each row's probabilities over the priors that it was trained with.
    likelihoods: np.ndarray | None = None

    def shares(self, rows: np.ndarray, overall: Shares | None = None) -> Shares:
        rows = rows[self.known[rows]]
        counts = self.given[rows].sum(axis=0)
        shares, sizes = counts / max(len(rows), 1), np.full(len(counts), float(len(rows)))
        # Reviewers' stars are never neutral, so no model is calibrated on how much text is.
        sides = np.array([sentiment_of(label) != NEUTRAL for label in self.labels])
        sided = rows[self.given[rows][:, sides].any(axis=1)]
        if self.likelihoods is not None and len(sided):
            start = (np.array(list(overall.shares.values())) if overall else counts + 1)[sides]
            start = (start + 1e-9) / (start + 1e-9).sum()
            found, effective_sizes = _corrected(self.likelihoods[sided][:, sides], start)
            shares[sides] = found * len(sided) / len(rows)
            sizes[sides] = effective_sizes * len(rows) / len(sided)
        intervals = map(wilson_interval, shares, sizes)
        columns = (counts.tolist(), shares.tolist(), intervals)
        return Shares(len(rows), *(dict(zip(self.labels, it, strict=True)) for it in columns))


def _corrected(likelihoods: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest shares, by EM (Saerens et al., 2002), and how many sure rows each is worth.

    Counting answers overstates a rare label, since it gains more mistakes than it loses.
    """
    shares = start
    for _ in range(_STEPS):
        totals = (
            shares * (1 / (likelihoods @ shares) @ likelihoods) + _PRIOR_ROWS * start + _JEFFREYS
        )
        shares, last = totals / totals.sum(), shares
        if np.abs(shares - last).max() < _SETTLED:
            break
    beliefs = likelihoods * shares / (likelihoods @ shares)[:, None]
    # Fisher's information. With sure labels it gives the number of rows.
    information = np.square(beliefs - shares).sum(axis=0) / (shares * (1 - shares) + 1e-12)
    return shares, np.clip(information, len(likelihoods) / 4, len(likelihoods))
