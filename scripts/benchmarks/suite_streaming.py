"""`predict --file` on 500,000 rows and on 5 million."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import command, show, target
from benchmarks.shapes import Shape, spliced


def run() -> None:
    block, rows = spliced(Shape(500_000)).to_csv(header=False).encode(), []
    with TemporaryDirectory() as folder:
        source = Path(folder, "in.csv")
        for blocks in (1, 10):
            with source.open("wb") as file:
                file.writelines([b"id,text,label\n", *[block] * blocks])
            result = command("predict", "--file", source, "-o", Path(folder, "out.csv"))
            rows.append(
                {
                    "rows": 500_000 * blocks,
                    "seconds": result["seconds"],
                    "peak_mb": result["peak_mb"],
                }
            )
    show("predict --file, CSV to CSV, bundled model", rows)
    target("memory at ten times the rows", rows[1]["peak_mb"] / rows[0]["peak_mb"], at_most=1.3)
    target("time at ten times the rows", rows[1]["seconds"] / rows[0]["seconds"], at_most=11)
