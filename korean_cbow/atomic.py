"""Writing a file so that readers see the old one or the new one, never a part."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from korean_cbow.errors import InputError


@contextmanager
def atomic_path(target: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path with the target's ending; it replaces the target only on success."""
    check_writable(target)
    target = Path(target).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{os.urandom(6).hex()}.part{''.join(target.suffixes[-2:])}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def refuse_overwrite(output: str | os.PathLike[str] | None, *inputs: object) -> None:
    """Stop before an output would replace one of the files being read."""
    if any(is_same_file(output, source) for source in inputs):
        raise InputError(f"The output {output} is also an input. Choose another file name.")


def is_same_file(one: object, other: object) -> bool:
    paths = [Path(each) for each in (one, other) if isinstance(each, str | os.PathLike)]
    return len(paths) == 2 and all(map(Path.exists, paths)) and paths[0].samefile(paths[1])


def check_writable(target: str | os.PathLike[str]) -> None:
    """Refuse a path that cannot take a file; worth doing before long work."""
    target = Path(target).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {target}: it is a folder or a device. Give a file name.")
    folder = next(parent for parent in target.parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"Cannot write {target}: {folder} is not a folder that you may write in.")
