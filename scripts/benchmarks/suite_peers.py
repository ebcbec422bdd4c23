"""The default model beside fastText and TF-IDF on NSMC."""

import json
import subprocess
import sys
from statistics import median

from benchmarks.contenders import FASTTEXT_MECAB, OURS, PEERS, contest
from benchmarks.harness import command, isolated, show, target, timed
from benchmarks.public_sets import nsmc


def run() -> None:
    data = nsmc()
    command("evaluate", "--preset", "fast")  # Compiles the kernels, if this is the first run.
    ours, *peers = rows = [isolated(contest, name, data) for name in (OURS, *PEERS)]
    show("NSMC, from raw text", rows)
    target("accuracy", ours["accuracy"], at_least=88.5)
    for step, goal in (("train_s", 5), ("predict_s", 8)):
        speed_up = min(peer[step] for peer in peers) / ours[step]
        target(f"{step}, times as fast as the fastest peer", speed_up, at_least=goal)
    with_mecab = next(peer for peer in peers if peer["model"] == FASTTEXT_MECAB)
    ratio = with_mecab["one_text_us"] / ours["one_text_us"]
    target("one text, times as fast as fastText with Mecab", ratio, at_least=1)

    whole = command("evaluate", "--dataset", "nsmc", "--json")
    target("calibration error", json.loads(whole["output"])["calibration_error"], at_most=0.02)
    target("evaluate, peak MB", whole["peak_mb"], at_most=1_000)

    predicting = _process_seconds("-m", "korean_cbow", "predict", "꿀잼")
    importing = _process_seconds("-c", "import sklearn.svm, pandas")
    target("predict process, seconds", predicting, at_most=importing)


def _process_seconds(*arguments: str) -> float:
    line = [sys.executable, *arguments]
    return median(timed(subprocess.run, line, capture_output=True, check=True)[1] for _ in range(3))
