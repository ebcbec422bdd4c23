"""Word2Vec (Mikolov et al., 2013), trained by gensim."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, FilePath, PositiveInt, model_validator

from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import Fraction, LearningRate, Window, choose_side
from korean_cbow.embeddings.methods.epochs import EpochBuilder, check_finite
from korean_cbow.embeddings.subwords import Subwords
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError
from korean_cbow.parallel import core_count

_LONGEST_SENTENCE = 10_000  # gensim silently ignores tokens past this.


class Word2Vec(EpochBuilder):
    needs_gensim: ClassVar[bool] = True

    whiten: Fraction = 0
    architecture: Literal["skipgram", "cbow"] = "skipgram"
    window: Window = 10
    negative: PositiveInt = Field(5, le=1_000)
    subsample: float | None = Field(None, ge=0, lt=1)
    # Higher rates lengthen rare words, which SIF inflates: half a point on a validation split.
    learning_rate: LearningRate = 0.03
    start_from: FilePath | None = None

    @model_validator(mode="after")
    def _check_start(self) -> Self:
        if self.start_from is not None and self.vectors != "input":
            raise InputError("start_from continues the input vectors, so it needs vectors=input.")
        return self

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        import gensim

        start, words = self._starting_vectors(dim), corpus.words[:size]
        model = gensim.models.Word2Vec(**self.gensim_options(corpus, dim, seed))
        set_vocabulary(model, corpus, size)
        if start is not None:
            known = start.rows(words) >= 0
            model.wv.vectors[known] = start.lookup(words)[known]
        self._fit(model, corpus, [model.wv.vectors_lockf])
        matrix = choose_side(self.vectors, model.wv.vectors, model.syn1neg)
        return keep_earlier_words(WordVectors(words, matrix, corpus.counts[:size]), start)

    def gensim_options(self, corpus: TokenCorpus, dim: int, seed: int | None) -> dict[str, Any]:
        # Words are thinned from about a thousand occurrences on, whatever the corpus's size.
        subsample = float(np.clip(800 / corpus.token_count, 1e-5, 1e-3))
        return {
            "vector_size": dim,
            "sg": self.architecture == "skipgram",
            "window": self.window,
            "negative": self.negative,
            "sample": subsample if self.subsample is None else self.subsample,
            "alpha": self.learning_rate,
            "epochs": self.epoch_count(corpus.token_count, plenty=2.5e6, least=5),
            "min_count": 1,
            "sorted_vocab": False,
            "seed": int(np.random.default_rng(seed).integers(2**31 - 1)),
            "workers": core_count() if seed is None else 1,  # Only one worker is reproducible.
        }

    def _starting_vectors(self, dim: int) -> WordVectors | None:
        if (path := self.start_from) is None:
            return None
        start = WordVectors.load(path)
        if start.dim != dim:
            raise InputError(
                "{path} has {dim} dimensions: set {option.dim} to that.", path=path, dim=start.dim
            )
        return start

    def _fit(self, model: Any, corpus: TokenCorpus, input_rates: list[np.ndarray]) -> None:
        """`input_rates` are gensim's factors on the steps of the input vectors."""
        size, epochs, continued = len(model.wv), model.epochs, self.start_from is not None
        tokens = int(corpus.counts[:size].sum())
        with self.progress((epochs + continued) * tokens) as advance:
            sentences = _Epochs(corpus, size, np.random.default_rng(model.seed), advance)
            # Vector files hold no output layer, so one is first fitted to the frozen vectors.
            for rate, passes in [(0, 1)] * continued + [(1, epochs)]:
                for rates in input_rates:
                    rates[:] = rate
                model.train(sentences, total_words=tokens, epochs=passes)
        check_finite(model.wv.vectors)


def set_vocabulary(model: Any, corpus: TokenCorpus, size: int) -> None:
    """Hand gensim the counts that the corpus already has, saving it a pass."""
    counts = zip(corpus.words[:size], corpus.counts[:size].tolist(), strict=True)
    model.build_vocab_from_freq(dict(counts))


@dataclass
class _Epochs:
    """The corpus as gensim reads it, in a new order on each pass."""

    corpus: TokenCorpus
    size: int
    rng: np.random.Generator
    advance: Callable[[float], None]

    def __iter__(self) -> Iterator[list[str]]:
        for sentence in self.corpus.sentences(self.size, self.rng):
            for start in range(0, len(sentence), _LONGEST_SENTENCE):
                yield sentence[start : start + _LONGEST_SENTENCE]
            self.advance(len(sentence))


def keep_earlier_words(trained: WordVectors, earlier: WordVectors | None) -> WordVectors:
    """The trained table, then the earlier words and n-grams that it lacks. Counts add up."""
    if earlier is None:
        return trained
    absent = np.flatnonzero(trained.rows(earlier.words) < 0)
    words = trained.words + [earlier.words[row] for row in absent]
    counts = np.zeros(len(words), np.int64)
    for table in (trained, earlier):
        if table.counts is not None:
            rows = table.rows(words)
            counts += np.where(rows >= 0, table.counts[rows], 0)
    subwords = trained.subwords
    if subwords is not None and earlier.subwords is not None:
        subwords = _keep_earlier_ngrams(subwords, earlier.subwords)
    matrix = np.vstack([trained.matrix, earlier.matrix[absent]])
    return WordVectors(words, matrix, counts, subwords=subwords)


def _keep_earlier_ngrams(trained: Subwords, earlier: Subwords) -> Subwords:
    known = set(trained.ngrams)
    absent = [at for at, ngram in enumerate(earlier.ngrams) if ngram not in known]
    kept, rows = np.unique(earlier.rows[absent], return_inverse=True)
    ngrams = trained.ngrams + [earlier.ngrams[at] for at in absent]
    rows = np.append(trained.rows, len(trained.matrix) + rows).astype(np.int32)
    matrix = np.vstack([trained.matrix, earlier.matrix[kept].astype(trained.matrix.dtype)])
    return Subwords(trained.rule, ngrams, rows, matrix)
