"""Two teachers that know many words and are quick: skip-gram vectors, and Kiwi's."""

from collections.abc import Sequence

import numpy as np

from korean_cbow import WordVectors, get_tokenizer
from korean_cbow.embeddings.builders import build_vectors
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.parallel import slices
from korean_cbow.sentences.parts.word_sum import WordSum
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.sentences.weights import sif_weights

_SKIP_GRAM = {"window": 7, "epochs": 2, "subsample": 5e-5, "learning_rate": 0.04, "min_count": 8}
_KIWI_DIM, _KIWI_ANCHORS = 256, 400


def mecab_tokens(texts: Sequence[str]) -> list[str]:
    tokenizer = get_tokenizer("mecab")
    return [
        line for some in slices(len(texts), 5_000) for line in tokenizer.tabbed_all(texts[some])
    ]


def skip_gram_vectors(tabbed: Sequence[str], seed: int) -> WordVectors:
    corpus = TokenCorpus(tabbed, "mecab")
    return build_vectors("word2vec", corpus, dim=200, random_state=seed, params=_SKIP_GRAM)


def kiwi_tokens(texts: Sequence[str]) -> list[str]:
    """The numbers of each text's morphemes."""
    from kiwipiepy import Kiwi

    return ["\t".join(str(token.id) for token in tokens) for tokens in Kiwi().tokenize(list(texts))]


def kiwi_vectors(tabbed: Sequence[str]) -> WordVectors:
    """Kiwi shows only cosines, but those to enough anchors fix every vector up to a rotation."""
    from kiwipiepy import Kiwi

    kiwi, corpus = Kiwi(), TokenCorpus(tabbed)
    row_of = {int(word): row for row, word in enumerate(corpus.words)}
    anchors, columns = [], []
    for row in range(200, len(row_of), 7):  # Past the particles, which share their vectors.
        column = np.full(len(row_of), np.nan)
        for near in kiwi.most_similar_morphemes(int(corpus.words[row]), top_n=10**6):
            if near.id in row_of:
                column[row_of[near.id]] = near.score
        column[row] = 1
        if np.isfinite(column[anchors]).all() and np.isfinite(column).mean() > 0.3:
            anchors.append(row)
            columns.append(column)
        if len(anchors) == _KIWI_ANCHORS:
            break
    cosines = np.column_stack(columns)
    cosines[~(np.abs(cosines) < 1.01)] = np.nan
    known = np.isfinite(cosines).all(axis=1)
    spread, axes = np.linalg.eigh(cosines[anchors])
    matrix = cosines[known] @ axes[:, -_KIWI_DIM:] / np.sqrt(spread[-_KIWI_DIM:])
    return WordVectors(np.array(corpus.words)[known].tolist(), matrix, corpus.counts[known])


def sif_sums(vectors: WordVectors, tabbed: Sequence[str], a: float = 1e-3) -> np.ndarray:
    """(texts, dim), each of length one."""
    words = WordSum(vectors, sif_weights(vectors.counts, a, vectors.counts.sum()))
    batches = (list(tabbed[some]) for some in slices(len(tabbed), 20_000))
    return np.vstack(
        [words.encode(Tokenized(each, each))[0].astype(np.float16) for each in batches]
    )


def endings(tabbed: Sequence[str]) -> list[str]:
    """Each text's last tokens, which in Korean carry its mood, tense and politeness."""
    return ["\t".join(line.rsplit("\t", 3)[-3:]) for line in tabbed]
