"""Reading the one file in a zip archive."""

import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zipfile import BadZipFile, ZipFile

from korean_cbow.errors import InputError
from korean_cbow.tables.read.source import Source, file_ending, is_hidden, unpacking

_ABOUT = re.compile("readme|licen[cs]e", re.IGNORECASE)


def unpacked(source: Source, stack: ExitStack) -> Source:
    """The one file in a zip archive; but a workbook, which is one too, as it is."""
    try:
        archive = stack.enter_context(ZipFile(source.stream))
    except BadZipFile:
        archive = None
    names = archive.namelist() if archive else []
    if {"word/document.xml", "ppt/presentation.xml", "Contents/header.xml"} & set(names):
        raise InputError(
            "{file} is a document, not a table. Save its table as CSV or xlsx.", file=source.name
        )
    if not archive or {"[Content_Types].xml", "mimetype"} & set(names):
        source.stream.seek(0)
        return source
    files = [it for it in archive.infolist() if not (it.is_dir() or is_hidden(Path(it.filename)))]
    files = [it for it in files if not _ABOUT.match(Path(it.filename).name)] or files
    if len(files) != 1:
        raise InputError(
            "{file} is an archive of {n:,} files. Unpack it, and give one of them or the folder.",
            file=source.name,
            n=len(files),
        )
    ending = file_ending(files[0].filename)
    stream = stack.enter_context(unpacking(source.name, lambda: archive.open(files[0])))
    return Source(source.name, ending, stream.peek(8)[:8], stream, None)


def seekable(source: Source, stack: ExitStack) -> Any:
    """Zip and Parquet keep their index at the end, so a pipe or gzip goes to disk first."""
    if source.stream is source.on_disk:
        return source.stream
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(source.stream, copy)
    copy.seek(0)
    return copy
