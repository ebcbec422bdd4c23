"""korean-cbow vectors: train, query, score and convert word vectors."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from korean_cbow.atomic import check_writable, refuse_overwrite
from korean_cbow.cli.output import JsonFlag, note, print_json, print_table, printable
from korean_cbow.cli.recipe_options import key_values
from korean_cbow.cli.tokenizer_options import TokenizerOptions
from korean_cbow.embeddings.builders import (
    DEFAULT_BUILDER,
    DEFAULT_DIM,
    build_vectors,
    check_params,
    check_sizes,
)
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.formats.files import choose_format, what_is_lost
from korean_cbow.embeddings.table import DEFAULT_TOP, WordVectors
from korean_cbow.errors import check_name
from korean_cbow.text.tokenizers import DEFAULT_TOKENIZER, TOKENIZERS

app = App(name="vectors", help="Train, query, score, plot and convert word vectors.")
app.command(
    "korean_cbow.cli.plot:plot", name="plot", help="Draw words, similarities or learning curves."
)

TrustPickle = Annotated[
    bool, Parameter(help="Load a gensim pickle, which can run any code: only if you trust it.")
]
Format = Annotated[
    str | None,
    Parameter(
        help="kvec, word2vec, word2vec-binary, fasttext-binary, glove or swivel. "
        "By default the output's ending decides."
    ),
]
VectorFile = Annotated[Path, Parameter(help="A vector file of any supported format.")]
Token = Annotated[str, Parameter(help="One token, as the tokenizer writes it.")]
Top = Annotated[int, Parameter(help="How many words to list.")]


@app.command
def train(
    corpus: list[Path],
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    embedding: str = DEFAULT_BUILDER,
    embedding_param: list[str] | None = None,
    dim: int = DEFAULT_DIM,
    random_state: Annotated[int | None, Parameter(name="--seed")] = None,
    tokenizer: str = DEFAULT_TOKENIZER,
    tokenized: bool = False,
    tokenizer_options: TokenizerOptions | None = None,
    format: Format = None,
    json: JsonFlag = False,
) -> None:
    """Train word vectors on text files.

    Parameters
    ----------
    corpus
        Text files, plain or gzipped, or tables with a column of text.
    output
        The vector file to write. Only .kvec keeps everything.
    embedding
        word2vec, fasttext, lsa, lsa-tfidf, lsa-context, ppmi, sppmi, glove, swivel or nplm.
    embedding_param
        A setting of the builder, as KEY=VALUE. Repeat it for more.
    dim
        The length of a vector.
    random_state
        Gives the same vectors on every run; word2vec and fasttext then use one core.
    tokenizer
        The tokenizer that splits the corpus, or that has split it.
    tokenized
        The corpus is already split into tokens by spaces.
    """
    params = key_values("--embedding-param", embedding_param or [])
    options = tokenizer_options or TokenizerOptions()
    check_params(embedding, params)
    check_sizes(dim, random_state)
    inputs = *corpus, params.get("start_from"), options.user_words, options.stop_words
    format = _checked_format(output, format, *inputs)
    tokens = TokenCorpus.build(options.build(tokenizer), sources=corpus, tokenized=tokenized)
    vectors = build_vectors(embedding, tokens, dim=dim, random_state=random_state, params=params)
    _save(vectors, output, format, json, tokens=tokens.token_count, history=vectors.history)


@app.command
def similar(
    vectors: VectorFile,
    word: Token,
    /,
    *,
    top: Top = DEFAULT_TOP,
    trust_pickle: TrustPickle = False,
    json: JsonFlag = False,
) -> None:
    """List the words nearest to a word."""
    _print_words(WordVectors.load(vectors, trust_pickle).most_similar(word, top), json)


@app.command
def analogy(
    vectors: VectorFile,
    a: Token,
    b: Token,
    c: Token,
    /,
    *,
    top: Top = DEFAULT_TOP,
    trust_pickle: TrustPickle = False,
    json: JsonFlag = False,
) -> None:
    """A is to B as C is to what?"""
    _print_words(WordVectors.load(vectors, trust_pickle).analogy(a, b, c, top), json)


@app.command
def score(
    vectors: VectorFile,
    tests: list[Path],
    /,
    *,
    tokenizer: str | None = None,
    weighting: Literal["sum", "sif"] = "sif",
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    trust_pickle: TrustPickle = False,
    json: JsonFlag = False,
) -> None:
    """Score vectors on word-similarity, analogy and sentence-similarity files.

    Parameters
    ----------
    vectors
        The vector file.
    tests
        Files of scored pairs or of analogies; the content tells which.
    tokenizer
        For sentence pairs. By default the one that the vectors record, else mecab.
    weighting
        For sentence pairs.
    output
        Also write the table as CSV, xlsx, JSON or Parquet.
    """
    import pandas as pd

    from korean_cbow.analysis.word_tests.files import score_file, score_table
    from korean_cbow.tables.write import check_output, write_table

    if output:
        check_output(output)
    refuse_overwrite(output, vectors, *tests)
    table = WordVectors.load(vectors, trust_pickle)
    recorded = table.tokenizer_name if table.tokenizer_name in TOKENIZERS else None
    name = tokenizer or recorded or DEFAULT_TOKENIZER
    check_name("tokenizer", name, TOKENIZERS)
    results = [score_file(table, path, name, weighting) for path in tests]
    columns, rows = score_table(results)
    if output:
        write_table(pd.DataFrame(rows, columns=columns), output)
    if json:
        print_json(results)
    else:
        print_table(columns, rows)


@app.command
def convert(
    vectors: VectorFile,
    output: Annotated[Path, Parameter(alias="-o")],
    *,
    format: Format = None,
    trust_pickle: TrustPickle = False,
    json: JsonFlag = False,
) -> None:
    """Write a vector file in another format."""
    format = _checked_format(output, format, vectors)
    _save(WordVectors.load(vectors, trust_pickle), output, format, json)


def _checked_format(output: Path, format: str | None, *inputs: object) -> str:
    refuse_overwrite(output, *inputs)
    check_writable(output)
    return choose_format(output, format)


def _save(vectors: WordVectors, output: Path, format: str, json: bool, **figures: object) -> None:
    vectors.save(output, format)
    if lost := what_is_lost(vectors, format):
        note(f"The {format} format leaves out {', '.join(lost)}; a .kvec file keeps everything.")
    if json:
        sizes = {"words": len(vectors), "dim": vectors.dim}
        print_json({"output": str(output), "format": format, **sizes, **figures})
    else:
        print(printable(f"Wrote {len(vectors):,} words of {vectors.dim} dimensions to {output}."))


def _print_words(words: list[tuple[str, float]], json: bool) -> None:
    if json:
        print_json([{"word": word, "cosine": cosine} for word, cosine in words])
    else:
        print_table(["word", "cosine"], words)
