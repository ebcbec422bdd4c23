"""Word2Vec sums with nearest neighbours on NSMC, and the search beside faiss and NumPy."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.harness import command, isolated, show, target, timed
from benchmarks.public_sets import nsmc
from korean_cbow import SentenceEncoder
from korean_cbow.parallel import core_count, single_threaded_blas, slices, thread_map
from korean_cbow.search.exact import nearest

_BLOCK, _TILE = 512, 1_024  # Queries and references in a product: the fastest of those tried.
RECIPES = {
    "--weighting sum --neighbors 1": 77,
    "--weighting sif --sif-a 1e-4 --neighbors 1": 73,
    "--weighting sif": 82.5,
}


def run() -> None:
    for options, goal in RECIPES.items():
        line = f"evaluate --dataset nsmc --tokenizer mecab --embedding word2vec {options} --json"
        result = command(*line.split())
        figures = json.loads(result["output"])
        chosen = f"a={figures['recipe']['sif_a']}, k={figures['recipe']['n_neighbors']}"
        print(f"\n{options}: {chosen}, {result['seconds']:.0f} s")
        target("accuracy", 100 * figures["accuracy"], at_least=goal)
        target("peak MB", result["peak_mb"], at_most=1_500)

    texts, _, test_texts, _ = nsmc()
    encoder = SentenceEncoder(sif_a=1e-2).fit(texts)
    references, queries = (
        rows[rows.any(axis=1)] for rows in map(encoder.transform, (texts, test_texts))
    )
    with TemporaryDirectory() as folder:
        np.savez(file := Path(folder, "vectors.npz"), references=references, queries=queries)
        for k in (1, 25):
            _compare([isolated(_search, name, k, file) for name in SEARCHES], k)


def _compare(rows: list[dict[str, Any]], k: int) -> None:
    ours, *peers = rows
    # Equal vectors tie, so the cosines are compared and not the rows.
    cosines = ours.pop("cosines")
    gap = max(float(np.abs(cosines - peer.pop("cosines")).max()) for peer in peers)
    show(f"Exact search for {len(cosines):,} queries, k={k}", rows)
    speed_up = min(peer["seconds"] for peer in peers) / ours["seconds"]
    target(f"k={k}, times as fast as the faster peer", speed_up, at_least=2)
    target("largest gap to brute force", gap, at_most=1e-5)


def _search(name: str, k: int, file: Path) -> dict[str, Any]:
    references, queries = np.load(file).values()
    SEARCHES[name](queries[:2_000], references[:2_000], k)  # Loads the library.
    cosines, seconds = timed(SEARCHES[name], queries, references, k)
    return {"library": name, "seconds": seconds, "cosines": cosines}


def _faiss(queries: np.ndarray, references: np.ndarray, k: int) -> np.ndarray:
    import faiss

    faiss.omp_set_num_threads(core_count())
    index = faiss.IndexFlatIP(references.shape[1])
    index.add(references)
    return index.search(queries, k)[0]


def _blocked_numpy(queries: np.ndarray, references: np.ndarray, k: int) -> np.ndarray:
    """Products in tiles that stay in the cache, a thread for each core. Only a query whose best in
    a tile beats its k-th so far pays for a selection. It gives the cosines but not the rows."""

    def search(block: slice) -> np.ndarray:
        best = np.full((len(queries[block]), k), -np.inf, np.float32)
        for tile in slices(len(references), _TILE):
            cosines = queries[block] @ references[tile].T
            highest = cosines.max(axis=1)
            if k == 1:
                np.maximum(best, highest[:, None], out=best)
            else:
                rows = np.flatnonzero(highest > best[:, 0])
                both = np.hstack([best[rows], cosines[rows]])
                best[rows] = np.partition(both, -k, axis=1)[:, -k:]
        return np.sort(best, axis=1)[:, ::-1]

    with single_threaded_blas():
        return np.vstack(thread_map(search, slices(len(queries), _BLOCK)))


SEARCHES = {
    "korean-cbow": lambda *arguments: nearest(*arguments)[1],
    "faiss": _faiss,
    "NumPy": _blocked_numpy,
}
