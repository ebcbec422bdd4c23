"""How long the user of `label` waits, on 100,000 rows with 2,000 answers given."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.request import urlopen

import numpy as np
import pandas as pd

from benchmarks.harness import show, target, timed, watch_peak_mb
from benchmarks.public_sets import nsmc
from korean_cbow.labelling import Labelling
from korean_cbow.labelling.files import record_path

_ROWS, _GIVEN, _TIMED, _PAUSE = 100_000, 2_000, 100, 0.2


class Page(NamedTuple):
    """`label`, at the moment when it has served its first text."""

    url: str
    question: dict[str, Any]
    seconds: float
    peak_mb: int


def run() -> None:
    texts, labels = (column[:_ROWS] for column in nsmc()[:2])
    with TemporaryDirectory() as folder:
        file, output = Path(folder, "raw.csv"), Path(folder, "labelled.csv")
        pd.DataFrame({"text": texts}).to_csv(file)
        with Labelling(texts, record_path(output), sorted(set(labels))) as labelling:
            for row in range(_GIVEN):
                labelling.answer(row, labels[row])
        with label_page(file, output) as page:
            question, waits = page.question, []
            for _ in range(_TIMED):
                time.sleep(_PAUSE)  # Far quicker than a person, so a refit is always running.
                sent = {name: question[name] for name in ("row", "mark")}
                sent["labels"] = [labels[question["row"]]]
                question, seconds = timed(_ask, f"{page.url}/answer", sent)
                waits.append(1_000 * seconds)
    first = page.seconds
    row = {"first text, s": first, "next, median ms": np.median(waits), "longest ms": max(waits)}
    show("label: waiting", [row])
    target("first text, seconds", first, at_most=5)
    target("longest wait for the next, ms", max(waits), at_most=100)


@contextmanager
def label_page(file: Path, output: Path, *options: str) -> Iterator[Page]:
    """Run `label` for the length of the block."""
    line = [sys.executable, "-m", "korean_cbow", "label", file, "-o", output, *options]
    started = time.perf_counter()
    with subprocess.Popen([*line, "--port", "0", "--json"], stdout=subprocess.PIPE) as server:

        def first_text() -> tuple[str, dict[str, Any], float]:
            url = json.loads(server.stdout.readline())["url"]
            return url, _ask(f"{url}/state", {}), time.perf_counter() - started

        try:
            with ThreadPoolExecutor(1) as waiting:
                first = waiting.submit(first_text)
                peak = watch_peak_mb(server.pid, first.done)
            yield Page(*first.result(), peak)
        finally:
            server.kill()


def _ask(url: str, body: dict[str, Any]) -> dict[str, Any]:
    with urlopen(url, json.dumps(body).encode()) as answer:
        return json.load(answer)["question"]
