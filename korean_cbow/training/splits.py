"""Stratified splits that keep all the near copies of a text on one side."""

from collections.abc import Sequence

import numpy as np

Split = tuple[np.ndarray, np.ndarray]  # The rows to train on, and the rows held out.

HELD_OUT_CELLS = 2_000_000  # A budget: texts times labels.
_FOLDS = 5


def split_keys(firsts: np.ndarray, strata: np.ndarray, seed: int | None) -> np.ndarray:
    """A number from 0 to 1 for each text, spread evenly within each stratum.

    Any range of them is thus a stratified sample. `firsts` gives each text's first near copy, whose
    number it shares.
    """
    sizes = np.bincount(firsts, minlength=len(firsts))
    rng = np.random.default_rng(seed or 0)
    groups = rng.permutation(np.flatnonzero(sizes))
    groups = groups[np.argsort(strata[groups].astype(np.int16), kind="stable")]
    stratum, size = strata[groups] + 1, sizes[groups]
    totals = np.bincount(stratum, size)
    before = np.cumsum(size) - (np.cumsum(totals) - totals)[stratum] - size
    # A phase for each stratum gives small ones their chance at every range. But a label's only
    # text stays out of the first fifth, which is the one that gets held out.
    phases = rng.uniform(np.where(np.bincount(stratum) > 1, 0, 1 / _FOLDS), 1)
    keys = np.empty(len(firsts))
    keys[groups] = (before + size * phases[stratum]) / totals[stratum]
    return keys[firsts]


def range_splits(keys: np.ndarray, edges: Sequence[float] | np.ndarray) -> list[Split]:
    """A split for each range between two edges, unless one of its sides would be empty."""
    parts = np.searchsorted(edges, keys, side="right") - 1
    held = (parts == part for part in range(len(edges) - 1))
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held if 0 < rows.mean() < 1]


def validation_splits(keys: np.ndarray, wanted_rows: int) -> list[Split]:
    """As few folds of five as hold out `wanted_rows`; of large data, one small part."""
    folds = validation_folds(len(keys), wanted_rows)
    return range_splits(keys, np.arange(folds + 1) * min(wanted_rows / len(keys), 1 / _FOLDS))


def validation_folds(rows: int, wanted_rows: int) -> int:
    """Odd, so that with the run on all rows they fill two cores."""
    return int(min(1, wanted_rows / rows) * _FOLDS) | 1


def held_rows(splits: list[Split]) -> np.ndarray:
    return np.concatenate([np.zeros(0, int), *(held for _, held in splits)])
