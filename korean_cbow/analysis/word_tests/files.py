"""Reading word-similarity, analogy and sentence-similarity files, and scoring vectors on them."""

import csv
import re
from collections.abc import Sequence
from typing import Any

from korean_cbow.analysis.word_tests import (
    Analogy,
    Pair,
    correlate,
    score_analogies,
    score_similarity,
)
from korean_cbow.atomic import FilePath
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError
from korean_cbow.messages import Message
from korean_cbow.tables.read.lines import read_lines
from korean_cbow.text.normalize import normalize
from korean_cbow.text.tokenizer import Tokenizer

_SCORE = re.compile(r"-?(\d{1,9}\.?\d*|\.\d+)")
_STS_COLUMNS = ("sentence1", "sentence2", "score")
_SHAPES = Message(
    "Each line must hold two words or sentences and a score, or the four words of an analogy; "
    "a wider table needs columns named sentence1, sentence2 and score."
)


def score_file(
    vectors: WordVectors, path: FilePath, tokenizer: str | Tokenizer | None, weighting: str
) -> dict[str, Any]:
    """Run the test that the file holds. The tokenizer and the weighting serve sentence pairs."""
    pairs, analogies = read_questions(path)
    if analogies:
        test, figures = "analogy", score_analogies(vectors, analogies)
    elif 2 * sum(" " in pair.first + pair.second for pair in pairs) > len(pairs):
        test, figures = "sentence similarity", score_sentences(vectors, pairs, tokenizer, weighting)
    else:
        test, figures = "word similarity", score_similarity(vectors, pairs)
    return {"file": str(path), "test": test, **figures}


def score_table(results: list[dict[str, Any]]) -> tuple[list[str], list[list[Any]]]:
    """Column names, and a row for each result of `score_file` and each section of analogies."""
    columns = ["file", "test", "spearman", "pearson", "accuracy", "coverage", "covered", "total"]
    rows = []
    for result in results:
        rows.append(result)
        for name, figures in result.get("sections", {}).items():
            rows.append({**result, **figures, "test": f"analogy: {name}"})
    return columns, [list(map(row.get, columns)) for row in rows]


def score_sentences(
    vectors: WordVectors, pairs: Sequence[Pair], tokenizer: str | Tokenizer | None, weighting: str
) -> dict[str, Any]:
    """How well the cosines of sentence vectors follow the scores."""
    from korean_cbow.estimators.encoder import SentenceEncoder

    firsts, seconds, scores = zip(*pairs, strict=True)
    tokenizer = vectors.choose_tokenizer(tokenizer)
    encoder = SentenceEncoder(tokenizer=tokenizer, embedding=vectors, weighting=weighting)
    encoded = encoder.fit([*firsts, *seconds]).transform([*firsts, *seconds])
    return correlate(encoded[: len(pairs)], encoded[len(pairs) :], scores)


def read_questions(path: FilePath) -> tuple[list[Pair], list[Analogy]]:
    """A file's pairs or its analogies; the other list is empty. `#` or `:` opens a section."""
    pairs: list[Pair] = []
    analogies: list[Analogy] = []
    section, separator, columns = "", None, None
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or re.match(r"[#:]+(\s|$)|[#:][^\t,]*$", line):
            section = line.lstrip("#:").strip() or section
            continue
        is_first = separator is None
        separator = separator or next((mark for mark in "\t," if mark in line), " ")
        cells = _cells(line, separator)
        if is_first and set(_STS_COLUMNS) <= set(names := [cell.lower() for cell in cells]):
            columns = list(map(names.index, _STS_COLUMNS))
            continue
        if columns and len(cells) > max(columns):
            cells = [cells[column] for column in columns]
        is_scored = bool(_SCORE.fullmatch(cells[-1]))
        if len(cells) == 3 and is_scored and not analogies:
            pairs.append(Pair(cells[0], cells[1], float(cells[2])))
        elif len(cells) == 4 and not (pairs or columns) and (analogies or not is_scored):
            analogies.append(Analogy._make([*cells, section]))
        elif not (is_first and len(cells) == 3):  # That one is a header.
            raise InputError(
                "Cannot read line {n} of {file}. {fix}", n=number, file=path, fix=_SHAPES
            )
    if not pairs and not analogies:
        raise InputError("{file} holds no questions. {fix}", file=path, fix=_SHAPES)
    return pairs, analogies


def _cells(line: str, separator: str) -> list[str]:
    if separator == ",":
        try:
            cells = next(csv.reader([line]))
        except csv.Error:
            cells = [line]
    else:  # Quotes between tabs are text, as in KorSTS.
        cells = line.split() if separator == " " else line.rstrip().split(separator)
    return list(map(normalize, cells))
