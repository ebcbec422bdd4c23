"""Writing a file so that readers see the old one or the new one, never a part."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from korean_cbow.errors import InputError
from korean_cbow.messages import Message

FilePath = str | os.PathLike[str]


@contextmanager
def atomic_path(target: FilePath) -> Iterator[Path]:
    """Yield a private scratch path with the target's ending; it replaces the target on success."""
    target = Path(target).resolve()
    _check_location(target)
    with private_folder_beside(target) as folder:
        scratch = folder / f"part{_ending(target)}"
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        with kept_on_failure(scratch, target):
            scratch.replace(target)


@contextmanager
def private_folder_beside(target: Path, mode: int = 0o700) -> Iterator[Path]:
    """A scratch folder on the target's disk. A file moved out of it has the usual permissions."""
    folder = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        # On Windows a file would take the folder's private access list with it.
        folder.mkdir(0o777 if os.name == "nt" else mode, parents=True)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def kept_on_failure(result: Path, target: Path) -> Iterator[None]:
    """If a finished result cannot take the target's place, give it a free name beside it."""
    try:
        yield
    except (OSError, InputError) as error:
        ending = _ending(target)
        names = (f"{target.name.removesuffix(ending)} ({number}){ending}" for number in count(2))
        spare = next(path for path in map(target.with_name, names) if not os.path.lexists(path))
        result.rename(spare)
        cause = getattr(error, "strerror", None)
        locked = Message("Cannot replace {x} ({e}). It may be open in Excel.", x=target, e=cause)
        why = error.message if isinstance(error, InputError) else locked
        raise InputError("{why} The result is saved as {x} instead.", why=why, x=spare) from error


def refuse_overwrite(output: FilePath | None, *inputs: object) -> None:
    """Stop before an output would replace one of the files being read; "-" is standard input."""
    if any(is_same_file(output, source) for source in inputs):
        raise InputError("The output {x} is also an input. Choose another file name.", x=output)


def is_same_file(one: object, other: object) -> bool:
    first, second = _status(one), _status(other)
    return first is not None and second is not None and os.path.samestat(first, second)


def check_writable(target: FilePath) -> None:
    """Refuse a path that cannot take a file now.

    Call it before long work and not after, when `atomic_path` can still keep the result.
    """
    target = Path(target).resolve()
    _check_location(target)
    # Windows alone cannot replace a read-only file.
    if target.exists() and (os.name == "nt" or os.access(target, os.W_OK)):
        try:
            target.open("rb+").close()
        except OSError as error:
            raise InputError(
                "Cannot write {path}: it is read-only, or open in a program such as Excel. "
                "Close it there, or choose another file name.",
                path=target,
            ) from error


def _check_location(target: Path) -> None:
    if target.exists() and not target.is_file():
        raise InputError(
            "Cannot write {x}: it is a folder or a device. Give a file name.", x=target
        )
    folder = next((parent for parent in target.parents if parent.exists()), target.parent)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError("Cannot write {x}: {y} is not a writable folder.", x=target, y=folder)


def _ending(path: Path) -> str:
    return "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else path.suffix


def _status(path: object) -> os.stat_result | None:
    """That of the file which reading `path` would open, if there is one."""
    if isinstance(path, str | os.PathLike):
        # Standard input may be closed or absent, and a "~name" unknown.
        with suppress(OSError, ValueError, AttributeError, RuntimeError):
            if os.fspath(path) != "-":
                return Path(path).expanduser().stat()
            if stat.S_ISREG((status := os.fstat(sys.stdin.fileno())).st_mode):
                return status
    return None
