"""The default model beside fastText and TF-IDF on NSMC: all of it, a little, and none."""

import json
import os
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from benchmarks.contenders import BUNDLED, OURS, PEERS, contest
from benchmarks.harness import command, isolated, median_seconds, python, show, target
from benchmarks.public_sets import nsmc

_ONE_TEXT = 1.2


def run() -> None:
    data = nsmc()
    command("evaluate")  # Compiles the kernels, if this is the first run.
    ours, *peers = rows = [isolated(contest, name, data) for name in (OURS, *PEERS)]
    bundled = isolated(contest, BUNDLED, data)
    del bundled["accuracy"], bundled["train_s"]  # Its labels are its own.
    show("NSMC, from raw text", [*rows, bundled])
    target("accuracy", ours["accuracy"], at_least=88.5)
    _beside(ours, peers, train_s=7, predict_s=15, one_text_us=_ONE_TEXT)
    _beside(bundled, peers, predict_s=8, one_text_us=_ONE_TEXT)
    for count in (500, 5_000):
        few = (data[0][:count], data[1][:count], *data[2:])
        ours, *peers = rows = [isolated(contest, name, few) for name in (OURS, *PEERS)]
        show(f"The first {count:,} training reviews", rows)
        _beside(ours, peers, predict_s=8, one_text_us=_ONE_TEXT)

    whole = command("evaluate", "--dataset", "nsmc", "--json")
    target("calibration error", json.loads(whole["output"])["calibration_error"], at_most=0.02)
    target("evaluate, peak MB", whole["peak_mb"], at_most=1_000)

    warm = median_seconds(command, "predict", "꿀잼")
    importing = median_seconds(python, "-c", "import sklearn.svm, pandas")
    target("predict process, seconds", warm, at_most=importing)
    target("the first after installing", median_seconds(_first_predict), at_most=1.5 * warm)


def _beside(ours: dict[str, Any], peers: list[dict[str, Any]], **goals: float) -> None:
    for step, goal in goals.items():
        speed_up = min(peer[step] for peer in peers) / ours[step]
        target(f"{ours['model']}, {step}: times as fast as the fastest peer", speed_up, goal)


def _first_predict() -> None:
    with TemporaryDirectory() as empty:
        caches = dict.fromkeys(["NUMBA_CACHE_DIR", "KOREAN_CBOW_CACHE"], empty)
        with patch.dict(os.environ, caches):
            command("predict", "꿀잼")
