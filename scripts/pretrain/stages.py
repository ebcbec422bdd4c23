"""Keeping each stage's result, so that a stopped run goes on where it was."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from korean_cbow import WordVectors
from korean_cbow.atomic import atomic_path
from korean_cbow.parallel import slices

_CHUNK = 2_048
_FORMATS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    ".npy": (lambda value, path: np.save(path, value), np.load),
    ".parquet": (pd.DataFrame.to_parquet, pd.read_parquet),
    ".kvec": (WordVectors.save, WordVectors.load),
}


def kept(path: Path, make: Callable[[], Any]) -> Any:
    """What is in the file, made first if there is none."""
    save, load = _FORMATS[path.suffix]
    if not path.exists():
        print(f"Making {path}", flush=True)
        with atomic_path(path) as scratch:
            save(make(), scratch)
    return load(path)


def kept_in_chunks(
    folder: Path, texts: Sequence[str], encode: Callable[[Sequence[str]], np.ndarray]
) -> np.ndarray:
    """A slow encoder's vectors, a file for each chunk of texts."""
    chunks = slices(len(texts), _CHUNK)
    files = (kept(folder / f"{c.start}-{c.stop}.npy", lambda c=c: encode(texts[c])) for c in chunks)
    return np.vstack(list(files))
