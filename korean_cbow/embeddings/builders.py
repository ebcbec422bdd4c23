"""The unsupervised builders by name, their checked parameters, and rescaling their vectors."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from korean_cbow.embeddings import require_gensim
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import Builder
from korean_cbow.embeddings.methods.fasttext import FastText
from korean_cbow.embeddings.methods.glove import Glove
from korean_cbow.embeddings.methods.lsa import Lsa, LsaContext, LsaTfidf, Ppmi, ShiftedPpmi
from korean_cbow.embeddings.methods.nplm import Nplm
from korean_cbow.embeddings.methods.swivel import Swivel
from korean_cbow.embeddings.methods.word2vec import Word2Vec
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError, check_name, has_gensim
from korean_cbow.limits import MAX_DIMENSIONS
from korean_cbow.messages import Message
from korean_cbow.parallel import single_threaded_blas

DEFAULT_DIM = 100

Settings = TypeVar("Settings", bound=BaseModel)

BUILDERS: dict[str, type[Builder]] = {
    "word2vec": Word2Vec,
    "fasttext": FastText,
    "lsa": Lsa,
    "lsa-tfidf": LsaTfidf,
    "lsa-context": LsaContext,
    "ppmi": Ppmi,
    "sppmi": ShiftedPpmi,
    "glove": Glove,
    "swivel": Swivel,
    "nplm": Nplm,
}
# With 500 NSMC labels and a corpus, ppmi was half a point under swivel, in a tenth of the time.
DEFAULT_BUILDER = "word2vec" if has_gensim() else "ppmi"


def installed_builders() -> list[str]:
    return [name for name, builder in BUILDERS.items() if has_gensim() or not builder.needs_gensim]


def check_params(name: str, params: Mapping[str, Any] | None = None) -> Builder:
    """The named builder with these parameters."""
    check_name("embedding", name, BUILDERS)
    if BUILDERS[name].needs_gensim:
        require_gensim(name, Message("Or choose another builder, such as ppmi."))
    return parse_params(name, BUILDERS[name], params)


def parse_params(name: str, model: type[Settings], params: Mapping[str, Any] | None) -> Settings:
    """An embedding's checked parameters, which may be strings from the command line."""
    valid = model.model_fields
    for key in params or {}:
        check_name(Message("{name} parameter", name=name), key, valid)
    try:
        return model(**(params or {}))
    except ValidationError as error:
        fault = error.errors()[0]
        if own := fault.get("ctx", {}).get("error"):  # What a builder's own validator raised.
            raise InputError("Bad {name} parameters. {reason}", name=name, reason=own) from error
        raise InputError(
            "Bad {name} parameter {setting}. {reason} Valid names: {valid}.",
            name=name,
            setting=f"{fault['loc'][0]}={fault['input']!r}",
            reason=_reason(fault),
            valid=", ".join(valid),
        ) from error


def _reason(fault: Mapping[str, Any]) -> Message:
    """What pydantic found, in words that can be translated."""
    limits, kind = fault.get("ctx", {}), fault["type"]
    choices = limits.get("expected", "").replace(" or ", ", ")
    reasons = {
        "greater_than": Message("It must be above {gt:g}.", **limits),
        "greater_than_equal": Message("It must be at least {ge:g}.", **limits),
        "less_than": Message("It must be below {lt:g}.", **limits),
        "less_than_equal": Message("It must be at most {le:g}.", **limits),
        "int": Message("It must be a whole number."),
        **dict.fromkeys(["float", "finite"], Message("It must be a finite number.")),
        "bool": Message("It must be true or false."),
        "literal": Message("It must be one of {choices}.", choices=choices),
        "path": Message("It must be the path of a file that exists."),
    }
    known = reasons.get(kind) or reasons.get(kind.partition("_")[0])
    return known or Message("That value is not allowed.")


def check_sizes(dim: int, random_state: int | None) -> None:
    """Refuse a dimension or a seed that no builder can use."""
    if not isinstance(dim, Integral) or not 1 <= dim <= MAX_DIMENSIONS:
        raise InputError(
            "{option.dim} must be a whole number from 1 to {limit}, not {dim!r}.",
            limit=MAX_DIMENSIONS,
            dim=dim,
        )
    if random_state is not None and (not isinstance(random_state, Integral) or random_state < 0):
        raise InputError("The seed must be a whole number from 0 up, not {n!r}.", n=random_state)


def build_vectors(
    name: str,
    corpus: TokenCorpus,
    *,
    dim: int = DEFAULT_DIM,
    random_state: int | None = None,
    params: Mapping[str, Any] | None = None,
) -> WordVectors:
    """Train word vectors. The same corpus and `random_state` give the same vectors."""
    builder = check_params(name, params)
    check_sizes(dim, random_state)
    if not corpus.words:
        raise InputError("The corpus has no tokens. Give texts or files with words in them.")
    with single_threaded_blas():  # Builders bring their own threads, and must round the same way.
        vectors = builder.train(corpus, builder.vocabulary_size(corpus), int(dim), random_state)
        if not vectors.matrix.any():
            raise InputError(
                "The corpus is too small for {name} to learn any vector. Add texts.", name=name
            )
        if vectors.counts is None:
            vectors.counts = corpus.counts[: len(vectors)]
        rescale(vectors, builder.whiten, builder.unit_length)
    vectors.tokenizer_name = corpus.tokenizer_name
    vectors.tokenizer_switches = corpus.tokenizer_switches
    return vectors


def rescale(vectors: WordVectors, whitening: float, unit_length: bool) -> None:
    """Even out trained vectors, so that a few directions or words do not rule every sum."""
    # Also before whitening: else the mean of common words' long vectors swamps rare words.
    if unit_length:
        scale_to_unit(vectors)
    if whitening:
        whiten(vectors, whitening)
        if unit_length:
            scale_to_unit(vectors)


def whiten(vectors: WordVectors, strength: float) -> None:
    """Centre the vectors, and shrink each principal direction by its deviation^strength.

    Words count by their frequency, so the result is even over running text. Lengths keep their
    overall scale.
    """
    if vectors.counts is None or len(vectors) <= vectors.dim:  # Too few words to estimate from.
        return
    shares = vectors.counts / vectors.counts.sum()
    mean = shares @ vectors.matrix
    spread = (vectors.matrix - mean) * np.sqrt(shares)[:, None]
    variances, directions = np.linalg.eigh(spread.T @ spread)
    if variances[-1] <= 0:
        return
    # The floor keeps directions that hold only rounding errors from being blown up.
    gains = np.maximum(variances, 1e-6 * variances[-1]) ** (-strength / 2)
    gains *= np.sqrt(variances.sum() / (variances @ gains**2))
    linear = (directions * gains) @ directions.T  # (dim, dim)

    def apply(matrix: np.ndarray) -> np.ndarray:
        moved = (matrix - mean.astype(np.float32)) @ linear.astype(np.float32)
        moved[~matrix.any(axis=1)] = 0  # A word that was never learned stays without a vector.
        return moved.astype(matrix.dtype, copy=False)

    vectors.matrix = apply(vectors.matrix)
    if (subwords := vectors.subwords) is not None:
        vectors.subwords = replace(subwords, matrix=apply(subwords.matrix))


def scale_to_unit(vectors: WordVectors) -> None:
    """Give every word length one. Unseen words are scaled as the median word is."""
    lengths = np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    lengths[lengths == 0] = 1
    vectors.matrix /= lengths
    if (subwords := vectors.subwords) is not None:
        vectors.subwords = replace(subwords, matrix=subwords.matrix / float(np.median(lengths)))
