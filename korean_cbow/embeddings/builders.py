"""The unsupervised builders by name."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import Builder
from korean_cbow.embeddings.methods.fasttext import FastText
from korean_cbow.embeddings.methods.glove import Glove
from korean_cbow.embeddings.methods.lsa import Lsa, LsaContext, LsaTfidf, Ppmi, ShiftedPpmi
from korean_cbow.embeddings.methods.nplm import Nplm
from korean_cbow.embeddings.methods.swivel import Swivel
from korean_cbow.embeddings.methods.word2vec import Word2Vec
from korean_cbow.embeddings.rescale import rescale
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError, check_name, has_gensim, require_gensim
from korean_cbow.limits import MAX_DIMENSIONS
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
# With 500 NSMC labels and a corpus, it was half a point under swivel, in a tenth of the time.
_WITHOUT_GENSIM = "ppmi"
DEFAULT_BUILDER = "word2vec" if has_gensim() else _WITHOUT_GENSIM


def installed_builders() -> list[str]:
    return [name for name, builder in BUILDERS.items() if has_gensim() or not builder.needs_gensim]


def check_params(name: str, params: Mapping[str, Any] | None = None) -> Builder:
    """The named builder with these parameters."""
    check_name("embedding", name, BUILDERS)
    if BUILDERS[name].needs_gensim:
        require_gensim(name, f"choose another builder, such as {_WITHOUT_GENSIM}")
    return parse_params(name, BUILDERS[name], params)


def parse_params(name: str, model: type[Settings], params: Mapping[str, Any] | None) -> Settings:
    """An embedding's checked parameters, which may be strings from the command line."""
    valid = model.model_fields
    for key in params or {}:
        check_name(f"{name} parameter", key, valid)
    try:
        return model(**(params or {}))
    except ValidationError as error:
        fault = error.errors()[0]
        culprit = f" {fault['loc'][0]}={fault['input']!r}" if fault["loc"] else "s"
        reason = fault["msg"].removeprefix("Value error, ")
        raise InputError(
            f"Bad {name} parameter{culprit}: {reason}. Valid names: {', '.join(valid)}."
        ) from error


def check_sizes(dim: int, random_state: int | None) -> None:
    """Refuse a dimension or a seed that no builder can use."""
    if not isinstance(dim, Integral) or not 1 <= dim <= MAX_DIMENSIONS:
        raise InputError(f"dim must be a whole number from 1 to {MAX_DIMENSIONS}, not {dim!r}.")
    if random_state is not None and (not isinstance(random_state, Integral) or random_state < 0):
        raise InputError(f"The seed must be a whole number from 0 up, not {random_state!r}.")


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
            raise InputError(f"The corpus is too small for {name} to learn any vector. Add texts.")
        if vectors.counts is None:
            vectors.counts = corpus.counts[: len(vectors)]
        rescale(vectors, builder.whiten, builder.unit_length)
    vectors.tokenizer_name = corpus.tokenizer_name
    return vectors
