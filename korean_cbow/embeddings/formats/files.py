"""Choosing a vector file's format."""

import os

from korean_cbow.array_file import read_arrays, write_arrays
from korean_cbow.embeddings.table import WordVectors


def load_vectors(path: str | os.PathLike[str], trust_pickle: bool = False) -> WordVectors:
    return WordVectors.from_arrays(*read_arrays(path, "vectors", 1))


def save_vectors(vectors: WordVectors, path: str | os.PathLike[str], format: str | None) -> None:
    write_arrays(path, "vectors", 1, *vectors.to_arrays())
