"""How long the user of `label` waits, on 100,000 rows with 2,000 answers given."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

import numpy as np
import pandas as pd

from benchmarks.harness import show, target, timed
from benchmarks.public_sets import nsmc
from korean_cbow.labelling import Labelling
from korean_cbow.labelling.files import record_path

_ROWS, _GIVEN, _TIMED, _PAUSE = 100_000, 2_000, 100, 0.2


def run() -> None:
    texts, labels = (column[:_ROWS] for column in nsmc()[:2])
    with TemporaryDirectory() as folder:
        file, output = Path(folder, "raw.csv"), Path(folder, "labelled.csv")
        pd.DataFrame({"text": texts}).to_csv(file)
        with Labelling(texts, record_path(output), sorted(set(labels))) as labelling:
            for row in range(_GIVEN):
                labelling.answer(row, labels[row])
        line = [sys.executable, "-m", "korean_cbow", "label", file, "-o", output, "--port", "0"]
        started, waits = time.perf_counter(), []
        with subprocess.Popen([*line, "--json"], stdout=subprocess.PIPE) as server:
            try:
                url = json.loads(server.stdout.readline())["url"]
                question, first = _ask(f"{url}/state", {}), time.perf_counter() - started
                for _ in range(_TIMED):
                    time.sleep(_PAUSE)  # Far quicker than a person, so a refit is always running.
                    sent = {name: question[name] for name in ("row", "mark")}
                    sent["labels"] = [labels[question["row"]]]
                    question, seconds = timed(_ask, f"{url}/answer", sent)
                    waits.append(1_000 * seconds)
            finally:
                server.kill()
    row = {"first text, s": first, "next, median ms": np.median(waits), "longest ms": max(waits)}
    show("label: waiting", [row])
    target("first text, seconds", first, at_most=5)
    target("longest wait for the next, ms", max(waits), at_most=100)


def _ask(url: str, body: dict[str, Any]) -> dict[str, Any]:
    with urlopen(url, json.dumps(body).encode()) as answer:
        return json.load(answer)["question"]
