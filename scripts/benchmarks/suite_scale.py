"""Time and peak memory of every command and public method, as the data grows in each way.

A whole run is long, so KOREAN_CBOW_SHAPES can choose among `SHAPES`, as in "small,nsmc".
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import korean_cbow
from benchmarks.harness import command, isolated, show, timed
from benchmarks.shapes import Shape, spliced
from benchmarks.suite_label_page import label_page
from korean_cbow.analysis.summary.labelling import MOST_LABELS

# Name: its column's title, and the shape.
SHAPES = {
    "small": ("1,000 rows", Shape(1_000)),
    "nsmc": ("NSMC", Shape(149_995)),
    "large": ("10 x NSMC", Shape(1_499_950)),
    "long": ("long texts", Shape(1_500, reviews_a_text=99)),
    "20-labels": ("20 labels", Shape(149_995, 20)),
    "500-labels": ("500 labels", Shape(149_995, 500)),
}
# Name: its arguments, and whether labels matter to it. ppmi is the builder, as the quickest.
COMMANDS = {
    "train": ("train {data} -o {model}", True),
    "evaluate": ("evaluate {data}", True),
    "predict": ("predict -m {model} --file {data} -o {folder}/out.csv", True),
    "predict --top 3": ("predict -m {model} --file {data} -o {folder}/out.csv --top 3", True),
    "info": ("info {model}", True),
    "summarize": ("summarize {raw} -m {model} --by shop --report {folder}/summary.html", True),
    "explain": ("explain -m {model} 연기는좋았지만지루했다", True),
    "check": ("check {data}", True),
    "tune --seconds 10": ("tune {data} -o {folder}/tuned.kcbow --seconds 10", True),
    "compare": ("compare {data} --embedding ppmi --weighting sum", True),
    "cluster": ("cluster {data} -o {folder}/out.csv", False),
    "tokenize": ("tokenize --file {data} -o {folder}/tokens.txt", False),
    "vectors train": ("vectors train {folder}/tokens.txt --embedding ppmi -o {vectors}", False),
    "vectors similar": ("vectors similar {vectors} 영화", False),
    "vectors analogy": ("vectors analogy {vectors} 배우 연기 감독", False),
    "vectors score": ("vectors score {vectors} {folder}/pairs.csv", False),
    "vectors plot": ("vectors plot {vectors} 영화 배우 연기 감독 -o {folder}/words.png", False),
    "vectors convert": ("vectors convert {vectors} -o {folder}/words.vec", False),
}


def run() -> None:
    chosen = (os.environ.get("KOREAN_CBOW_SHAPES") or ",".join(SHAPES)).split(",")
    if not set(chosen) <= set(SHAPES):
        sys.exit(f"KOREAN_CBOW_SHAPES takes some of: {','.join(SHAPES)}")
    commands: dict[str, dict[str, Any]] = {}
    methods: dict[str, dict[str, Any]] = {}
    for title, shape in (SHAPES[name] for name in chosen):
        with TemporaryDirectory() as folder:
            paths = _write_files(shape, Path(folder))
            for name, seconds, peak_mb in _time_commands(paths, shape.labels):
                figure = f"{seconds:.1f} / {peak_mb}"
                commands.setdefault(name, {"command": name})[title] = figure
                print(f"{title}, {name}: {figure}", flush=True)
            for name, figure in isolated(_time_methods, paths).items():
                methods.setdefault(name, {"method": name})[title] = figure
    show("Commands: seconds / peak MB", list(commands.values()))
    show("Python: seconds, and the peak of the process", list(methods.values()))


def _write_files(shape: Shape, folder: Path) -> dict[str, Path]:
    """The paths that `COMMANDS` name. `raw` has the texts with no labels, over a year and shops."""
    names = {"data": "data.csv", "raw": "raw.csv", "model": "model.kcbow", "vectors": "words.kvec"}
    paths, table = {key: folder / name for key, name in names.items()}, spliced(shape)
    table.to_csv(paths["data"], index=False)
    dates = pd.date_range("2024-01-01", "2024-12-31", len(table)).date
    table[["text"]].assign(date=dates, shop=table.index % 20).to_csv(paths["raw"], index=False)
    (folder / "pairs.csv").write_text("영화,배우,7\n연기,배우,8\n감독,시간,2\n", encoding="utf-8")
    return paths | {"folder": folder}


def _time_commands(paths: dict[str, Path], labels: int) -> Iterator[tuple[str, float, int]]:
    """The name, seconds and peak MB of each command; past two labels, of those they matter to."""
    every = labels == 2
    for name, (line, needs_labels) in COMMANDS.items():
        if (needs_labels or every) and (name != "summarize" or labels <= MOST_LABELS):
            result = command(*(word.format(**paths) for word in line.split()))
            yield name, result["seconds"], result["peak_mb"]
    if every:
        with label_page(paths["raw"], paths["folder"] / "out.csv", "--labels", "긍정,부정") as page:
            yield "label, to the first text", page.seconds, page.peak_mb


def _time_methods(paths: dict[str, Any]) -> dict[str, float]:
    seconds: dict[str, float] = {}

    def measure(name: str, work: Any, *arguments: Any) -> Any:
        result, seconds[name] = timed(work, *arguments)
        return result

    warm = korean_cbow.CBoWClassifier().fit(["가나 다", "라마 바"] * 5, [0, 1] * 5)
    warm.partial_fit(["가나"], [0]).explain("가나")
    warm.predict(["가나"] * 200)  # Enough to load the compiled kernels.
    data: pd.DataFrame = measure("read_examples", korean_cbow.read_examples, paths["data"])
    model = measure("fit", korean_cbow.CBoWClassifier().fit, data.text, data.label)
    for name in ("predict", "predict_proba", "classify"):
        measure(name, getattr(model, name), data.text)
    measure("score", model.score, data.text, data.label)
    measure("explain", model.explain, data.text[0])
    measure("save", model.save, paths["model"])
    measure("load", model.load, paths["model"])
    measure("partial_fit, 1,000 rows", model.partial_fit, data.text[:1_000], data.label[:1_000])
    if paths["vectors"].exists():
        vectors = measure("WordVectors.load", korean_cbow.WordVectors.load, paths["vectors"])
        measure("Tokenizer.tabbed_all", korean_cbow.get_tokenizer().tabbed_all, data.text)
        encoder = korean_cbow.SentenceEncoder(embedding=vectors)
        measure("SentenceEncoder.fit", encoder.fit, data.text)
        measure("SentenceEncoder.transform", encoder.transform, data.text)
    return seconds
