"""The `tokenize` command."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.atomic import atomic_path, check_writable, refuse_overwrite
from korean_cbow.cli.input_options import TextOptions, TokenizerOptions
from korean_cbow.cli.output import note, print_json, wants_json
from korean_cbow.errors import InputError
from korean_cbow.text.stream import Columns, token_columns
from korean_cbow.text.tokenizers import DEFAULT_TOKENIZER


def tokenize(
    *texts: str,
    file: Annotated[Path | None, Parameter(allow_leading_hyphen=True)] = None,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    tokenizer: str = DEFAULT_TOKENIZER,
    pos: bool = False,
    nouns: bool = False,
    options: TokenizerOptions = TokenizerOptions(),
    reading: TextOptions = TextOptions(),
) -> None:
    """Split texts into tokens: one text a line, with tabs between its tokens.

    Parameters
    ----------
    texts
        The texts to split.
    file
        A table, or one text a line; - is standard input.
    output
        Write here instead. A name ending in .csv, .xlsx, .parquet, .json or .jsonl gets a table.
    tokenizer
        mecab, okt, komoran, hannanum, kkma, kiwi, khaiii, syllable or whitespace.
    pos
        Give each token's part of speech, as token/TAG.
    nouns
        Keep only the nouns.
    """
    if bool(texts) == (file is not None):
        raise InputError("Give either texts or --file FILE.")
    if file is None and reading != TextOptions():
        raise InputError("--text-column, --encoding and --sheet need --file.")
    refuse_overwrite(output, file, options.user_words, options.stop_words)
    if output is not None:
        check_writable(output)
    source: Iterable[str] = texts
    if file is not None:
        from korean_cbow.tables.texts import iter_texts

        source = iter_texts(file, **vars(reading))
    batches = token_columns(options.build(tokenizer), source, pos=pos, nouns=nouns)

    if output is not None:
        _save(batches, output)
        note("Wrote {path}.", path=output)
    elif wants_json.get():
        for batch in batches:
            for row in zip(*batch.values(), strict=True):
                print_json(dict(zip(batch, row, strict=True)))
    else:
        for batch in batches:
            print(_lines(batch), end="")


def _lines(batch: Columns) -> str:
    rows = batch["tokens"]
    if "tags" in batch:
        pairs = zip(rows, batch["tags"], strict=True)
        rows = [map("{}/{}".format, tokens, tags) for tokens, tags in pairs]
    return "".join("\t".join(row) + "\n" for row in rows)


def _save(batches: Iterable[Columns], output: Path) -> None:
    from korean_cbow.array_file import check_kind
    from korean_cbow.tables.read.source import file_ending
    from korean_cbow.tables.table import Batch
    from korean_cbow.tables.write import OUTPUT_ENDINGS, write_batches

    ending = file_ending(output)
    if wants_json.get() and ending not in (".json", ".jsonl"):
        raise InputError("--json does not fit the name {x}. End it in .jsonl or .json.", x=output)
    if ending in OUTPUT_ENDINGS and ending != ".tsv":
        tables = (Batch(list(it), list(it.values()), range(len(it["text"]))) for it in batches)
        write_batches(tables, output)
        return
    check_kind(output, "token", _is_plain_text, (".txt", ".tsv"))
    packed = output.suffix.lower() == ".gz"
    with (
        atomic_path(output) as scratch,
        gzip.open(scratch, "wb", 1) if packed else scratch.open("wb") as lines,
    ):
        lines.writelines(_lines(batch).encode() for batch in batches)


def _is_plain_text(path: Path) -> bool:
    from korean_cbow.tables.read.source import open_source

    with open_source(path) as source:
        return b"\0" not in source.stream.read(10_000)
