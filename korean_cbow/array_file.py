"""The container of model and vector files: safetensors arrays with a JSON header. No pickle."""

import json
import zlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from korean_cbow.atomic import FilePath, atomic_path, check_writable
from korean_cbow.errors import InputError
from korean_cbow.messages import Message, Term

Arrays = dict[str, np.ndarray]
Meta = dict[str, Any]

_HEADER_KEY = "korean-cbow"
_META = "meta.json"
_TABLE_ENDINGS = (
    *(".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet"),
    *(".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".numbers", ".cell"),
)


def write_arrays(path: FilePath, kind: str, version: int, arrays: Arrays, meta: Meta) -> None:
    """Write atomically, and never over a file of another kind."""
    check_kind(path, kind)
    with atomic_path(path) as scratch:
        scratch.write_bytes(pack_arrays(kind, version, arrays, meta))


def pack_arrays(kind: str, version: int, arrays: Arrays, meta: Meta) -> bytes:
    """The file's bytes. The same content gives the same bytes."""
    stored = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    stored[_META] = np.frombuffer(
        json.dumps(meta, ensure_ascii=False).encode(errors="surrogatepass"), np.uint8
    )
    header = {"kind": kind, "version": version, "crc32": _checksum(stored)}
    return save(stored, {_HEADER_KEY: json.dumps(header)})


def check_replaceable(path: FilePath, kind: str) -> None:
    """Refuse a path that a file of this kind, such as "model", cannot take; before long work."""
    check_writable(path)
    check_kind(path, kind)


def check_kind(
    path: FilePath,
    kind: str,
    is_of_kind: Callable[[Path], bool] | None = None,
    own_endings: Collection[str] = (),
) -> None:
    """Refuse a table's name, or a file that holds something else: likelier a slip than a wish.

    An empty file, such as a new temporary one, may be replaced. `is_of_kind` recognises the
    kind's other formats, and `own_endings` are those that it shares with tables.
    """
    path, facts = Path(path), {"path": path, "kind": Term(kind)}
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(_TABLE_ENDINGS) and not name.endswith(tuple(own_endings)):
        raise InputError(
            "{path} is the name of a table, not of a {kind} file. Choose another ending.", **facts
        )
    if not (path.is_file() and path.stat().st_size):
        return
    # Only the start is read, so that a cut or damaged file can be made again.
    opening = json.dumps(f'{{"kind": "{kind}"')[:-1].encode()
    if opening not in _start(path) and not (is_of_kind and is_of_kind(path)):
        raise InputError(
            "{path} exists and is not a {kind} file. Choose another name, or delete it first.",
            **facts,
        )


def read_arrays(path: FilePath, kind: str, version: int) -> tuple[Arrays, Meta]:
    """Read a file of this kind, no newer than `version`.

    The arrays are copied out of the mapping, so that Windows can replace a file that is in use.
    """
    facts = {"path": path, "kind": Term(kind)}
    if not Path(path).is_file():
        raise InputError("There is no {kind} file at {path}.", **facts)
    foreign = Message("{path} is not a korean-cbow {kind} file.", **facts)
    damaged = Message(
        "{path} is cut short or damaged. Copy or create the {kind} file again.", **facts
    )
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {}).get(_HEADER_KEY, "{}"))
            if header.get("kind") != kind:
                raise InputError(foreign)
            if header["version"] > version:
                raise InputError(
                    "{path} was saved by a newer korean-cbow (format {found}; "
                    "this one reads up to {known}). Upgrade korean-cbow.",
                    path=path,
                    found=header["version"],
                    known=version,
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if _checksum(arrays) != header["crc32"]:
            raise InputError(damaged)
    except (SafetensorError, json.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError(damaged if _HEADER_KEY.encode() in _start(path) else foreign) from error
    return arrays, json.loads(arrays.pop(_META).tobytes())


def _start(path: FilePath) -> bytes:
    with Path(path).open("rb") as file:
        return file.read(128)


def _checksum(arrays: Arrays) -> int:
    crc = 0
    for name, array in sorted(arrays.items()):
        crc = zlib.crc32(f"{name}{array.dtype.name}{array.shape}".encode(), crc)
        crc = zlib.crc32(array.reshape(-1).view(np.uint8).data, crc)
    return crc
