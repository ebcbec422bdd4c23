"""The builders' speed on NSMC's training texts, beside bare gensim and SciPy."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.harness import isolated, show, target, timed
from benchmarks.public_sets import nsmc
from korean_cbow import get_tokenizer
from korean_cbow.embeddings.builders import BUILDERS, DEFAULT_DIM, build_vectors, check_params
from korean_cbow.embeddings.cooccurrence import count_pairs, window_weights
from korean_cbow.embeddings.corpus import END, TokenCorpus
from korean_cbow.tables.read.lines import read_lines

GENSIM_EPOCHS = 2  # Fewer than the default, which weighs our fixed costs against us.
GENSIM_TURNS = 3


def run() -> None:
    texts = nsmc()[0]
    tabbed = get_tokenizer("mecab").tabbed_all(texts)
    corpus = TokenCorpus(tabbed)
    _counting(corpus)
    for name in ("word2vec", "fasttext"):
        _beside_gensim(name, corpus)
    with TemporaryDirectory() as folder:
        (path := Path(folder, "tokens.txt")).write_text("\n".join(tabbed), encoding="utf-8")
        rows = [isolated(_build, name, path) for name in BUILDERS]
    show("Each builder with its defaults, from tokens", rows)


def _build(name: str, path: Path) -> dict[str, Any]:
    _warm_up(name)
    vectors, seconds = timed(build_vectors, name, TokenCorpus(read_lines(path)))
    size = sum(array.nbytes for array in vectors.to_arrays()[0].values())
    return {"builder": name, "seconds": seconds, "words": len(vectors), "table_mb": size / 1e6}


def _warm_up(name: str) -> None:
    """Import and compile, which happens once and is not the builder's work."""
    build_vectors(name, TokenCorpus(["a\tb\tc", "c\td"]))


def _beside_gensim(name: str, corpus: TokenCorpus) -> None:
    import gensim

    params = {"epochs": GENSIM_EPOCHS}
    builder: Any = check_params(name, params)
    options = builder.gensim_options(corpus, DEFAULT_DIM, None)
    options |= {"min_count": corpus.counts[builder.vocabulary_size(corpus) - 1], "sorted_vocab": 1}
    model = gensim.models.Word2Vec
    if name == "fasttext":
        model = gensim.models.FastText
        options |= {"min_n": builder.rule.min_n, "max_n": builder.rule.max_n}
        options["bucket"] = builder.max_ngrams
    _warm_up(name)
    sentences = list(corpus)  # gensim gets them in memory; ours come from disk.
    # Threads that share their vectors vary much from run to run, so the two take turns.
    turns = [
        (
            timed(build_vectors, name, corpus, params=params)[1],
            timed(model, sentences, **options)[1],
        )
        for _ in range(GENSIM_TURNS)
    ]
    print(f"\n{name}, ours and gensim's seconds in turn: {np.round(turns, 1).tolist()}")
    ours, theirs = np.median(turns, axis=0).tolist()
    show(f"{name}, {GENSIM_EPOCHS} epochs", [{"ours_seconds": ours, "gensim_seconds": theirs}])
    target(f"{name} time over bare gensim's", ours / theirs, at_most=1.1)


def _counting(corpus: TokenCorpus) -> None:
    size, rows = check_params("glove").vocabulary_size(corpus), []
    for window in (3, 10):
        weights = window_weights(window, "harmonic")
        counts, ours = _best_of_three(count_pairs, corpus, size, weights)
        expected, theirs = _best_of_three(_scipy_counts, corpus, size, weights)
        if abs(counts - expected).max() > 1e-2 * expected.max() or counts.nnz != expected.nnz:
            raise AssertionError("The two counters disagree.")
        rows.append({"window": window, "pairs": counts.nnz, "ours": ours, "scipy": theirs})
    show("Counting pairs, seconds", rows)
    for row in rows:
        target(f"Counting over SciPy, window {row['window']}", row["scipy"] / row["ours"], 2)


def _scipy_counts(corpus: TokenCorpus, size: int, weights: np.ndarray) -> sparse.csr_array:
    """Vectorised, with one direction counted and then mirrored."""
    ids = np.concatenate(list(corpus.blocks(size)))
    sentence, ids = np.cumsum(ids == END, dtype=np.int32)[ids != END], ids[ids != END]
    total = sparse.csr_array((size, size), dtype=np.float32)
    for distance, weight in enumerate(weights, 1):
        within = sentence[:-distance] == sentence[distance:]
        pairs = ids[:-distance][within], ids[distance:][within]
        values = np.full(len(pairs[0]), weight, np.float32)
        total += sparse.coo_array((values, pairs), shape=(size, size)).tocsr()
    return total + total.T


def _best_of_three(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    return min((timed(work, *arguments) for _ in range(3)), key=lambda outcome: outcome[1])
