"""Progress bars on standard error, shown only to a person and only for steps that last."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from threading import Lock
from typing import Any

from korean_cbow.messages import Message, as_message, translate

Advance = Callable[[float], None]

_QUIET_SECONDS = 0.5
_terminal = Lock()  # One bar at a time: the first step to last long enough keeps it.


@contextmanager
def progress(description: str | Message, total: float | None = None) -> Iterator[Advance]:
    """Yield `advance(amount)`, which any thread may call."""
    if not _is_watched():
        yield lambda amount: None
        return

    title = str(as_message(description))  # Now, since other threads do not know the language.
    started, done, counting = time.monotonic(), 0.0, Lock()
    bar: Any = None

    def advance(amount: float) -> None:
        nonlocal bar, done
        with counting:
            done += amount
            lasting = time.monotonic() - started > _QUIET_SECONDS
            if bar is None and lasting and _terminal.acquire(blocking=False):
                bar = _start_bar(title, total)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.stop()
            _terminal.release()


@cache
def mention(text: str) -> None:
    """Tell a person, once, why there is a wait."""
    if _is_watched():
        print(translate(text), file=sys.stderr)


def _is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules


def _start_bar(description: str, total: float | None) -> Any:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    cannot_draw = console.is_jupyter and find_spec("ipywidgets") is None  # rich would only warn.
    if cannot_draw:
        print(f"{description}...", file=sys.stderr)
    bar = Progress(console=console, transient=True, redirect_stdout=False, disable=cannot_draw)
    bar.add_task(escape(description), total=total)
    bar.start()
    return bar
