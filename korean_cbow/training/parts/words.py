"""Fitting a sum of word vectors: their table, their weights and their common component."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from korean_cbow.embeddings.builders import build_vectors
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import epochs_for
from korean_cbow.embeddings.sources import Source
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError, warn
from korean_cbow.messages import Message
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.parts.word_sum import TokenBags, WordSum, common_component
from korean_cbow.sentences.weights import label_weights, sif_weights
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.parts.base import FittedPart, Fitter
from korean_cbow.training.parts.ngram_counts import count_by_label
from korean_cbow.training.splits import Split, held_rows
from korean_cbow.training.targets import Targets

_POOR_COVERAGE = 0.7  # A judgement: below it, the vectors likely come from another tokenizer.
_COVERAGE_TEXTS = 10_000  # A sample this large gives the share to a point.


@dataclass(frozen=True)
class WordFitter(Fitter):
    tokenizer: Tokenizer
    source: str | WordVectors  # A builder's name, or ready-made vectors.
    params: Mapping[str, Any] | None  # The builder's; None for those that suit n-grams beside it.
    dim: int
    corpus: tuple[Source, ...]
    weighting: str
    sif_a: tuple[float | None, ...]  # The values to try.
    remove_component: bool
    seed: int | None

    @property
    def reads_corpus(self) -> bool:
        return bool(self.corpus)

    def fit(
        self, cache: FitCache, targets: Targets | None, splits: list[Split]
    ) -> Iterator[FittedPart]:
        tokens, is_built = cache.tokens(self.tokenizer), isinstance(self.source, str)
        # SIF counts ready-made vectors' words in the corpus, or else in the training texts.
        tabbed = (tokens.tabbed or ()) if is_built or not self.corpus else ()
        read = partial(TokenCorpus.build, self.tokenizer, tabbed, self.corpus, masked=True)
        corpus = TokenCorpus(())
        if is_built or self.weighting == "sif":
            corpus = cache.once("corpus", (self.tokenizer, self.corpus, bool(tabbed)), read)
        key = (self.tokenizer, self.corpus, self.source, self.params, self.dim, self.seed)
        vectors = cache.once("vectors", key, lambda: self._vectors(corpus))
        chunks = tokens.chunks(2 * WordSum.chunk_characters)
        bags = cache.once("bags", key, lambda: [TokenBags.of(tokens[c], vectors) for c in chunks])
        coverage = self._coverage(vectors, tokens.tabbed or [], is_built)

        def fitted(a: float | None, rows: np.ndarray) -> WordSum:
            weights = np.ones(len(vectors), np.float32)
            if a is not None:
                found, counts = vectors.rows(corpus.words), np.zeros(len(vectors))
                counts[found[found >= 0]] = corpus.counts[found >= 0]
                weights = sif_weights(counts, a, corpus.token_count)
            elif self.weighting == "label" and targets is not None:
                known = Bags.joined([chunk.known for chunk in bags])
                by_label, frequency = count_by_label(known, len(vectors), targets, rows)
                weights = label_weights(by_label, np.minimum(frequency, len(rows)), len(rows))
            words = WordSum(vectors, weights)
            if self.remove_component:
                words.component = common_component(encoded(words))
            return words

        def encoded(words: WordSum) -> np.ndarray:
            return np.vstack([words.encode_bags(chunk) for chunk in bags])

        for a in self.sif_a:
            words = fitted(a, np.arange(len(tokens)))
            if self.weighting == "label" and splits:  # Weights that knew a label would flatter it.
                held_out = np.vstack([encoded(fitted(a, rest))[held] for rest, held in splits])
            elif splits:
                held_out = encoded(words)[held_rows(splits)]
            else:
                held_out = np.zeros((0, words.dim), np.float32)
            learned = {"coverage": coverage} | ({} if a is None else {"sif_a": a})
            yield FittedPart(words, held_out, partial(encoded, words), learned)

    def _vectors(self, corpus: TokenCorpus) -> WordVectors:
        if isinstance(self.source, WordVectors):
            return self.source
        params = self.params
        if params is None and self.source == "word2vec":
            # Common words such as 안 and 최고 decide labels, so they are thinned less. Chosen on a
            # split of NSMC's training file.
            epochs = epochs_for(corpus.token_count, 2.5e6, 3)
            params = {"subsample": 1e-3, "learning_rate": 0.05, "epochs": epochs}
        return build_vectors(
            self.source, corpus, dim=self.dim, random_state=self.seed, params=params
        )

    def _coverage(self, vectors: WordVectors, lines: Sequence[str], is_built: bool) -> float:
        """The share of the training texts' tokens that get a vector."""
        sample = lines[:: max(1, len(lines) // _COVERAGE_TEXTS)]
        share = vectors.coverage(token for line in sample if line for token in line.split("\t"))
        if share < _POOR_COVERAGE and not is_built:
            message = Message(
                "The vectors cover {share:.0%} of the tokens from {tokenizer}. "
                "Choose the tokenizer that they were made with.",
                share=share,
                tokenizer=self.tokenizer.name,
            )
            if not share:
                raise InputError(message)
            warn(message)
        return share
