"""Word2Vec (Mikolov et al., 2013), trained by gensim."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, FilePath, PositiveInt, model_validator

from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import (
    Builder,
    Fraction,
    LearningRate,
    Side,
    Window,
    choose_side,
    epochs_for,
)
from korean_cbow.embeddings.methods.continued import keep_earlier_words
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError
from korean_cbow.parallel import core_count
from korean_cbow.progress import progress

_LONGEST_SENTENCE = 10_000  # gensim silently ignores tokens past this.


class Word2Vec(Builder):
    needs_gensim: ClassVar[bool] = True

    whiten: Fraction = 0
    architecture: Literal["skipgram", "cbow"] = "skipgram"
    window: Window = 10
    negative: PositiveInt = Field(5, le=1_000)
    subsample: float | None = Field(None, ge=0, lt=1)
    learning_rate: LearningRate = 0.03  # Higher rates lengthen rare words, which SIF then inflates.
    epochs: PositiveInt | None = None
    vectors: Side = "input"
    start_from: FilePath | None = None

    @model_validator(mode="after")
    def _check_start(self) -> Self:
        if self.start_from is not None and self.vectors != "input":
            raise ValueError("start_from continues the input vectors, so it needs vectors=input")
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
        # Words are thinned from about a thousand sightings on, whatever the corpus's size.
        subsample = float(np.clip(800 / corpus.token_count, 1e-5, 1e-3))
        return {
            "vector_size": dim,
            "sg": self.architecture == "skipgram",
            "window": self.window,
            "negative": self.negative,
            "sample": subsample if self.subsample is None else self.subsample,
            "alpha": self.learning_rate,
            "epochs": self.epochs or epochs_for(corpus.token_count, 2.5e6, 5),
            "min_count": 1,
            "sorted_vocab": False,
            "seed": int(np.random.default_rng(seed).integers(2**31 - 1)),
            "workers": core_count() if seed is None else 1,  # Only one worker is reproducible.
        }

    def _starting_vectors(self, dim: int) -> WordVectors | None:
        if self.start_from is None:
            return None
        start = WordVectors.load(self.start_from)
        if start.dim != dim:
            raise InputError(f"{self.start_from} has {start.dim} dimensions: set dim to that.")
        return start

    def _fit(self, model: Any, corpus: TokenCorpus, input_rates: list[np.ndarray]) -> None:
        """`input_rates` are gensim's factors on the steps of the input vectors."""
        size, epochs, continued = len(model.wv), model.epochs, self.start_from is not None
        tokens = int(corpus.counts[:size].sum())
        with progress(f"Training {type(self).__name__}", (epochs + continued) * tokens) as advance:
            sentences = _Epochs(corpus, size, np.random.default_rng(model.seed), advance)
            # Vector files hold no output layer, so one is first fitted to the frozen vectors.
            for rate, passes in [(0, 1)] * continued + [(1, epochs)]:
                for rates in input_rates:
                    rates[:] = rate
                model.train(sentences, total_words=tokens, epochs=passes)
        if not np.isfinite(model.wv.vectors).all():
            raise InputError("Training diverged. Lower the learning_rate parameter.")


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
