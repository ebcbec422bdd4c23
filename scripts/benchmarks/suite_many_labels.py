"""`train` and `predict` with thousands of labels, of two rows each."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import command, show, target
from benchmarks.shapes import Shape, spliced


def run() -> None:
    rows = []
    with TemporaryDirectory() as folder:
        data, model, output = (Path(folder, name) for name in ("a.csv", "a.kcbow", "b.csv"))
        for labels in (500, 1_250, 2_500, 5_000):
            table = spliced(Shape(2 * labels))
            table.assign(label=[f"주제{row // 2}" for row in table.index]).to_csv(data, index=False)
            trained = command("train", data, "--label-column", "label", "-o", model)
            used = command("predict", "--model", model, "--file", data, "-o", output)
            rows.append(
                {
                    "labels": labels,
                    "train_s": trained["seconds"],
                    "peak_mb": trained["peak_mb"],
                    "file_mb": model.stat().st_size / 1e6,
                    "predict_s": used["seconds"],
                }
            )
    show("Labels of two rows each", rows)
    for figure in ("train_s", "peak_mb", "file_mb"):
        target(f"{figure} at ten times the labels", rows[-1][figure] / rows[0][figure], at_most=10)
