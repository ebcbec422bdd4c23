"""Labelled vectors: a few prototypes for each label, or every training sentence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from korean_cbow.search.exact import nearest, unit_rows


@dataclass
class Prototypes:
    """A label's score is that of its nearest prototype.

    A sentence vector is extended by (1, 0): a bias token that every sentence has, and an axis
    that only brings the prototypes to one length. The nearest by cosine is then the highest
    scoring, and the sentence vector's length carries the confidence.
    """

    vectors: np.ndarray  # (labels, prototypes a label, dim + 2), each of length one
    scale: float
    # Each part has an axis for each label, and a label's one prototype is zero on the others'. So
    # `vectors` has just one slope for each part, and does not grow with the square of the labels.
    diagonal: bool = False

    @classmethod
    def from_affine(cls, slopes: np.ndarray, intercepts: np.ndarray) -> "Prototypes":
        """The prototypes whose scores are `slopes @ vector + intercepts`."""
        joined = np.concatenate([slopes, intercepts[..., None]], axis=2, dtype=np.float64)
        squares = (joined**2).sum(axis=2, keepdims=True)
        scale = float(np.sqrt(squares.max())) or 1.0
        filled = np.concatenate([joined, np.sqrt(np.maximum(scale**2 - squares, 0))], axis=2)
        return cls((filled / scale).astype(np.float32), scale)

    @cached_property
    def _stored(self) -> tuple[np.ndarray, np.ndarray]:
        # In float64, so that a text's score does not depend on the batch that it came in.
        scaled = self.vectors.astype(np.float64) * self.scale
        return np.ascontiguousarray(scaled[..., :-2]), np.ascontiguousarray(scaled[..., -2])

    @property
    def affine(self) -> tuple[np.ndarray, np.ndarray]:
        """The (labels, prototypes, dim) slopes and the (labels, prototypes) intercepts."""
        if not self.diagonal:
            return self._stored
        return self._slopes(np.arange(len(self.vectors))), self._stored[1]

    def _slopes(self, labels: np.ndarray) -> np.ndarray:
        slopes = self._stored[0][labels]
        if not self.diagonal:
            return slopes
        spread = np.zeros((*slopes.shape, len(self.vectors)))
        spread[np.arange(len(labels)), ..., labels] = slopes
        return spread.reshape(len(labels), 1, -1)

    def logits(self, vectors: np.ndarray) -> np.ndarray:
        slopes, intercepts = self._stored
        if self.diagonal:
            by_part = zip(np.hsplit(vectors, slopes.shape[2]), slopes[:, 0].T, strict=True)
            return sum((scores * own for scores, own in by_part), intercepts[:, 0])
        best = vectors.dot(slopes[:, 0].T) + intercepts[:, 0]
        for other in range(1, slopes.shape[1]):
            np.maximum(best, vectors.dot(slopes[:, other].T) + intercepts[:, other], out=best)
        return best

    def contrast(self, vector: np.ndarray, label: int, rival: int | None) -> np.ndarray:
        """The direction, then the constant, that give the label's logit less its rival's."""

        def nearest_plane(number: int) -> np.ndarray:
            planes = np.column_stack([self._slopes(np.array([number]))[0], self._stored[1][number]])
            return planes[(planes @ np.append(vector, 1)).argmax()]

        return nearest_plane(label) - (0 if rival is None else nearest_plane(rival))


@dataclass
class Vote:
    """The `k` nearest training sentences vote; a label's logit is linear in its share."""

    vectors: np.ndarray  # (sentences, dim), each of length one
    label_sets: np.ndarray  # (sentences, most labels on one): label numbers, padded with -1
    weights: np.ndarray  # (sentences,)
    biased: bool  # A bias token joins each vector, since supervised ones say much by their length.
    k: int
    slopes: np.ndarray  # (labels,)
    intercepts: np.ndarray  # (labels,)

    def logits(self, vectors: np.ndarray) -> np.ndarray:
        neighbours = nearest(extended(vectors, self.biased), self.vectors, self.k)
        return self.shares(*neighbours) * self.slopes + self.intercepts

    def shares(self, rows: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        """Each label's share of the vote of these neighbours. A tie goes to the nearer ones."""
        votes = np.where(rows >= 0, self.weights[rows] * (1 + 1e-6 * np.maximum(cosines, -1)), 0)
        votes /= np.maximum(votes.sum(axis=1, keepdims=True), 1e-300)
        width = len(self.slopes) + 1  # The padding falls in a column of its own.
        first_cells = np.arange(len(rows))[:, None] * width + 1
        shares = np.zeros(len(rows) * width)
        for labels in self.label_sets.T:
            shares += np.bincount((first_cells + labels[rows]).ravel(), votes.ravel(), len(shares))
        return shares.reshape(-1, width)[:, 1:]

    def contrast(self, vector: np.ndarray, label: int, rival: int | None) -> np.ndarray:
        """A direction, then a constant, that give the mean cosine to the label's `k` nearest
        sentences less that to its rival's, or to the other labels'."""

        def centre(members: np.ndarray) -> np.ndarray:
            rows = np.flatnonzero(members)
            closest = rows[np.argsort(-cosines[rows], kind="stable")[: self.k]]
            return self.vectors[closest].sum(axis=0) / max(len(closest), 1)

        vector = extended(vector[None], self.biased)[0]
        cosines = self.vectors @ unit_rows(vector)
        own = (self.label_sets == label).any(axis=1)
        others = ~own if rival is None else (self.label_sets == rival).any(axis=1)
        direction = (centre(own) - centre(others)) / (np.linalg.norm(vector) or 1)
        return direction if self.biased else np.append(direction, 0)


def extended(vectors: np.ndarray, biased: bool) -> np.ndarray:
    """If `biased`, with an axis for the bias token; a zero vector stays zero."""
    return np.hstack([vectors, vectors.any(axis=1, keepdims=True)]) if biased else vectors
