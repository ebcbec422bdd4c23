"""The choices that make a model. One left at None takes what suits the others and the data."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from korean_cbow.embeddings.builders import (
    BUILDERS,
    DEFAULT_BUILDER,
    DEFAULT_DIM,
    check_params,
    check_sizes,
    parse_params,
)
from korean_cbow.embeddings.sources import Source
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError, check_name, warn
from korean_cbow.limits import MAX_NEIGHBORS
from korean_cbow.sentences.parts import fixed_parts
from korean_cbow.sentences.texts import as_texts, is_missing
from korean_cbow.sentences.weights import WEIGHTINGS
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.text.tokenizers import get_tokenizer
from korean_cbow.training.parts.ngram_settings import SupervisedSettings

SUPERVISED, PRETRAINED = "supervised", "pretrained"
EMBEDDINGS = (SUPERVISED, *BUILDERS)
PRESETS = ("fast", "standard", "accurate")
REFERENCES = ("prototypes", "sentences")
_FILE_NAME = re.compile(r"[!-~]+|.*\.(txt|gz|csv|tsv|jsonl?|xlsx|parquet)", re.IGNORECASE)

VectorSource = str | os.PathLike[str] | WordVectors


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """See `CBoWClassifier` for what each choice means."""

    preset: str | None = None
    tokenizer: Any = None
    embedding: VectorSource | None = None
    embedding_params: Mapping[str, Any] | None = None
    pretrained: bool | None = None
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
    def needs_labels(self) -> bool:
        return self.is_supervised or self.weighting == "label"

    @property
    def chosen_weighting(self) -> str:
        return self.weighting or ("label" if self.is_supervised and self.sif_a is None else "sif")

    @property
    def votes(self) -> bool:
        usual = self.n_neighbors is not None or not self.is_supervised
        return self.references == "sentences" if self.references else usual

    @property
    def source(self) -> VectorSource | None:
        """What gives the vectors that are not learned from the labels, if the recipe uses any."""
        if not self.is_supervised:
            return self.embedding
        return DEFAULT_BUILDER if self.vectors is None and self.corpus_sources else self.vectors

    @property
    def fixed_part(self) -> str | None:
        return next((name for name in fixed_parts() if name == self.source), None)

    @property
    def word_source(self) -> VectorSource | None:
        """The builder, file or table that gives word vectors."""
        return None if self.fixed_part else self.source

    @cached_property
    def corpus_sources(self) -> tuple[Source, ...]:
        return _corpus_sources(self.corpus)

    @cached_property
    def ngram_settings(self) -> SupervisedSettings:
        return parse_params(SUPERVISED, SupervisedSettings, self.embedding_params)

    def described(self, **chosen: Any) -> dict[str, Any]:
        """JSON values, for a model file. It names no folder and holds no corpus text."""
        given = {each.name: getattr(self, each.name) for each in fields(self)} | chosen
        values = {k: _plain(v) for k, v in given.items() if k not in ("corpus", "trust_pickle")}
        if isinstance(self.class_weight, Mapping):  # JSON would turn the labels into strings.
            values["class_weight"] = _plain(list(self.class_weight.items()))
        for name in ("embedding", "vectors"):
            values[name] = values[name] and Path(values[name]).name
        return values

    @classmethod
    def from_described(cls, values: Mapping[str, Any]) -> Self:
        weights = values["class_weight"]
        weights = dict(weights) if isinstance(weights, list) else weights
        return cls(**{**values, "class_weight": weights})

    def check(self) -> None:
        """Refuse what is wrong whatever the data, so that no long work starts on it."""
        if self.tokenizer is not None:
            get_tokenizer(self.tokenizer)
        check_name("weighting", self.chosen_weighting, WEIGHTINGS)
        check_name("kind of references", self.references or REFERENCES[0], REFERENCES)
        check_name("preset", self.preset or PRESETS[0], PRESETS)
        check_sizes(DEFAULT_DIM if self.dim is None else self.dim, self.random_state)
        source, a, k = self.word_source, self.sif_a, self.n_neighbors
        is_file = isinstance(source, str | os.PathLike) and Path(source).is_file()
        if not (source is None or isinstance(source, WordVectors) or is_file):
            valid = [*(BUILDERS if self.is_supervised else EMBEDDINGS), *fixed_parts()]
            check_name("embedding or vector file", source, valid)
        if is_builder(source):
            check_params(str(source), None if self.is_supervised else self.embedding_params)
        if a is not None and not (isinstance(a, Real) and 0 < a < 1e9):
            raise InputError("{option.sif_a} must be above 0, such as 0.001, not {a!r}.", a=a)
        if k is not None and not (isinstance(k, Integral) and 1 <= k <= MAX_NEIGHBORS):
            raise InputError(
                "{option.n_neighbors} must be from 1 to {most:,}, not {k!r}.",
                most=MAX_NEIGHBORS,
                k=k,
            )
        self._check_for_idle_choices()

    def _check_for_idle_choices(self) -> None:
        """A choice that would change nothing is a mistake, so it is refused."""
        if self.corpus_sources and self.word_source is None:
            raise InputError("{option.corpus} applies to word vectors, and this recipe has none.")
        if self.is_supervised:
            _ = self.ngram_settings
        elif self.preset:
            raise InputError("{option.preset} needs the supervised embedding.")
        elif self.vectors is not None:
            raise InputError("{option.vectors} adds to the supervised embedding only.")
        elif self.embedding_params and not is_builder(self.embedding):
            raise InputError("{option.embedding_params} does not apply to ready-made vectors.")
        if self.pretrained and not self.is_supervised and self.embedding != PRETRAINED:
            raise InputError("{option.pretrained} needs the supervised embedding.")
        if self.remove_component and self.word_source is None:
            raise InputError("{option.remove_component} needs word vectors, and there are none.")
        if self.n_neighbors and not self.votes:
            raise InputError("{option.n_neighbors} needs {option.references} set to sentences.")
        # These two only warn, since a grid search holds them while it varies the rest.
        weighting = self.chosen_weighting
        uses_a = weighting == "sif" or (weighting == "label" and self.is_supervised and self.source)
        if self.sif_a and not uses_a:
            warn("{option.sif_a} has no effect on {weighting} weighting.", weighting=weighting)
        if self.weighting and self.fixed_part and not self.is_supervised:
            warn("{option.weighting} has no effect: this embedding has weights of its own.")
        if self.dim and not is_builder(self.word_source):
            warn("{option.dim} has no effect: this recipe trains no word vectors.")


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
            raise InputError("There is no corpus file at {path}.", path=item)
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
