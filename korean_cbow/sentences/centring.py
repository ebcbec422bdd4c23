"""Taking out what a set of texts has in common, which tells none of them apart."""

import numpy as np

from korean_cbow.search.exact import unit_rows


class Centred:
    """Unit `vectors` less their mean, scaled back to length one.

    The mean counts `shrinkage` more vectors of zeros, since that of a few texts is their topic.
    """

    def __init__(self, vectors: np.ndarray, shrinkage: int = 0) -> None:
        units = unit_rows(vectors)
        self._mean = units.sum(axis=0) / (len(units) + shrinkage)
        self.vectors = unit_rows(units - self._mean)

    def transform(self, vectors: np.ndarray) -> np.ndarray:
        """Other vectors, less the same mean."""
        return unit_rows(unit_rows(vectors) - self._mean)
