"""FastText (Bojanowski et al., 2017), trained by gensim on n-grams that we number ourselves."""

from collections import Counter
from dataclasses import asdict
from itertools import chain
from typing import Any, Self

import numpy as np
from pydantic import PositiveInt, model_validator

from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import Fraction, LearningRate, choose_side
from korean_cbow.embeddings.methods.word2vec import Word2Vec, keep_earlier_words, set_vocabulary
from korean_cbow.embeddings.subwords import NgramRule, Subwords
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError


class FastText(Word2Vec):
    whiten: Fraction = 0.5
    learning_rate: LearningRate = 0.05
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
            raise InputError("min_n ({min_n}) is above max_n ({max_n}).", **asdict(self.rule))
        return self

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        import gensim

        start, words = self._starting_vectors(dim), corpus.words[:size]
        rule = self._rule_for(start)
        cut = [rule.ngrams(word) for word in words]
        ngrams = [ngram for ngram, _ in Counter(chain(*cut)).most_common(self.max_ngrams)]
        row_of = {ngram: row for row, ngram in enumerate(ngrams)}
        buckets = [np.array([row_of[n] for n in own if n in row_of], np.uint32) for own in cut]

        options = self.gensim_options(corpus, dim, seed)
        model = gensim.models.FastText(bucket=max(len(ngrams), 1), **options)
        keyed = model.wv
        # A bucket for each n-gram instead of a hash: no collisions, no idle rows, and jamo.
        keyed.recalc_char_ngram_buckets = lambda: setattr(keyed, "buckets_word", buckets)
        set_vocabulary(model, corpus, size)
        if start is not None:
            _resume(keyed, row_of, start)
        self._fit(model, corpus, [keyed.vectors_vocab_lockf, keyed.vectors_ngrams_lockf])

        pieces = keyed.vectors_ngrams[: len(ngrams)]  # N-grams have no output vectors.
        pieces = choose_side(self.vectors, pieces, np.zeros_like(pieces)).astype(np.float16)
        subwords = Subwords(rule, ngrams, np.arange(len(ngrams), dtype=np.int32), pieces)
        matrix = choose_side(self.vectors, keyed.vectors, model.syn1neg)
        vectors = WordVectors(words, matrix, corpus.counts[:size], subwords=subwords)
        return keep_earlier_words(vectors, start)

    def _rule_for(self, start: WordVectors | None) -> NgramRule:
        """Continued training cuts words as the earlier training did."""
        if start is None or start.subwords is None:
            return self.rule
        rule = start.subwords.rule
        for name, earlier in asdict(rule).items():
            if name in self.model_fields_set and getattr(self, name) not in (None, earlier):
                raise InputError(
                    "{path} was trained with {setting}; keep that.",
                    path=self.start_from,
                    setting=f"{name}={earlier}",
                )
        return rule


def _resume(keyed: Any, row_of: dict[str, int], start: WordVectors) -> None:
    """Set gensim's n-gram and word rows so that each known word has its earlier vector."""
    if start.subwords is not None:
        for ngram, row in zip(start.subwords.ngrams, start.subwords.rows, strict=True):
            if ngram in row_of:
                keyed.vectors_ngrams[row_of[ngram]] = start.subwords.matrix[row]
    for row, earlier in enumerate(start.rows(keyed.index_to_key)):
        if earlier >= 0:
            ngrams = keyed.vectors_ngrams[keyed.buckets_word[row]]
            keyed.vectors_vocab[row] = (len(ngrams) + 1) * start.matrix[earlier] - ngrams.sum(0)
