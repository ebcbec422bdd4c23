"""The model file. docs/files.md describes its layout."""

import os
from dataclasses import fields
from typing import Any

import numpy as np

from korean_cbow.array_file import Arrays, read_arrays, write_arrays
from korean_cbow.bundled import SENTIMENT_MODEL
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError
from korean_cbow.model.confidence import Confidence
from korean_cbow.model.model import Model
from korean_cbow.model.references import Prototypes, Vote
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.sentences.ngram_sum import NgramSum
from korean_cbow.sentences.pooling import VectorRows
from korean_cbow.sentences.word_sum import WordSum
from korean_cbow.text.ngrams import NgramSizes
from korean_cbow.text.taggers.function import SplitFunction
from korean_cbow.text.tokenizers import tokenizer_from_config

FORMAT_VERSION = 2
_QUANTISABLE = (
    "ngrams/counts",
    "ngrams/weights",
    "ngram_vectors/dense",
    "ngram_vectors/values",
    "word_vectors/matrix",
    "word_vectors/ngram_matrix",
)


def save_model(model: Model, path: str | os.PathLike[str], quantize: bool = False) -> None:
    """Write atomically. `quantize` stores the token vectors and weights in one byte a number."""
    if not all(isinstance(label, str | int | float) for label in model.labels):
        raise InputError("Only labels that are strings, numbers or booleans can be saved.")
    encoder = model.encoder
    meta: dict[str, Any] = {
        "tokenizer": encoder.tokenizer.config(),
        "recipe": model.recipe,
        "labels": model.labels,
        "phrases": model.phrases,
        "corrections": model.corrections,
        "kept_texts": model.kept_texts,
        "kept_labels": model.kept_labels,
    }
    arrays: Arrays = {"priors": model.priors}

    def add(group: str, values: dict[str, Any]) -> None:
        arrays.update({f"{group}/{k}": v for k, v in values.items() if isinstance(v, np.ndarray)})
        numbers = {k: v for k, v in values.items() if isinstance(v, int | float)}
        meta[group] = {k: v for k, v in numbers.items() if v != np.inf}  # JSON has no infinity.

    add("confidence", _fields(model.confidence))
    add("vote" if isinstance(model.references, Vote) else "prototypes", _fields(model.references))
    if encoder.ngrams:
        add("ngrams", _fields(encoder.ngrams))
        add("ngram_sizes", encoder.ngrams.sizes._asdict())
        add("ngram_vectors", encoder.ngrams.vectors._asdict())
    if encoder.words:
        table, meta["word_table"] = encoder.words.vectors.to_arrays()
        add("words", _fields(encoder.words))
        add("word_vectors", table)
    for name in set(_QUANTISABLE if quantize else ()) & set(arrays):
        arrays[name], arrays[f"{name}.levels"] = _quantised(arrays[name])
    write_arrays(path, "model", FORMAT_VERSION, arrays, meta)


def load_model(
    path: str | os.PathLike[str] | None = None, tokenizer: SplitFunction | None = None
) -> Model:
    """Read a model; with no path, the bundled one. `tokenizer` is for one made with a function."""
    arrays, meta = read_arrays(SENTIMENT_MODEL if path is None else path, "model", FORMAT_VERSION)
    for name in _QUANTISABLE:
        if f"{name}.levels" in arrays:
            arrays[name] = arrays.pop(f"{name}.levels")[arrays[name]]

    def group(name: str) -> dict[str, Any]:
        split = ((key.partition("/"), array) for key, array in arrays.items())
        return meta[name] | {key: array for (owner, _, key), array in split if owner == name}

    encoder = Encoder(tokenizer_from_config(meta["tokenizer"], tokenizer))
    if "ngrams" in meta:
        sizes, vectors = NgramSizes(**group("ngram_sizes")), VectorRows(**group("ngram_vectors"))
        encoder.ngrams = NgramSum(sizes=sizes, vectors=vectors, **group("ngrams"))
    if "words" in meta:
        table = WordVectors.from_arrays(group("word_vectors"), meta["word_table"])
        encoder.words = WordSum(table, **group("words"))
    return Model(
        encoder=encoder,
        references=Vote(**group("vote")) if "vote" in meta else Prototypes(**group("prototypes")),
        labels=meta["labels"],
        priors=arrays["priors"],
        confidence=Confidence(**group("confidence")),
        recipe=meta["recipe"],
        phrases=[[(phrase, score) for phrase, score in found] for found in meta["phrases"]],
        corrections=meta["corrections"],
        kept_texts=meta["kept_texts"],
        kept_labels=meta["kept_labels"],
    )


def _fields(part: Any) -> dict[str, Any]:
    return {field.name: getattr(part, field.name) for field in fields(part)}


def _quantised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Byte codes and the 255 levels that they stand for, closer together near zero."""
    largest = float(np.abs(values).max(initial=0)) or 1.0
    steps = np.linspace(-1, 1, 255)
    codes = np.rint(127 + 127 * np.sign(values) * np.sqrt(np.abs(values) / largest))
    return codes.astype(np.uint8), (steps * np.abs(steps) * largest).astype(np.float32)
