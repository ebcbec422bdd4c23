"""A cache of compiled kernels that cannot change or stop a result.

numba's own cache looks only at a kernel's file, so it misses a changed helper or constant in
another. It also raises if no folder is writable or a file is cut.
"""

import hashlib
import inspect
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from korean_cbow.progress import mention

_VERSIONS = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
_UNUSED_SECONDS = 30 * 24 * 3600  # A file that has not been read for this long is removed.
_SEAL_BYTES = 32


def fingerprint(compiled: Any) -> bytes:
    """A hash of a kernel's code and options, and of every helper and constant that it reaches.

    It reads what is loaded, not the files, which an upgrade may replace under a running process.
    """
    return _digest(repr(_describe(compiled, [])).encode())


class KernelCache:
    """One file for each signature, sealed with a hash of its content and the fingerprint.

    A stale, cut or damaged file fails the seal and is written over. Any other fault is a miss too.
    """

    cache_path = None  # numba's `stats` asks for it.

    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # numba's own `refresh` would import its whole compiler too.
        with suppress(Exception):
            for path in self._paths(signature, context.codegen()):
                with suppress(OSError):
                    stored = path.read_bytes()
                    seal, content = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
                    if seal == self._seal(path, content):
                        return CompileResult._rebuild(context, *pickle.loads(content))
        mention("Compiling for this computer. Later runs will start sooner.")
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.lifted or result.library.has_dynamic_globals:  # It holds this process's pointers.
            return
        with suppress(Exception):
            content = dumps(result._reduce())
            for path in self._paths(signature, result.codegen):
                with suppress(OSError):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    _remove_unused(path.parent)
                    path.write_bytes(self._seal(path, content) + content)
                    return

    def flush(self) -> None:
        """numba's `recompile` calls this; the fingerprint has already seen any change."""

    def _seal(self, path: Path, content: bytes) -> bytes:
        return _digest(path.name.encode() + fingerprint(self._compiled) + content)

    def _paths(self, signature: Any, codegen: Any) -> Iterator[Path]:
        function = self._compiled.py_func
        types = _describe(tuple(signature), [])
        key = (__file__, function.__module__, function.__qualname__, types, codegen.magic_tuple())
        name = f"{function.__name__}-{_digest(repr((key, _VERSIONS)).encode())[:8].hex()}.nbc"
        if chosen := os.environ.get("NUMBA_CACHE_DIR"):
            yield Path(chosen, "korean-cbow", name)
        else:
            yield Path(__file__).with_name("__pycache__") / "kernels" / name
        from korean_cbow.cache import cache_folder  # Most runs never get this far.

        yield cache_folder() / "kernels" / name


def _remove_unused(folder: Path) -> None:
    """Files that nothing writes over: those of a renamed kernel, an old numba or a lost install."""
    for path in folder.glob("*.nbc"):
        with suppress(OSError):
            status = path.stat()
            if time.time() - max(status.st_atime, status.st_mtime) > _UNUSED_SECONDS:
                path.unlink()


def _describe(value: Any, seen: list[Any], names: tuple[str, ...] = ()) -> Any:
    """What the compiler takes from a value, in a form that is the same in every process.

    `names` are those that the code which reads the value uses, and so may look up in a module.
    """
    describe = partial(_describe, seen=seen, names=names)
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", None), list(map(describe, value))
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, dict):
        return describe(list(value.items()))
    if value is None or isinstance(value, str | bytes | int | float):
        return repr(value)
    if isinstance(value, numba.types.NamedTuple | numba.types.NamedUniTuple):
        return str(value), value.fields, describe(value.types)
    if isinstance(value, numba.types.Type):
        return str(value)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, value.co_varnames, describe(value.co_consts)
    if not _is_ours(value):  # A library's code is covered by `_VERSIONS`.
        if isinstance(value, ModuleType):
            return value.__name__
        return value.__qualname__ if inspect.isfunction(value) else pickle.dumps(value)
    if isinstance(value, ModuleType):
        rest = tuple(name for name in names if not inspect.ismodule(vars(value).get(name)))
        found = [(name, vars(value)[name]) for name in names if name in vars(value)]
        return _describe(found, seen, rest)
    if isinstance(value, type) and issubclass(value, tuple):
        return describe([vars(value)["_fields"], vars(value)["_field_defaults"]])
    if not isinstance(function := inspect.unwrap(value), FunctionType):
        raise TypeError(f"A kernel that uses {value!r} cannot be cached.")
    if function in seen:
        return seen.index(function)
    seen.append(function)
    names = tuple(global_names(function.__code__))
    if any(name.startswith(__package__) for name in names):
        raise TypeError(f"Import at the top of the file, or {value!r} cannot be cached.")
    parts = [
        function.__code__,
        {name: function.__globals__[name] for name in names if name in function.__globals__},
        [cell.cell_contents for cell in function.__closure__ or ()],
        [function.__defaults__, function.__kwdefaults__],
        [getattr(value, "targetoptions", None), getattr(value, "locals", None)],
    ]
    return _describe(parts, seen, names)


def _is_ours(value: Any) -> bool:
    module = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
    return hasattr(value, "py_func") or str(module).partition(".")[0] == __package__


def global_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
