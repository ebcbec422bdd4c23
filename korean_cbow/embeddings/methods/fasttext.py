"""FastText (Bojanowski et al., 2017), trained by gensim on n-grams that we number ourselves."""

from collections import Counter
from itertools import chain
from typing import Self

import numpy as np
from pydantic import PositiveInt, model_validator

from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import choose_side
from korean_cbow.embeddings.methods.word2vec import Word2Vec
from korean_cbow.embeddings.subwords import NgramRule, Subwords
from korean_cbow.embeddings.table import WordVectors


class FastText(Word2Vec):
    jamo: bool = False
    min_n: PositiveInt | None = None
    max_n: PositiveInt | None = None
    max_ngrams: PositiveInt = 100_000

    @property
    def rule(self) -> NgramRule:
        least, most = (3, 6) if self.jamo else (1, 3)
        return NgramRule(self.min_n or least, self.max_n or most, self.jamo)

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if self.rule.min_n > self.rule.max_n:
            raise ValueError(f"min_n ({self.rule.min_n}) is above max_n ({self.rule.max_n})")
        return self

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        import gensim

        words, rule = corpus.words[:size], self.rule
        cut = [rule.ngrams(word) for word in words]
        ngrams = [ngram for ngram, _ in Counter(chain(*cut)).most_common(self.max_ngrams)]
        row_of = {ngram: row for row, ngram in enumerate(ngrams)}
        buckets = [np.array([row_of[n] for n in own if n in row_of], np.uint32) for own in cut]

        options = self.gensim_options(corpus, dim, seed)
        model = gensim.models.FastText(bucket=max(len(ngrams), 1), **options)
        # A bucket for each n-gram instead of a hash: no collisions, no idle rows, and jamo.
        model.wv.recalc_char_ngram_buckets = lambda: setattr(model.wv, "buckets_word", buckets)
        self._fit(model, corpus, size)

        pieces = model.wv.vectors_ngrams
        pieces = choose_side(self.vectors, pieces, np.zeros_like(pieces)).astype(np.float16)
        subwords = Subwords(rule, ngrams, np.arange(len(ngrams), dtype=np.int32), pieces)
        matrix = choose_side(self.vectors, model.wv.vectors, model.syn1neg)
        return WordVectors(words, matrix, subwords=subwords)
