"""The kinds of sum that a sentence vector is joined from."""

from korean_cbow.sentences.parts.base import FixedPart, Part
from korean_cbow.sentences.parts.ngram_sum import NgramSum
from korean_cbow.sentences.parts.pretrained_sum import PretrainedSum
from korean_cbow.sentences.parts.word_sum import WordSum

# By the names that model files and recipes know them by.
PARTS: dict[str, type[Part]] = {
    "ngrams": NgramSum,
    "pretrained": PretrainedSum,
    "words": WordSum,
}


def fixed_parts() -> dict[str, type[FixedPart]]:
    return {name: kind for name, kind in PARTS.items() if issubclass(kind, FixedPart)}
