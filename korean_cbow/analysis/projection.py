"""Vectors as points on a plane."""

from typing import Literal, get_args

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from korean_cbow.errors import check_name

Method = Literal["pca", "tsne"]


def project(vectors: np.ndarray, method: Method, random_state: int | None = None) -> np.ndarray:
    """Two coordinates for each vector, the same on every run."""
    check_name("projection", method, get_args(Method))
    seed, different = (random_state or 0) % 2**32, len(np.unique(vectors, axis=0))
    if different < 2:
        return np.zeros((len(vectors), 2))
    vectors = np.pad(vectors, ((0, 0), (0, max(0, 2 - vectors.shape[1]))))
    with threadpool_limits(1):  # Threads add in any order, and t-SNE magnifies the rounding.
        if method == "pca" or different < 4:  # A plane holds three points exactly.
            return PCA(2, random_state=seed).fit_transform(vectors)
        perplexity = min(30, (len(vectors) - 1) / 3)
        return TSNE(perplexity=perplexity, max_iter=500, random_state=seed).fit_transform(vectors)
