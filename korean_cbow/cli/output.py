"""Printing results and notes. Users' text is never read as markup or terminal commands."""

import codecs
import json
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from cyclopts import Parameter

JsonFlag = Annotated[bool, Parameter(name="--json", help="Print JSON instead of text.")]

_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def printable(value: object) -> str:
    """The value on one line, with no control characters."""
    return str(value).translate(_CONTROLS)


def note(message: str) -> None:
    """Tell the person something that is not a result."""
    for line in message.splitlines():
        print(printable(line), file=sys.stderr)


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
