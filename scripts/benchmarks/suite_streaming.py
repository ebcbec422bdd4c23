"""`predict --file`, from CSV to CSV, beside a script of pandas and fastText."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.contenders import FastText
from benchmarks.harness import command, isolated, python, show, target
from benchmarks.public_sets import nsmc
from benchmarks.shapes import Shape, spliced

_PEER = """
import sys, fasttext, pandas
model, source, output = sys.argv[1:]
table = pandas.read_csv(source, keep_default_na=False)
labels, odds = fasttext.load_model(model).predict(table.text.str.replace("\\n", " ").tolist())
table["predicted_label"] = [best[0].removeprefix("__label__") for best in labels]
table["probability"] = [best[0] for best in odds]
table.to_csv(output, index=False)
"""


def run() -> None:
    reviews, rows = spliced(Shape(500_000)), []
    with TemporaryDirectory() as name:
        source, output, ours, theirs = (
            Path(name, file) for file in ("in.csv", "out.csv", "nsmc.kcbow", "nsmc.bin")
        )
        command("train", "--dataset", "nsmc", "-o", ours)
        isolated(_train_peer, theirs)
        for count, copies in ((50_000, 1), (500_000, 1), (500_000, 10)):
            block = reviews[:count].to_csv(header=False).encode()
            source.write_bytes(b"id,text,label\n" + block * copies)
            arguments = ("predict", "--model", ours, "--file", source, "-o", output)
            own = sorted((command(*arguments) for _ in range(3)), key=lambda it: it["seconds"])[1]
            peer = python("-c", _PEER, theirs, source, output)
            rows.append(
                {
                    "rows": count * copies,
                    "seconds": own["seconds"],
                    "peak_mb": own["peak_mb"],
                    "peer's seconds": peer["seconds"],
                    "peer's peak_mb": peer["peak_mb"],
                    "times as fast": peer["seconds"] / own["seconds"],
                }
            )
    show("predict --file, CSV to CSV, with models of NSMC", rows)
    *_, large, largest = rows
    for row in (large, largest):
        target(f"{row['rows']:,} rows, times as fast", row["times as fast"], at_least=8)
    target("memory at ten times the rows", largest["peak_mb"] / large["peak_mb"], at_most=1.3)
    target("time at ten times the rows", largest["seconds"] / large["seconds"], at_most=11)


def _train_peer(path: Path) -> dict[str, Any]:
    model = FastText(mecab=False)
    model.fit(*nsmc()[:2])
    model.save(path)
    return {}
