"""Writing tokenized texts: as a table, or one text a line with tabs between its tokens."""

import gzip
from collections.abc import Iterable
from pathlib import Path

from korean_cbow.atomic import atomic_path
from korean_cbow.tables.read.source import file_ending, open_source
from korean_cbow.tables.table import Batch
from korean_cbow.tables.write import OUTPUT_ENDINGS, write_batches
from korean_cbow.text.stream import Columns


def token_lines(batch: Columns) -> str:
    rows = batch["tokens"]
    if "tags" in batch:
        pairs = zip(rows, batch["tags"], strict=True)
        rows = [map("{}/{}".format, tokens, tags) for tokens, tags in pairs]
    return "".join("\t".join(row) + "\n" for row in rows)


def write_tokens(batches: Iterable[Columns], path: Path) -> None:
    from korean_cbow.array_file import check_kind  # It loads NumPy, which printing does not need.

    ending = file_ending(path)
    if ending in OUTPUT_ENDINGS and ending != ".tsv":
        tables = (Batch(list(it), list(it.values()), range(len(it["text"]))) for it in batches)
        write_batches(tables, path)
        return
    check_kind(path, "token", _is_plain_text, (".txt", ".tsv"))
    packed = path.suffix.lower() == ".gz"
    with (
        atomic_path(path) as scratch,
        gzip.open(scratch, "wb", 1) if packed else scratch.open("wb") as lines,
    ):
        lines.writelines(token_lines(batch).encode() for batch in batches)


def _is_plain_text(path: Path) -> bool:
    with open_source(path) as source:
        return b"\0" not in source.stream.read(10_000)
