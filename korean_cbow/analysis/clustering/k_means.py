"""k-means over unit vectors, with the number of clusters given or chosen."""

from math import isqrt

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from threadpoolctl import threadpool_limits

from korean_cbow.errors import InputError
from korean_cbow.progress import progress

_MOST_CHOSEN = 20
_FITTED, _TRIED, _SCORED = 50_000, 5_000, 3_000  # Sample sizes; more would change little.


def k_means(vectors: np.ndarray, count: int | None, seed: int) -> tuple[np.ndarray, float | None]:
    """Each vector's cluster, from 1 for the largest, and the silhouette of a sample.

    Without a `count`, the one with the best silhouette is taken.
    """
    sample = vectors[np.random.default_rng(seed).permutation(len(vectors))[:_FITTED]]
    different = len(np.unique(sample.round(5), axis=0))
    if different < (count or 2):
        raise InputError(
            "{count} clusters need as many texts with different vectors, and there are "
            "{different}. Give more texts, or ask for fewer clusters.",
            count=count or 2,
            different=different,
        )

    def fit(rows: np.ndarray, clusters: int) -> KMeans:
        return KMeans(clusters, n_init=4, random_state=seed % 2**32).fit(rows)

    def silhouette(model: KMeans) -> float | None:
        found = model.predict(rows := sample[:_SCORED])
        return float(silhouette_score(rows, found)) if 1 < len(set(found)) < len(rows) else None

    # Threads add in any order, which would now and then move a text to another cluster.
    with threadpool_limits(1):
        if count is None:
            # Two halves always part best, and tell nobody anything about a large file.
            least = min(max(2, isqrt(different) // 8), _MOST_CHOSEN // 2)
            most = max(least, min(_MOST_CHOSEN, isqrt(different // 2)))
            counts = range(least, most + 1, 1 + (least > 5))
            scores = []
            with progress("Choosing the number of clusters", len(counts)) as advance:
                for tried in counts:
                    scores.append(silhouette(fit(sample[:_TRIED], tried)) or 0)
                    advance(1)
            count = counts[int(np.argmax(scores))]
        model = fit(sample, count)
        found = model.predict(vectors)
        by_size = np.argsort(-np.bincount(found), kind="stable")
        return np.argsort(by_size)[found] + 1, silhouette(model)
