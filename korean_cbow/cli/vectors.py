"""korean-cbow vectors: train, query, score, plot and convert word vectors."""

from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

from korean_cbow.atomic import check_writable, refuse_overwrite
from korean_cbow.cli.input_options import TokenizerOptions
from korean_cbow.cli.output import note, print_result, print_table, titles
from korean_cbow.cli.recipe_options import key_values
from korean_cbow.cli.result_options import Seed, TablePath, check_outputs
from korean_cbow.embeddings import builders
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.formats.files import choose_format, what_is_lost
from korean_cbow.embeddings.table import DEFAULT_TOP, WordVectors
from korean_cbow.errors import InputError, check_name
from korean_cbow.messages import Message
from korean_cbow.text.tokenizers import DEFAULT_TOKENIZER, TOKENIZERS

app = App(name="vectors", help="Train, query, score, plot and convert word vectors.")

Trust = Annotated[bool, Parameter(help="Load a gensim pickle, which can run any code.")]
Output = Annotated[Path, Parameter(alias="-o")]
VectorFile = Annotated[Path, Parameter(help="A vector file of any supported format.")]
Word = Annotated[str, Parameter(help="A token, or a word that the tokenizer can split.")]
Top = Annotated[int, Parameter(help="How many words to list.")]

_USUAL_WORDS = {"pca": 100, "tsne": 100, "similarity": 15}


