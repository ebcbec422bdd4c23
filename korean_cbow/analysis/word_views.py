"""The numbers behind pictures of word vectors."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from korean_cbow.analysis.projection import Method, project
from korean_cbow.embeddings.builders import check_sizes
from korean_cbow.embeddings.table import UnknownWordError, WordVectors
from korean_cbow.errors import InputError
from korean_cbow.text.normalize import normalize
from korean_cbow.text.phrases import is_content_token

MOST_MAPPED, MOST_COMPARED = 1_000, 100
_MOST_SEARCHED = 20_000  # For content words, which a table in another language lacks.


def content_words_of(vectors: WordVectors, count: int) -> list[str]:
    """The table's first nouns, verbs and adjectives; with too few of those, other words too."""
    with_vectors = np.flatnonzero(vectors.matrix[:_MOST_SEARCHED].any(axis=1))
    words = list(dict.fromkeys(vectors.words[row] for row in with_vectors))
    content = set(islice(filter(is_content_token, words), count))
    chosen = content.union(islice((it for it in words if it not in content), count - len(content)))
    return [word for word in words if word in chosen]


def word_points(
    vectors: WordVectors,
    words: Sequence[str],
    method: Method = "pca",
    random_state: int | None = None,
) -> pd.DataFrame:
    """Columns `x` and `y`, with the words as the index."""
    check_sizes(vectors.dim, random_state)
    words, chosen = _unit_vectors(vectors, words, MOST_MAPPED)
    return pd.DataFrame(project(chosen, method, random_state), words, ["x", "y"])


def word_cosines(vectors: WordVectors, words: Sequence[str]) -> pd.DataFrame:
    """The cosine of each pair, with the words down and across."""
    words, chosen = _unit_vectors(vectors, words, MOST_COMPARED)
    return pd.DataFrame(chosen @ chosen.T, words, words)


def _unit_vectors(
    vectors: WordVectors, words: Sequence[str], most: int
) -> tuple[list[str], np.ndarray]:
    if isinstance(words, str):
        raise InputError("Expected a list, not one string: write [{text!r}].", text=words)
    words = list(dict.fromkeys(word if word in vectors else normalize(word) for word in words))
    if not 2 <= len(words) <= most:
        raise InputError("This picture takes 2 to {x:,} words, not {n:,}.", x=most, n=len(words))
    found, missing = [], []
    for word in words:
        try:
            found.append(vectors.find(word)[1])
        except UnknownWordError:
            missing.append(word)
    if missing:
        raise InputError(
            "There is no vector for {missing}. Give single tokens as the tokenizer writes them, "
            "such as {examples}.",
            missing=", ".join(map(repr, missing[:10])),
            examples=", ".join(map(repr, vectors.words[:3])),
        )
    return words, np.array(found)
