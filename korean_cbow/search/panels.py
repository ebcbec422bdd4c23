"""Arranging vectors so that most pairs can be ruled out after a few coordinates.

About the references' mean and along their principal axes, the first coordinates carry most of a
cosine. Like vectors share a panel, so that whole panels are ruled out together.
"""

from typing import NamedTuple

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.parallel import core_count, slices, thread_map
from korean_cbow.search.simd import QUERY_LANES, REFERENCE_LANES, STAGE

_SAMPLE_ROWS = 10_000  # References that the principal axes are estimated from.
# Vectors share a panel by what the bound sees: the axes of two stages, and the length of the rest.
# On word2vec sums of reviews, weighing that length three times left the fewest panels standing.
_GROUPING_AXES, _REST_WEIGHT = 2 * STAGE - 2, 3


class Panels(NamedTuple):
    rows: np.ndarray  # (panels, lanes): which vector is in each lane; -1 pads the last panel
    values: np.ndarray  # (panels, stages, STAGE + 1, lanes), as `add_stage` reads them


def arrange(queries: np.ndarray, references: np.ndarray) -> tuple[Panels, Panels]:
    sample = references[:: max(1, len(references) // _SAMPLE_ROWS)].astype(np.float64)
    mean = sample.mean(axis=0)
    axes = np.linalg.eigh((sample - mean).T @ (sample - mean))[1][:, ::-1]
    mean, axes = mean.astype(np.float32), axes.astype(np.float32)

    def panels(vectors: np.ndarray, lanes: int, mean_column: int) -> Panels:
        rows: np.ndarray = np.full(-(-len(vectors) // lanes) * lanes, -1)
        leading = vectors @ axes[:, :_GROUPING_AXES] - mean @ axes[:, :_GROUPING_AXES]
        squares = 1 - 2 * (vectors @ mean) + mean @ mean - np.einsum("ij,ij->i", leading, leading)
        rest = _REST_WEIGHT * np.sqrt(np.maximum(squares, 0))
        rows[: len(vectors)] = _tree_order(np.column_stack([leading, rest]), lanes)
        rows = rows.reshape(-1, lanes)
        stages = -(-(len(mean) + 2) // STAGE)
        values = np.zeros((len(rows), stages, STAGE + 1, lanes), np.float32)

        def fill(part: slice) -> None:
            chosen = vectors[rows[part].ravel()]
            # Two leading columns give back the share of the cosine that centring takes away.
            flat = np.zeros((len(chosen), stages * STAGE), np.float32)
            flat[:, mean_column], flat[:, 1 - mean_column] = chosen @ mean - mean @ mean / 2, 1
            flat[:, 2 : 2 + len(mean)] = (chosen - mean) @ axes
            staged = flat.reshape(-1, lanes, stages, STAGE).transpose(0, 2, 3, 1)
            squares = np.einsum("psal,psal->psl", staged, staged)
            values[part, :, :STAGE] = staged
            values[part, :-1, STAGE] = np.sqrt(np.cumsum(squares[:, :0:-1], axis=1))[:, ::-1]

        thread_map(fill, slices(len(rows), 2048 // lanes))
        return Panels(rows, values)

    return panels(queries, QUERY_LANES, 0), panels(references, REFERENCE_LANES, 1)


def _tree_order(points: np.ndarray, leaf: int) -> np.ndarray:
    """An order in which near points are together: halve along the widest spread, and again."""
    size = leaf << int(np.ceil(np.log2(max(1, len(points) / leaf))))
    branch = max(leaf, size >> (2 * core_count()).bit_length())  # Each is then a thread's task.
    order = _halved(points, np.arange(len(points)), size, branch)
    branches = [order[rows] for rows in slices(len(order), branch)]
    return np.concatenate(thread_map(lambda rows: _halved(points, rows, branch, leaf), branches))


def _halved(points: np.ndarray, order: np.ndarray, size: int, leaf: int) -> np.ndarray:
    while size > leaf:
        order = order[np.argsort(_projection_keys(points.take(order, axis=0), size))]
        size //= 2
    return order


@kernel(fastmath=True)
def _projection_keys(points: np.ndarray, size: int) -> np.ndarray:
    """A sort key that orders each run of `size` points along its principal direction."""
    keys, dim = np.empty(len(points)), points.shape[1]
    centre, direction, turned = np.empty((3, dim), np.float32)
    for start in range(0, len(points), size):
        stop = min(start + size, len(points))
        sample = range(start, stop, 1 + size // 256)
        centre[:] = 0
        for point in sample:
            for axis in range(dim):
                centre[axis] += points[point, axis] / np.float32(len(sample))
        for axis in range(dim):
            turned[axis] = points[start, axis] - centre[axis]
        for step in range(4):  # Power iteration; the last step places every point.
            length = np.float32(1e-30)
            for axis in range(dim):
                length += turned[axis] ** 2
            for axis in range(dim):
                direction[axis] = turned[axis] / np.sqrt(length)
            turned[:] = 0
            for point in sample if step < 3 else range(start, stop, 1):
                along = np.float32(0)
                for axis in range(dim):
                    along += (points[point, axis] - centre[axis]) * direction[axis]
                for axis in range(dim):
                    turned[axis] += along * (points[point, axis] - centre[axis])
                keys[point] = 16.0 * (start // size) + along  # No point is longer than 8.
    return keys
