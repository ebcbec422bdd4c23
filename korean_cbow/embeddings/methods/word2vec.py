"""Word2Vec (Mikolov et al., 2013), trained by gensim."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import Field, FilePath, PositiveFloat, PositiveInt

from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import Builder, Side, Window, choose_side, epochs_for
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.parallel import core_count
from korean_cbow.progress import progress

_LONGEST_SENTENCE = 10_000  # gensim silently ignores tokens past this.


class Word2Vec(Builder):
    architecture: Literal["skipgram", "cbow"] = "skipgram"
    window: Window = 5
    negative: PositiveInt = Field(5, le=1_000)
    subsample: float = Field(1e-3, ge=0, lt=1)
    learning_rate: PositiveFloat = 0.05
    epochs: PositiveInt | None = None
    vectors: Side = "input"
    start_from: FilePath | None = None

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        import gensim

        model = gensim.models.Word2Vec(**self.gensim_options(corpus, dim, seed))
        self._fit(model, corpus, size)
        matrix = choose_side(self.vectors, model.wv.vectors, model.syn1neg)
        return WordVectors(corpus.words[:size], matrix)

    def gensim_options(self, corpus: TokenCorpus, dim: int, seed: int | None) -> dict[str, Any]:
        return {
            "vector_size": dim,
            "sg": self.architecture == "skipgram",
            "window": self.window,
            "negative": self.negative,
            "sample": self.subsample,
            "alpha": self.learning_rate,
            "epochs": self.epochs or epochs_for(corpus.token_count, 15e6, 5, 50),
            "min_count": 1,
            "sorted_vocab": False,
            "seed": int(np.random.default_rng(seed).integers(2**31 - 1)),
            "workers": core_count() if seed is None else 1,  # Only one worker is reproducible.
        }

    def _fit(self, model: Any, corpus: TokenCorpus, size: int) -> None:
        counts = corpus.counts[:size].tolist()
        model.build_vocab_from_freq(dict(zip(corpus.words, counts, strict=False)))
        with progress(f"Training {type(self).__name__}", model.epochs * sum(counts)) as advance:
            sentences = _Epochs(corpus, size, np.random.default_rng(model.seed), advance)
            model.train(sentences, total_words=sum(counts), epochs=model.epochs)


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
