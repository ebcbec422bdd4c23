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
    target = Path(target).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {target}: it is a folder or a device. Give a file name.")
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
    if output is None or not Path(output).exists():
        return
    for source in inputs:
        is_file = isinstance(source, str | os.PathLike) and Path(source).exists()
        if is_file and Path(output).samefile(str(source)):
            raise InputError(f"The output {output} is also an input. Choose another file name.")
