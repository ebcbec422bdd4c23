"""Writing a folder of parts so that it appears whole or not at all."""

import json
import os
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from korean_cbow.atomic import check_writable, kept_on_failure, private_folder_beside
from korean_cbow.errors import InputError

# Lists the parts that we wrote, which alone a later run may replace. Readers skip dot files.
MANIFEST = ".korean-cbow-parts"
_REMOVAL_TRIES = 20


@contextmanager
def scratch_beside(output: Path) -> Iterator[Path]:
    """A folder on the output's disk for the workers, who may be other users.

    It has the usual permissions, but a secret name in a folder that others cannot list.
    """
    with private_folder_beside(output, 0o711) as folder:
        (scratch := folder / os.urandom(8).hex()).mkdir()
        try:
            yield scratch
        finally:
            for _ in range(_REMOVAL_TRIES):  # After a failure, other workers may still be writing.
                shutil.rmtree(folder, ignore_errors=True)
                if not folder.exists():
                    break
                time.sleep(0.1)


def check_output_folder(output: Path, source: Path, parts: Collection[Path]) -> None:
    """Refuse a folder that overlaps the input, or that holds anything but an earlier result."""
    inputs = (path.resolve() for path in (source, *parts))
    if output.is_relative_to(source) or any(path.is_relative_to(output) for path in inputs):
        raise InputError(
            "The output {path} overlaps the input. Choose a folder beside it.", path=output
        )
    _check_replaceable(output)
    for file in filter(Path.is_file, output.rglob("*")):
        check_writable(file)


def publish(scratch: Path, parts: Collection[Path], output: Path) -> None:
    """Make the parts the output. What a killed worker half wrote stays behind in `scratch`."""
    with private_folder_beside(output) as stage:
        new, old = stage / "new", stage / "old"
        for part in parts:
            (new / part).parent.mkdir(parents=True, exist_ok=True)
            (scratch / part).rename(new / part)
        (new / MANIFEST).write_text(json.dumps([part.as_posix() for part in parts]), "utf-8")
        try:
            with kept_on_failure(new, output):
                _check_replaceable(output)
                if output.exists():
                    shutil.copymode(output, new)
                    output.rename(old)
                new.rename(output)
        finally:
            if old.exists() and not output.exists():
                old.rename(output)


def _check_replaceable(output: Path) -> None:
    if output.exists() and not output.is_dir():
        raise InputError(
            "The output {path} is a file, but parts need a folder. Name a new one.", path=output
        )
    ours = {MANIFEST}
    with suppress(OSError, ValueError):
        ours.update(json.loads((output / MANIFEST).read_text("utf-8")))
    for file in output.rglob("*"):
        if not file.is_dir() and (name := file.relative_to(output).as_posix()) not in ours:
            raise InputError(
                "{path} holds {name}, which is not an earlier result. Choose a new or empty "
                "folder.",
                path=output,
                name=name,
            )
