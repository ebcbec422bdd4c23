"""The model file. docs/files.md describes its layout."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from korean_cbow.array_file import Arrays, Meta, read_arrays, write_arrays
from korean_cbow.atomic import FilePath
from korean_cbow.bundled import SENTIMENT_MODEL, names_bundled
from korean_cbow.errors import InputError, check_name
from korean_cbow.model.confidence import Confidence
from korean_cbow.model.model import Model
from korean_cbow.model.references import Prototypes, Vote
from korean_cbow.model.restricted import restricted, whole_of
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.sentences.parts import PARTS
from korean_cbow.text.taggers.function import SplitFunction
from korean_cbow.text.tokenizers import tokenizer_from_config

FORMAT_VERSION = 2
_AS_JSON = (
    *("labels", "choices", "given", "text_count", "takes_matrix"),
    *("corrections", "kept_texts", "kept_labels"),
)
_FINGERPRINT_DIGITS = 16


class Saved(NamedTuple):
    model: Model
    format_version: int
    package_version: str | None  # None if the file does not record it.


def save_model(model: Model, path: FilePath, quantize: bool = False) -> None:
    """Write atomically. `quantize` stores the token vectors and weights in one byte a number."""
    if not all(isinstance(label, str | int | float) for label in model.labels):
        raise InputError("Only labels that are strings, numbers or booleans can be saved.")
    arrays, meta = _content(model)
    quantisable = {name for part in model.encoder.parts for name in part.quantisable}
    for name in quantisable & arrays.keys():
        if quantize and arrays[name].dtype.kind == "f":
            arrays[name], arrays[f"{name}.levels"] = _quantised(arrays[name])
    meta |= {"held_out": whole_of(model).held_out, "saved_by": _package_version()}
    write_arrays(path, "model", FORMAT_VERSION, arrays, meta)


def fingerprint(model: Model) -> str:
    """A hash of the model's content, which does not depend on the file that it came from."""
    arrays, meta = _content(model)
    meta["tokenizer"] = meta["tokenizer"] | {"dictionary": None}  # This machine's version.
    shapes = {name: (array.dtype.name, array.shape) for name, array in arrays.items()}
    digest = hashlib.sha256(json.dumps([meta, shapes], sort_keys=True, default=repr).encode())
    for name in sorted(arrays):
        digest.update(np.ascontiguousarray(arrays[name]).data)
    return digest.hexdigest()[:_FINGERPRINT_DIGITS]


def _content(model: Model) -> tuple[Arrays, Meta]:
    only, model = model.labels, whole_of(model)
    parts, names = model.encoder.parts, {kind: name for name, kind in PARTS.items()}
    meta = {name: getattr(model, name) for name in (*_AS_JSON, "phrases")}
    meta |= {
        "tokenizer": model.encoder.tokenizer.config(),
        "parts": [names[type(p)] for p in parts],
        "only": None if only == model.labels else only,
    }
    groups = {
        "confidence": _fields(model.confidence),
        "vote" if isinstance(model.references, Vote) else "prototypes": _fields(model.references),
        **{group: values for part in parts for group, values in part.to_arrays().items()},
    }
    arrays: Arrays = {"priors": model.priors}
    for group, values in groups.items():
        arrays |= {f"{group}/{k}": v for k, v in values.items() if isinstance(v, np.ndarray)}
        meta[group] = {k: v for k, v in values.items() if not isinstance(v, np.ndarray)}
    return arrays, meta


def _package_version() -> str | None:
    from importlib.metadata import distributions  # Slow to import, and loading has no need of it.

    return next((found.version for found in distributions(name="korean-cbow")), None)


def load_model(path: FilePath | None = None, tokenizer: SplitFunction | None = None) -> Model:
    """Read a model, by default the bundled one. `tokenizer` is for one made with a function."""
    return read_model(path, lambda config: tokenizer_from_config(config, tokenizer)).model


def read_model(path: FilePath | None, make_tokenizer: Callable[[Meta], Any]) -> Saved:
    if path is None or names_bundled(path):
        path = SENTIMENT_MODEL
    arrays, meta = read_arrays(path, "model", FORMAT_VERSION)
    if is_format_1 := "parts" not in meta:
        _migrate_format_1(meta)
    for name, array in arrays.items():
        group, _, key = name.partition("/")
        if key and not key.endswith(".levels"):
            levels = arrays.get(f"{name}.levels")
            meta[group][key] = array if levels is None else levels[array]
    for name in meta["parts"]:
        check_name("part", name, PARTS)
    parts = [PARTS[name].from_arrays(meta) for name in meta["parts"]]
    model = Model(
        encoder=Encoder(make_tokenizer(meta["tokenizer"]), parts),
        references=Vote(**meta["vote"]) if "vote" in meta else Prototypes(**meta["prototypes"]),
        priors=arrays["priors"],
        confidence=Confidence(**meta["confidence"]),
        phrases=[[(phrase, score) for phrase, score in found] for found in meta["phrases"]],
        **{name: meta[name] for name in _AS_JSON},
    )
    model.is_bundled, model.held_out = path == SENTIMENT_MODEL, meta.get("held_out")
    version = 1 if is_format_1 else FORMAT_VERSION
    return Saved(restricted(model, meta.get("only")), version, meta.get("saved_by"))


def _migrate_format_1(meta: dict[str, Any]) -> None:
    """It had no pretrained table, listed no parts, and kept some state in the recipe."""
    recipe = meta["choices"] = meta["recipe"]
    meta["parts"] = [name for name in ("ngrams", "words") if name in meta]
    meta["given"], meta["text_count"] = recipe.pop("given"), recipe.pop("texts")
    meta["takes_matrix"] = recipe.pop("indicator", False)
    meta["given"]["pretrained"] = recipe["pretrained"] = False
    if "ngrams" in meta:
        meta["ngrams"] |= {k: recipe["embedding_params"][k] for k in ("learning_rate", "dropout")}


def _fields(part: Any) -> dict[str, Any]:
    return {field.name: getattr(part, field.name) for field in fields(part)}


def _quantised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Byte codes and the 255 levels that they stand for, closer together near zero."""
    largest = float(np.abs(values).max(initial=0)) or 1.0
    steps = np.linspace(-1, 1, 255)
    codes = np.rint(127 + 127 * np.sign(values) * np.sqrt(np.abs(values) / largest))
    return codes.astype(np.uint8), (steps * np.abs(steps) * largest).astype(np.float32)
