"""The container of model and vector files: safetensors arrays with a JSON header. No pickle."""

import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from korean_cbow.atomic import atomic_path
from korean_cbow.errors import InputError

Arrays = dict[str, np.ndarray]

_HEADER_KEY = "korean-cbow"
_META = "meta.json"


def write_arrays(
    path: str | os.PathLike[str],
    kind: str,
    version: int,
    arrays: Mapping[str, np.ndarray],
    meta: Mapping[str, Any],
) -> None:
    """Write atomically. The same content gives the same bytes."""
    stored = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    stored[_META] = np.frombuffer(
        json.dumps(meta, ensure_ascii=False).encode(errors="surrogatepass"), np.uint8
    )
    header = {"kind": kind, "version": version, "crc32": _checksum(stored)}
    with atomic_path(path) as scratch:
        scratch.write_bytes(save(stored, {_HEADER_KEY: json.dumps(header)}))


def read_arrays(
    path: str | os.PathLike[str], kind: str, version: int
) -> tuple[Arrays, dict[str, Any]]:
    """Read a file of this kind, no newer than `version`.

    The arrays are copied out of the mapping, so that Windows can replace a file that is in use.
    """
    if not Path(path).is_file():
        raise InputError(f"There is no {kind} file at {path}.")
    foreign = InputError(f"{path} is not a korean-cbow {kind} file.")
    damaged = InputError(f"{path} is cut short or damaged. Copy or create the {kind} file again.")
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {}).get(_HEADER_KEY, "{}"))
            if header.get("kind") != kind:
                raise foreign
            if header["version"] > version:
                raise InputError(
                    f"{path} was saved by a newer korean-cbow (format {header['version']}; "
                    f"this one reads up to {version}). Upgrade korean-cbow."
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if _checksum(arrays) != header["crc32"]:
            raise damaged
    except (SafetensorError, json.JSONDecodeError, KeyError, TypeError) as error:
        with Path(path).open("rb") as raw:
            raise (damaged if _HEADER_KEY.encode() in raw.read(128) else foreign) from error
    meta = json.loads(arrays.pop(_META).tobytes())
    return arrays, meta


def _checksum(arrays: Arrays) -> int:
    crc = 0
    for name, array in sorted(arrays.items()):
        crc = zlib.crc32(f"{name}{array.dtype.name}{array.shape}".encode(), crc)
        crc = zlib.crc32(array.reshape(-1).view(np.uint8).data, crc)
    return crc
