"""Printing results and notes. Users' text is never read as markup or terminal commands."""

import codecs
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import Any

from korean_cbow.messages import Message, Term, as_message, translate
from korean_cbow.report import printable

wants_json = ContextVar("wants_json", default=False)  # Whether the command line has --json.
began: ContextVar[float] = ContextVar("began")  # `time.monotonic`, before the command's imports.


def say(message: str | Message, /, **fields: Any) -> None:
    """Print a line of a result."""
    print(printable(as_message(message, **fields)))


def heading(message: str | Message, /, **fields: Any) -> None:
    """Print a line of a result, after a blank one."""
    print("\n" + printable(as_message(message, **fields)))


def note(message: str | Message, /, **fields: Any) -> None:
    """Tell the person something that is not a result.

    With no fields a string is no template, so that this can be any function's `notify`.
    """
    text = str(as_message(message, **fields)) if fields else translate(str(message))
    for line in text.splitlines():
        print(printable(line), file=sys.stderr)


def print_result(value: Any, text: Message | Callable[[], None]) -> None:
    """Print the value as JSON, or else a sentence or whatever `text` prints."""
    if wants_json.get():
        print_json(value)
    else:
        text() if callable(text) else say(text)


def announce_url(url: str) -> None:
    """Flushed, since a program may be waiting for it."""
    print_result({"url": url}, Message("Serving on {url} (Ctrl+C stops it)", url=url))
    sys.stdout.flush()


def titles(columns: Iterable[str]) -> list[Term]:
    """Headings for people, from column names that files and JSON keep in English."""
    return [Term(column.replace("_", " ")) for column in columns]


def print_json(value: Any) -> None:
    """One line of JSON, escaped to ASCII unless standard output is UTF-8."""
    is_utf8 = codecs.lookup(sys.stdout.encoding or "ascii").name == "utf-8"
    print(json.dumps(value, ensure_ascii=not is_utf8, default=lambda array: array.tolist()))


def print_table(
    headers: Sequence[object], rows: Iterable[Sequence[object]], *, tight: bool = False
) -> None:
    """An aligned table; floats get four decimals. A tight one has two spaces between columns."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object) -> Text:
        if isinstance(value, Text):
            return value
        if isinstance(value, float):
            return Text(f"{value:.4f}")
        return Text("-" if value is None else printable(value))

    padding = (0, 1, 0, 0 if tight else 1)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=padding)
    for header in headers:
        table.add_column(cell(header), overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    Console(width=output_width()).print(table)


def output_width() -> int:
    """The terminal's columns; for a pipe or a file, enough that rows stay on one line."""
    from rich.console import Console

    return Console().width if sys.stdout.isatty() else 400
