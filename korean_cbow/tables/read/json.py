"""Reading JSON Lines, and JSON documents that hold a list of rows."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import Any

from korean_cbow.errors import InputError
from korean_cbow.tables.cells import to_json
from korean_cbow.tables.read.lines import BATCH_ROWS
from korean_cbow.tables.read.plain import numbered
from korean_cbow.tables.table import Batch, FileName, Table

JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
MAX_JSON_KEYS = 1_000  # Each key is a column, so ids used as keys would take quadratic memory.
_OPENING = re.compile(r'(?m)^\s*(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
_PREAMBLE_CHARACTERS = 2_000
_WHOLE_OBJECT = re.compile(r'\{\s*"[^"]*"\s*:.*\}')
_WHOLE_VALUE = re.compile(r'\{.*\}|\[.*\]|".*"')
_decode = json.JSONDecoder(strict=False).decode  # Lets a raw tab stand in a text.
_Rows = tuple[Sequence[int], list[Any], list[str] | None]


def is_json_lines(start: str, ending: str) -> bool:
    """Whether the file's first lines mostly stand alone, rather than being parts of a document."""
    lines = [line for line in map(str.strip, start.split("\n", 20)[:20]) if line]
    whole = _WHOLE_VALUE if ending in JSON_ENDINGS else _WHOLE_OBJECT
    count = sum(bool(whole.fullmatch(line)) for line in lines)
    is_long_enough = len(lines) > 1 or (ending in JSON_ENDINGS[1:] and lines[0][0] != "[")
    return is_long_enough and count * 2 >= len(lines) and not lines[0].endswith(("[", "{", ","))


def is_json_document(start: str, ending: str) -> bool:
    """Also with a comment or a code fence above it, so that its lines are never taken for texts."""
    if ending not in JSON_ENDINGS and not start.startswith("```"):
        return bool(_OPENING.match(start))
    is_named = ending in JSON_ENDINGS and start.lstrip().startswith(("[", "{"))
    return is_named or bool(_OPENING.search(start, 0, _PREAMBLE_CHARACTERS))


def read_json_lines(name: FileName, batches: Iterator[list[str]]) -> Table:
    def parse(numbers: Sequence[int], lines: list[str]) -> _Rows:
        lines = [line.strip(" \t\xa0\ufeff") for line in lines]
        if not all(lines):
            numbers, lines = list(compress(numbers, lines)), list(filter(None, lines))
        try:
            rows = _decode(f"[{','.join(lines)}]")  # One call is several times as fast.
        except (ValueError, RecursionError):
            rows = []
        if len(rows) != len(lines):
            rows = [_parse(line, name, number) for number, line in zip(numbers, lines, strict=True)]
        return numbers, rows, lines

    return _table(name, (parse(*part) for part in numbered(batches)))


def read_json_document(name: FileName, text: str) -> Table:
    """The whole document is held in memory; its rows are numbered in place of lines."""
    rows = _find_rows(_parse(text, name, 1), name)
    numbers = range(1, len(rows) + 1)
    parts = (slice(start, start + BATCH_ROWS) for start in range(0, len(rows) or 1, BATCH_ROWS))
    return _table(name, ((numbers[part], rows[part], None) for part in parts))


def _parse(text: str, name: FileName, line: int) -> Any:
    try:
        return _decode(text)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        facts = {"line": line, "file": name, "at": getattr(error, "colno", 1)}
        raise InputError(
            "Line {line:,} of {file} is not valid JSON at character {at:,}. Fix it.", **facts
        ) from error


def _find_rows(document: Any, name: FileName) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    tables = [key for key, value in document.items() if _holds_objects(value)]
    if len(tables) > 1:
        facts = {"file": name, "keys": ", ".join(tables)}
        raise InputError("{file} holds several lists of rows ({keys}). Keep one.", **facts)
    if tables:
        return document[tables[0]]
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if all(isinstance(value, dict) for value in values):
        keys = dict.fromkeys(chain.from_iterable(values))
        if not all(map(str.isdecimal, keys)):
            return values
        # Column by column, as pandas writes by default.
        return [{column: cells.get(key) for column, cells in document.items()} for key in keys]
    return [document]


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _table(name: FileName, parts: Iterator[_Rows]) -> Table:
    keys: dict[str, None] = {}  # Only ever grows, so a column keeps its position.

    def batch(numbers: Sequence[int], rows: list[Any], written: list[str] | None) -> Batch:
        if set(map(type, rows)) - {dict}:
            rows = [_as_object(*pair, name) for pair in zip(numbers, rows, strict=True)]
            written = None
        keys.update(dict.fromkeys(chain.from_iterable(rows)))
        if len(keys) > MAX_JSON_KEYS:
            raise InputError(
                "The rows of {file} have over {limit:,} different keys, which is the limit. Give "
                "every row the same keys, such as text and label.",
                file=name,
                limit=MAX_JSON_KEYS,
            )
        columns = [[row.get(key) for row in rows] for key in keys]
        return Batch(list(keys), columns, numbers, written or list(map(to_json, rows)))

    batches = (batch(*part) for part in parts)
    return Table(name, next(batches), batches, may_nest=True)


def _as_object(number: int, row: Any, name: FileName) -> dict[str, Any]:
    if isinstance(row, list):
        return {f"column_{at}": cell for at, cell in enumerate(row, 1)}
    if isinstance(row, dict):
        return row
    if isinstance(row, str) or row is None:
        return {"text": row}
    raise InputError('Row {n:,} of {file} is not like {{"text": "..."}}.', n=number, file=name)
