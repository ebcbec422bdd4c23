"""Korean sentence classification with weighted sums of token vectors."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from korean_cbow.analysis.summary import summarize
    from korean_cbow.embeddings.table import WordVectors
    from korean_cbow.errors import InputError
    from korean_cbow.estimators.classifier import CBoWClassifier
    from korean_cbow.estimators.encoder import SentenceEncoder
    from korean_cbow.tables.examples import read_examples
    from korean_cbow.text.tokenizers import get_tokenizer

# Imported on first use, so that predicting never pays for scikit-learn or pandas.
_HOMES = {
    "CBoWClassifier": "estimators.classifier",
    "InputError": "errors",
    "SentenceEncoder": "estimators.encoder",
    "WordVectors": "embeddings.table",
    "get_tokenizer": "text.tokenizers",
    "read_examples": "tables.examples",
    "summarize": "analysis.summary",
}

__all__ = [
    "CBoWClassifier",
    "InputError",
    "SentenceEncoder",
    "WordVectors",
    "get_tokenizer",
    "read_examples",
    "summarize",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
