"""Placing each point's label near it, clear of the other labels and points."""

from itertools import count

import numpy as np

_STEP = 6.0  # Between rings of places to try, in the units of the points.


def place_labels(
    points: np.ndarray, sizes: np.ndarray, bounds: np.ndarray, clearance: float
) -> np.ndarray:
    """Each label's centre: the nearest free place within (0, 0) to `bounds`, earlier labels first.

    `points`, `sizes` and the result are (labels, 2). A label stays `clearance` from every point.
    One for which there is no room goes beside its point.
    """
    # The boxes to avoid, as centres and half sizes: the points, and then the labels.
    centres = np.vstack([points, points])
    halves = np.vstack([np.full(points.shape, clearance), sizes / 2])
    for placed, point in enumerate(points, len(points)):
        half = halves[placed]
        centres[placed, 0] += half[0] + clearance
        for ring in count():
            distance = clearance + 0.01 + ring * _STEP
            if distance > bounds.max():
                break
            places = point + _around(half + distance, 8 + 4 * ring)
            reach = halves[:placed] + half
            near = (abs(centres[:placed] - point) < reach + half + distance).all(axis=1)
            overlaps = (abs(places[:, None] - centres[:placed][near]) < reach[near]).all(axis=2)
            is_inside = ((places >= half) & (places <= bounds - half)).all(axis=1)
            if (is_free := is_inside & ~overlaps.any(axis=1)).any():
                centres[placed] = places[is_free.argmax()]
                break
    return centres[len(points) :]


def _around(half: np.ndarray, places: int) -> np.ndarray:
    """Offsets on the edge of a box: the middles of its sides first, from the right."""
    turns = np.arange(places).reshape(4, -1).T.ravel() / places
    directions = np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])
    return half * directions / abs(directions).max(axis=1, keepdims=True)
