"""The choices that make a model. One left at None takes what suits the others and the data."""

import os
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from korean_cbow.embeddings.builders import (
    BUILDERS,
    DEFAULT_BUILDER,
    DEFAULT_DIM,
    check_params,
    check_sizes,
)
from korean_cbow.embeddings.sources import Source
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError, check_name
from korean_cbow.sentences.texts import as_texts, is_missing
from korean_cbow.sentences.weights import WEIGHTINGS
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.text.tokenizers import get_tokenizer
from korean_cbow.training.supervised_settings import SupervisedSettings

SUPERVISED = "supervised"
EMBEDDINGS = (SUPERVISED, *BUILDERS)
PRESETS = ("fast", "accurate")
REFERENCES = ("prototypes", "sentences")
_MOST_NEIGHBORS = 1_000
_FILE_NAME = re.compile(r"[!-~]+|.*\.(txt|gz|csv|tsv|jsonl?|xlsx|parquet)", re.IGNORECASE)

VectorSource = str | os.PathLike[str] | WordVectors


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """See `CBoWClassifier` for what each choice means."""

    preset: str | None = None
    tokenizer: Any = None
    embedding: VectorSource | None = None
    embedding_params: Mapping[str, Any] | None = None
    weighting: str | None = None
    sif_a: float | None = None
    remove_component: bool = False
    references: str | None = None
    n_neighbors: int | None = None
    dim: int | None = None
    corpus: Any = None
    vectors: VectorSource | None = None
    trust_pickle: bool = False
    class_weight: str | Mapping[Any, float] | None = None
    keep_sentences: bool = False
    random_state: int | None = None

    @property
    def is_supervised(self) -> bool:
        return self.embedding in (None, SUPERVISED)

    @property
    def word_source(self) -> VectorSource | None:
        """The builder, file or table that gives word vectors, if the recipe uses any."""
        return self.vectors if self.is_supervised else self.embedding

    def completed(self) -> "Recipe":
        """Check every choice, and fill in those that do not depend on the data."""
        supervised, corpus = self.is_supervised, _corpus_sources(self.corpus)
        votes = self.n_neighbors is not None or not supervised
        weighting = "label" if supervised and self.sif_a is None else "sif"
        needs_vectors = supervised and corpus and self.vectors is None
        recipe = replace(
            self,
            tokenizer=None if self.tokenizer is None else get_tokenizer(self.tokenizer),
            embedding=SUPERVISED if supervised else self.embedding,
            embedding_params=dict(self.embedding_params or {}),
            weighting=self.weighting or weighting,
            references=self.references or ("sentences" if votes else "prototypes"),
            corpus=corpus,
            vectors=DEFAULT_BUILDER if needs_vectors else self.vectors,
        )
        recipe._check_values()
        recipe._check_for_idle_choices()
        return recipe

    def described(self) -> dict[str, Any]:
        """JSON values, for a model file. It names no folder and holds no corpus text."""
        names = [
            field.name for field in fields(self) if field.name not in ("corpus", "trust_pickle")
        ]
        values = {name: _plain(getattr(self, name)) for name in names}
        if isinstance(self.class_weight, Mapping):  # JSON would turn the labels into strings.
            values["class_weight"] = _plain(list(self.class_weight.items()))
        for name in ("embedding", "vectors"):
            values[name] = values[name] and Path(values[name]).name
        return values

    def _check_values(self) -> None:
        check_name("weighting", self.weighting, WEIGHTINGS)
        check_name("kind of references", self.references, REFERENCES)
        check_name("preset", self.preset or PRESETS[0], PRESETS)
        check_sizes(DEFAULT_DIM if self.dim is None else self.dim, self.random_state)
        source = self.word_source
        is_file = isinstance(source, str | os.PathLike) and Path(source).is_file()
        if not (source is None or isinstance(source, WordVectors) or is_file):
            check_name(
                "embedding or vector file", source, BUILDERS if self.is_supervised else EMBEDDINGS
            )
        if self.is_supervised:
            SupervisedSettings.parse(self.embedding_params)
        if is_builder(source):
            check_params(str(source), None if self.is_supervised else self.embedding_params)
        if self.sif_a is not None and not (isinstance(self.sif_a, Real) and 0 < self.sif_a < 1e9):
            raise InputError(f"sif_a must be a number above 0, such as 0.001, not {self.sif_a!r}.")
        k = self.n_neighbors
        if k is not None and not (isinstance(k, Integral) and 1 <= k <= _MOST_NEIGHBORS):
            raise InputError(f"n_neighbors must be from 1 to {_MOST_NEIGHBORS:,}, not {k!r}.")

    def _check_for_idle_choices(self) -> None:
        """A choice that would change nothing is a mistake, so it is refused."""
        ready_made = not (self.is_supervised or is_builder(self.embedding))
        idle = {
            "preset needs the supervised embedding": self.preset and not self.is_supervised,
            "vectors are added to the supervised embedding only; name them as the embedding": (
                self.vectors is not None and not self.is_supervised
            ),
            "embedding_params do not apply to ready-made vectors": (
                self.embedding_params and ready_made
            ),
            "remove_component applies to word vectors, and this recipe has none": (
                self.remove_component and self.word_source is None
            ),
            "n_neighbors needs references='sentences'": (
                self.n_neighbors and self.references != "sentences"
            ),
        }
        for message, is_idle in idle.items():
            if is_idle:
                raise InputError(f"{message}.")
        # These two only warn, since a grid search holds them while it varies the rest.
        if (
            self.sif_a
            and self.weighting != "sif"
            and not (self.weighting == "label" and self.vectors)
        ):
            warnings.warn(f"sif_a has no effect on {self.weighting} weighting.", stacklevel=1)
        if self.dim and not is_builder(self.word_source):
            warnings.warn("dim has no effect: this recipe trains no word vectors.", stacklevel=1)


def is_builder(source: object) -> bool:
    return isinstance(source, str) and source in BUILDERS


def _corpus_sources(corpus: Any) -> tuple[Source, ...]:
    """A file, a list of files, a list of texts, or a list that mixes files and lists of texts."""
    if corpus is None:
        return ()
    if isinstance(corpus, str | os.PathLike):
        corpus = [Path(corpus)]
    if isinstance(corpus, Iterator):
        raise InputError("The corpus is read more than once, so give a list and not an iterator.")
    if not isinstance(corpus, list | tuple) or _are_texts(corpus):
        corpus = [corpus]
    for item in corpus:
        if isinstance(item, str | os.PathLike) and str(item) != "-" and not Path(item).exists():
            raise InputError(f"There is no corpus file at {item}.")
    return tuple(each if isinstance(each, str | os.PathLike) else as_texts(each) for each in corpus)


def _are_texts(items: Sequence[Any]) -> bool:
    """Unless half of the first few could name a file or are lists of texts themselves."""

    def is_source(item: Any) -> bool:
        if not isinstance(item, str):
            return not is_missing(item)
        return bool(_FILE_NAME.fullmatch(item)) or os.path.isfile(item)  # noqa: PTH113

    return 2 * sum(map(is_source, items[:20])) < len(items[:20])


def _plain(value: Any) -> Any:
    if isinstance(value, Tokenizer):
        return value.name
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return Path(value).name
    value = value.item() if hasattr(value, "item") else value
    return value if isinstance(value, str | int | float | None) else type(value).__name__
