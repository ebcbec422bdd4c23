"""The table of word vectors that every builder and vector file gives."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from importlib import import_module
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from korean_cbow.embeddings.subwords import NgramRule, Subwords
from korean_cbow.errors import InputError, warn
from korean_cbow.limits import MAX_DIMENSIONS
from korean_cbow.text.normalize import normalize
from korean_cbow.text.taggers.function import SplitFunction
from korean_cbow.text.tokenizer import SWITCHES, Tokenizer
from korean_cbow.text.tokenizers import DEFAULT_TOKENIZER, TOKENIZERS, get_tokenizer

Neighbours = list[tuple[str, float]]  # Words with their cosines, best first.

DEFAULT_TOP = 10
# Loaded by name: it reaches gensim, which predicting must not import.
_FILES = "korean_cbow.embeddings.formats.files"


class UnknownWordError(InputError, KeyError):
    """A word has no vector. It is a `KeyError` too, as in gensim."""


class WordVectors:
    """One vector for each word, and for FastText also a way to make vectors for unseen words.

    `matrix` is (words, dim), `counts` are the words' corpus frequencies, and `history` has one
    record for each epoch. `tokenizer_name` and `tokenizer_switches` say what split the corpus.
    """

    def __init__(
        self,
        words: Sequence[str],
        matrix: ArrayLike,
        counts: ArrayLike | None = None,
        *,
        subwords: Subwords | None = None,
        history: Sequence[dict[str, float]] = (),
        tokenizer_name: str | None = None,
        tokenizer_switches: Sequence[str] = (),
    ) -> None:
        self.words = list(words)
        self.matrix = np.ascontiguousarray(matrix, np.float32)
        self.counts = None if counts is None else np.asarray(counts, np.int64)
        self.subwords = subwords
        self.history = list(history)
        self.tokenizer_name, self.tokenizer_switches = tokenizer_name, tuple(tokenizer_switches)
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words) or not self.matrix.size:
            raise InputError(
                "Word vectors need one row of numbers for each word; got {words} words and a "
                "matrix of shape {shape}.",
                words=len(self.words),
                shape=self.matrix.shape,
            )
        if self.counts is not None and self.counts.shape != (len(self),):
            raise InputError(
                "Got {n} counts for {words} words.", n=self.counts.size, words=len(self)
            )
        if self.dim > MAX_DIMENSIONS:
            raise InputError(
                "Vectors of {dim:,} dimensions pass the limit, {n}.", dim=self.dim, n=MAX_DIMENSIONS
            )
        if not (finite := np.isfinite(self.matrix).all(axis=1)).all():
            raise InputError(
                "The vector of {word!r} holds NaN or infinity.", word=self.words[finite.argmin()]
            )

    @property
    def dim(self) -> int:
        return self.matrix.shape[1]

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's row; the first, if a file lists a word twice."""
        return dict(zip(reversed(self.words), reversed(range(len(self))), strict=True))

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def __getitem__(self, words: str | Iterable[str]) -> np.ndarray:
        """A word's vector, or a row for each of several words."""
        if isinstance(words, str) or not isinstance(words, Iterable):
            return self[[words]][0]
        tokens = list(map(self._spelling, words))
        vectors = self.lookup(tokens)
        for token, vector in zip(tokens, vectors, strict=True):
            if token not in self and not vector.any():
                raise self._unknown(token)
        return vectors

    def __repr__(self) -> str:
        return f"<WordVectors: {len(self):,} words, {self.dim} dimensions>"

    def rows(self, tokens: Sequence[str]) -> np.ndarray:
        """Each token's row in `matrix`, or -1."""
        if isinstance(tokens, str):
            raise InputError("Expected a list of tokens, not one string: write [{t!r}].", t=tokens)
        return np.fromiter(map(self.index.get, tokens, repeat(-1)), np.int64, len(tokens))

    def lookup(self, tokens: Sequence[str]) -> np.ndarray:
        """One vector for each token: its own, else one from its subwords, else zeros."""
        rows = self.rows(tokens)
        vectors = self.matrix[rows]
        unseen = np.flatnonzero(rows < 0)
        if self.subwords is None or not len(unseen):
            vectors[unseen] = 0
        else:
            vectors[unseen] = self.subwords.compose([tokens[at] for at in unseen.tolist()])
        return vectors

    def coverage(self, tokens: Iterable[str]) -> float:
        """The share of these tokens, repeats included, that get a vector."""
        counts = Counter(tokens)
        covered = self.lookup(list(counts)).any(axis=1)
        return float(covered @ np.array(list(counts.values()))) / max(counts.total(), 1)

    def similarity(self, a: str, b: str) -> float:
        """The cosine of two words' vectors."""
        first, second = _unit_rows(self[a, b])
        return float(first @ second)

    def most_similar(self, word: str, top: int = DEFAULT_TOP) -> Neighbours:
        """The words nearest to this one, with their cosines."""
        return self._nearest_words([word], [1], top)

    def analogy(self, a: str, b: str, c: str, top: int = DEFAULT_TOP) -> Neighbours:
        """`a` is to `b` as `c` is to what? The words nearest to b - a + c, less those three."""
        return self._nearest_words([a, b, c], [-1, 1, 1], top)

    def find(self, word: str) -> tuple[list[str], np.ndarray]:
        """The tokens that stand for a word as people write it, and their mean at length one.

        A word with no vector is split as the corpus was, less its endings, with a warning.
        """
        tokens = [word := self._spelling(word)]
        if not self.lookup(tokens).any():
            try:
                tokenizer = self.choose_tokenizer()
            except InputError as error:  # The vectors are of use without their tagger.
                raise self._unknown(word) from error
            tokens = tokenizer.roots(word)
            if not tokens or not self.lookup(tokens).any(axis=1).all():
                raise self._unknown(word)
            warn(
                "{word!r} has no vector, so it was split by {tokenizer} and looked up as {tokens}.",
                word=word,
                tokens=" + ".join(map(repr, tokens)),
                tokenizer=tokenizer.name,
            )
        units = _unit_rows(self.lookup(tokens))
        return tokens, _unit_rows(units.sum(axis=0)) if tokens[1:] else units[0]

    def choose_tokenizer(self, chosen: str | SplitFunction | Tokenizer | None = None) -> Tokenizer:
        """The one that split the corpus, unless another is chosen; the default if none is known."""
        if self.tokenizer_name in TOKENIZERS and chosen in (None, self.tokenizer_name):
            switches: dict[str, Any] = {it: it in self.tokenizer_switches for it in SWITCHES}
            return get_tokenizer(self.tokenizer_name, **switches)
        return get_tokenizer(DEFAULT_TOKENIZER if chosen is None else chosen)

    def _nearest_words(self, words: list[str], signs: list[int], top: int) -> Neighbours:
        if top < 1:
            raise InputError("{option.top} must be at least 1, not {top}.", top=top)
        tokens, vectors = zip(*map(self.find, words), strict=True)
        asked = list(chain(*tokens))
        query = _unit_rows(np.array([signs], np.float32) @ np.array(vectors))[0]
        cosines = _unit_rows(self.matrix) @ query
        best = np.argsort(-cosines, kind="stable")[: top + len(asked)]
        found = [(self.words[row], float(cosines[row])) for row in best]
        return [pair for pair in found if pair[0] not in asked][:top]

    def _spelling(self, word: object) -> str:
        if not isinstance(word, str):
            raise self._unknown(word)
        return word if word in self else normalize(word)

    def _unknown(self, word: object) -> UnknownWordError:
        return UnknownWordError(
            "{word!r} has no vector. Give a single token as the tokenizer writes it, such as "
            "{examples}.",
            word=word,
            examples=", ".join(map(repr, self.words[:3])),
        )

    @staticmethod
    def load(path: str | os.PathLike[str], trust_pickle: bool = False) -> "WordVectors":
        """Read a vector file of any supported format; a gensim pickle only if it is trusted."""
        return import_module(_FILES).load_vectors(path, trust_pickle)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write atomically, in the named format or the one that the file's ending implies."""
        import_module(_FILES).save_vectors(self, path, format)

    def to_arrays(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """The whole table as arrays and JSON values, for `from_arrays`."""
        arrays = {"words": _pack_strings(self.words), "matrix": self.matrix}
        meta: dict[str, Any] = {"history": self.history, "tokenizer": self.tokenizer_name}
        if self.tokenizer_switches:
            meta["tokenizer_switches"] = list(self.tokenizer_switches)
        if self.counts is not None:
            arrays["counts"] = self.counts
        if self.subwords is not None:
            arrays["ngrams"] = _pack_strings(self.subwords.ngrams)
            arrays["ngram_rows"] = self.subwords.rows
            arrays["ngram_matrix"] = self.subwords.matrix
            meta["ngram_rule"] = asdict(self.subwords.rule)
        return arrays, meta

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray], meta: Mapping[str, Any]) -> "WordVectors":
        subwords = None
        if "ngram_rule" in meta:
            rule, ngrams = NgramRule(**meta["ngram_rule"]), json.loads(bytes(arrays["ngrams"]))
            subwords = Subwords(rule, ngrams, arrays["ngram_rows"], arrays["ngram_matrix"])
        words, counts = json.loads(bytes(arrays["words"])), arrays.get("counts")
        records = {"history": meta["history"], "tokenizer_name": meta["tokenizer"]}
        records["tokenizer_switches"] = meta.get("tokenizer_switches", ())
        return WordVectors(words, arrays["matrix"], counts, subwords=subwords, **records)


def _unit_rows(vectors: np.ndarray) -> np.ndarray:
    from korean_cbow.search.exact import unit_rows  # Brings numba, which lookups do not need.

    return unit_rows(vectors)


def _pack_strings(strings: Sequence[str]) -> np.ndarray:
    """JSON as bytes, since array files hold only numbers."""
    packed = json.dumps(list(strings), ensure_ascii=False, separators=(",", ":"))
    return np.frombuffer(packed.encode(), np.uint8)
