"""Word2Vec sums with nearest neighbours on NSMC, and the search beside faiss."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.harness import command, isolated, show, target, timed
from benchmarks.public_sets import nsmc
from korean_cbow import SentenceEncoder
from korean_cbow.parallel import core_count
from korean_cbow.search.exact import nearest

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
        rows = [
            isolated(_search, library, k, file)
            for k in (1, 25)
            for library in ("korean-cbow", "faiss")
        ]
    for ours, theirs in (rows[:2], rows[2:]):
        # Equal vectors tie, so the cosines are compared and not the rows.
        ours["largest cosine gap"] = float(
            np.abs(ours.pop("cosines") - theirs.pop("cosines")).max()
        )
        ours["times as fast"] = theirs["seconds"] / ours["seconds"]
    show(f"Exact search: {len(queries):,} queries, {len(references):,} references", rows)
    target("search at k=1, times as fast as faiss", rows[0]["times as fast"], at_least=2)
    target(
        "largest gap to brute force",
        max(row["largest cosine gap"] for row in rows[::2]),
        at_most=1e-5,
    )


def _search(library: str, k: int, file: Path) -> dict[str, Any]:
    references, queries = np.load(file).values()
    if library == "faiss":
        import faiss

        faiss.omp_set_num_threads(core_count())
        index = faiss.IndexFlatIP(references.shape[1])
        index.add(references)
        (cosines, _), seconds = timed(index.search, queries, k)
    else:
        nearest(queries[:2_000], references[:2_000], k)  # Loads the kernels.
        (_, cosines), seconds = timed(nearest, queries, references, k)
    return {"library": library, "k": k, "seconds": seconds, "cosines": cosines}