@app.command
def train(
    corpus: list[Path],
    /,
    *,
    output: Output,
    embedding: str = builders.DEFAULT_BUILDER,
    embedding_param: list[str] | None = None,
    dim: int = builders.DEFAULT_DIM,
    random_state: Annotated[int | None, Parameter(name="--seed")] = None,
    tokenizer: str = DEFAULT_TOKENIZER,
    tokenized: bool = False,
    options: TokenizerOptions = TokenizerOptions(),
    format: str | None = None,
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
    format
        kvec, word2vec, word2vec-binary, fasttext-binary, glove or swivel. By default the output's
        ending decides.
    """
    params = key_values("embedding_params", embedding_param)
    builders.check_params(embedding, params)
    builders.check_sizes(dim, random_state)
    inputs = *corpus, params.get("start_from"), options.user_words, options.stop_words
    format = _checked_format(output, format, *inputs)
    tokens = TokenCorpus.build(options.build(tokenizer), sources=corpus, tokenized=tokenized)
    settings: dict[str, Any] = {"dim": dim, "random_state": random_state, "params": params}
    vectors = builders.build_vectors(embedding, tokens, **settings)
    _save(vectors, output, format, tokens=tokens.token_count, history=vectors.history)


@app.command
def similar(
    vectors: VectorFile, word: Word, /, *, top: Top = DEFAULT_TOP, trust_pickle: Trust = False
) -> None:
    """List the words nearest to a word."""
    _print_words(WordVectors.load(vectors, trust_pickle).most_similar(word, top))


@app.command
def analogy(
    vectors: VectorFile,
    a: Word,
    b: Word,
    c: Word,
    /,
    *,
    top: Top = DEFAULT_TOP,
    trust_pickle: Trust = False,
) -> None:
    """A is to B as C is to what?"""
    _print_words(WordVectors.load(vectors, trust_pickle).analogy(a, b, c, top))


@app.command
def score(
    vectors: VectorFile,
    tests: list[Path],
    /,
    *,
    tokenizer: str | None = None,
    weighting: Literal["sum", "sif"] = "sif",
    output: TablePath = None,
    trust_pickle: Trust = False,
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
    """
    import pandas as pd

    from korean_cbow.analysis.word_tests.files import score_file, score_table
    from korean_cbow.tables.write import write_table

    check_outputs([vectors, *tests], table=output)
    table = WordVectors.load(vectors, trust_pickle)
    if tokenizer:
        check_name("tokenizer", tokenizer, TOKENIZERS)
    results = [score_file(table, path, tokenizer or None, weighting) for path in tests]
    columns, rows = score_table(results)
    if output:
        write_table(pd.DataFrame(rows, columns=columns), output)
    print_result(results, lambda: print_table(titles(columns), rows))


@app.command
def plot(
    vectors: Path,
    /,
    *words: str,
    output: Output,
    kind: Literal["pca", "tsne", "similarity", "curves"] = "pca",
    top: int | None = None,
    all_words: bool = False,
    random_state: Seed = None,
    trust_pickle: Trust = False,
) -> None:
    """Draw words, similarities or learning curves.

    Parameters
    ----------
    vectors
        The vector file.
    words
        The words to draw. By default the file's commonest nouns, verbs and adjectives.
    output
        The picture to write: .png, .svg or .pdf.
    kind
        A map of the words by pca or tsne, a heat map of their similarity, or learning curves.
    top
        With no words, how many to draw: by default 100 on a map and 15 on a heat map.
    all_words
        With no words, draw particles, endings and punctuation too.
    """
    from korean_cbow.analysis.word_views import content_words_of, word_cosines, word_points
    from korean_cbow.report.canvas import save_picture
    from korean_cbow.report.word_plots import learning_curves, similarity_map, word_map

    check_outputs([vectors], picture=output)
    if top is not None and (words or top < 2):
        raise InputError("Give words, or --top with a number from 2 up, but not both.")
    if kind == "curves" and (words or top):
        raise InputError("Learning curves take no words and no --top.")
    if all_words and (words or kind == "curves"):
        raise InputError("--all-words applies only to a map or a heat map with no words given.")
    if random_state is not None and kind != "tsne":
        raise InputError("--seed applies only to --kind tsne.")
    table = WordVectors.load(vectors, trust_pickle)
    chosen = list(words)
    if not words and kind != "curves":
        count = top or _USUAL_WORDS[kind]
        chosen = table.words[:count] if all_words else content_words_of(table, count)
    drawn: dict[str, Any]
    if kind == "curves":
        figure, drawn = learning_curves(table.history), {"history": table.history}
    elif kind == "similarity":
        cosines = word_cosines(table, chosen)
        figure = similarity_map(cosines)
        drawn = {"words": cosines.index, "cosines": cosines.to_numpy()}
    else:
        points = word_points(table, chosen, kind, random_state)
        figure, drawn = word_map(points), {"words": points.index, "points": points.to_numpy()}
    save_picture(figure, output)
    result = {"output": str(output), "kind": kind, **drawn}
    print_result(result, Message("Wrote {path}.", path=output))


@app.command
def convert(
    vectors: VectorFile, output: Output, *, format: str | None = None, trust_pickle: Trust = False
) -> None:
    """Write a vector file in another format.

    Parameters
    ----------
    output
        The vector file to write. Only .kvec keeps everything.
    format
        kvec, word2vec, word2vec-binary, fasttext-binary, glove or swivel. By default the output's
        ending decides.
    """
    format = _checked_format(output, format, vectors)
    _save(WordVectors.load(vectors, trust_pickle), output, format)


def _checked_format(output: Path, format: str | None, *inputs: object) -> str:
    refuse_overwrite(output, *inputs)
    check_writable(output)
    return choose_format(output, format)


def _save(vectors: WordVectors, output: Path, format: str, **figures: object) -> None:
    vectors.save(output, format)
    if lost := ", ".join(map(str, what_is_lost(vectors, format))):
        note("The {x} format leaves out {y}; a .kvec file keeps everything.", x=format, y=lost)
    facts = {"output": str(output), "format": format, "words": len(vectors), "dim": vectors.dim}
    wrote = Message("Wrote {words:,} words of {dim} dimensions to {output}.", **facts)
    print_result(facts | figures, wrote)


def _print_words(words: list[tuple[str, float]]) -> None:
    listed = [{"word": word, "cosine": cosine} for word, cosine in words]
    print_result(listed, lambda: print_table(titles(["word", "cosine"]), words))
