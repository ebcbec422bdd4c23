"""The `tokenize` command."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.atomic import check_writable, refuse_overwrite
from korean_cbow.cli.input_options import TextOptions, TokenizerOptions
from korean_cbow.cli.output import note, print_json, wants_json
from korean_cbow.errors import InputError
from korean_cbow.tables.read.source import file_ending
from korean_cbow.tables.write.tokens import token_lines, write_tokens
from korean_cbow.text.stream import token_columns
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
        if wants_json.get() and file_ending(output) not in (".json", ".jsonl"):
            raise InputError(
                "--json does not fit the name {x}. End it in .jsonl or .json.", x=output
            )
    source: Iterable[str] = texts
    if file is not None:
        from korean_cbow.tables.texts import iter_texts

        source = iter_texts(file, **vars(reading))
    batches = token_columns(options.build(tokenizer), source, pos=pos, nouns=nouns)

    if output is not None:
        write_tokens(batches, output)
        note("Wrote {path}.", path=output)
    elif wants_json.get():
        for batch in batches:
            for row in zip(*batch.values(), strict=True):
                print_json(dict(zip(batch, row, strict=True)))
    else:
        for batch in batches:
            print(token_lines(batch), end="")
