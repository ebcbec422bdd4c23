"""What recipes on the same texts share: tokens, token counts and word vectors."""

import warnings
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from korean_cbow.embeddings.builders import DEFAULT_DIM, build_vectors
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import epochs_for
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.sentences.word_sum import TokenBags
from korean_cbow.text.copies import near_copy_groups
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.training.recipe import Recipe, is_builder

_POOR_COVERAGE = 0.7

Made = TypeVar("Made")


class Materials:
    """Makes each once, and holds the latest word vectors."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._tokens: dict[Tokenizer, Tokenized] = {}
        self._latest: dict[str, tuple[Any, Any]] = {}

    @cached_property
    def groups(self) -> np.ndarray:
        return near_copy_groups(self.texts)

    def tokens(self, tokenizer: Tokenizer, needs_tokens: bool = True) -> Tokenized:
        made = self._tokens.get(tokenizer)
        if made is None or (needs_tokens and made.tabbed is None):
            made = self._tokens[tokenizer] = Tokenized.of(self.texts, tokenizer, needs_tokens)
        return made

    def ready_made(self, recipe: Recipe) -> WordVectors | None:
        """The recipe's word vectors, if they need no training."""
        source = recipe.word_source
        if source is None or is_builder(source):
            return None
        if isinstance(source, WordVectors):
            return source
        return self._once("file", source, lambda: WordVectors.load(source, recipe.trust_pickle))

    def vectors(self, recipe: Recipe) -> tuple[WordVectors, list[TokenBags]]:
        """The recipe's word vectors, and the texts' rows in them, a chunk at a time."""
        params = {} if recipe.is_supervised else recipe.embedding_params
        key = (recipe.tokenizer, recipe.corpus, recipe.word_source, params, recipe.dim)

        def make() -> tuple[WordVectors, list[TokenBags]]:
            vectors, tokens = self._make_vectors(recipe, params), self.tokens(recipe.tokenizer)
            bags = [TokenBags.of(tokens[chunk], vectors) for chunk in tokens.chunks(200_000)]
            return vectors, bags

        return self._once("vectors", (*key, recipe.is_supervised, recipe.random_state), make)

    def word_counts(self, recipe: Recipe) -> tuple[np.ndarray, int]:
        """How often each word with a vector occurs in the corpus, and the corpus's length.

        Ready-made vectors are counted in the recipe's corpus, or else in the training texts.
        """
        vectors = self.vectors(recipe)[0]
        corpus = self.corpus(recipe, is_builder(recipe.word_source) or not recipe.corpus)
        rows, counts = vectors.rows(corpus.words), np.zeros(len(vectors))
        counts[rows[rows >= 0]] = corpus.counts[rows >= 0]
        return counts, corpus.token_count

    def coverage(self, recipe: Recipe, vectors: WordVectors) -> float:
        """The share of the training texts' tokens that get a vector."""
        lines = self.tokens(recipe.tokenizer).tabbed or []
        sample = lines[:: max(1, len(lines) // 10_000)]
        return vectors.coverage(token for line in sample if line for token in line.split("\t"))

    def _make_vectors(self, recipe: Recipe, params: Any) -> WordVectors:
        if (ready_made := self.ready_made(recipe)) is None:
            corpus = self.corpus(recipe, with_texts=True)
            if recipe.vectors == "word2vec":
                # Common words such as 안 and 최고 decide labels, so they are thinned less.
                epochs = epochs_for(corpus.token_count, 2.5e6, 3)
                params = {"subsample": 1e-3, "learning_rate": 0.05, "epochs": epochs}
            return build_vectors(
                str(recipe.word_source),
                corpus,
                dim=recipe.dim or DEFAULT_DIM,
                random_state=recipe.random_state,
                params=params,
            )
        if (coverage := self.coverage(recipe, ready_made)) < _POOR_COVERAGE:
            message = (
                f"The vectors cover {coverage:.0%} of the tokens from {recipe.tokenizer.name}. "
                "Choose the tokenizer that they were made with."
            )
            if not coverage:
                raise InputError(message)
            warnings.warn(message, stacklevel=2)
        return ready_made

    def corpus(self, recipe: Recipe, with_texts: bool) -> TokenCorpus:
        """The recipe's corpus, with or without the training texts."""
        tabbed = (self.tokens(recipe.tokenizer).tabbed or ()) if with_texts else ()
        return self._once(
            "corpus",
            (recipe.tokenizer, recipe.corpus, with_texts),
            lambda: TokenCorpus.build(recipe.tokenizer, tabbed, recipe.corpus, masked=True),
        )

    def _once(self, kind: str, key: Any, make: Callable[[], Made]) -> Made:
        if kind not in self._latest or self._latest[kind][0] != key:
            self._latest.pop(kind, None)  # Free the old one first.
            self._latest[kind] = key, make()
        return self._latest[kind][1]
