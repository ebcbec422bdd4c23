"""Time and peak memory of `read_examples` on each kind of file, at two sizes ten times apart."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from benchmarks.harness import isolated, show, target
from benchmarks.shapes import Shape, spliced
from korean_cbow.tables.examples import read_labelled
from korean_cbow.tables.write import write_table

ROWS, GROWTH = 50_000, 10
_WARM_UP_ROWS = 100
_FEWER_IN_FOLDER = 10  # Each text there is a file, so it gets a tenth of the rows.
_ALLOWANCE = 1.5  # For noise, and for data that has outgrown the processor's caches.


def _nested_json(table: pd.DataFrame, path: Path) -> None:
    rows = [
        {"id": number, "data": {"text": text}, "annotations": [{"label": label}]}
        for number, text, label in table.itertuples()
    ]
    path.write_text(json.dumps({"rows": rows}, ensure_ascii=False), encoding="utf-8")


def _zip(table: pd.DataFrame, path: Path) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("reviews.csv", table.to_csv(index=False))


def _folder(table: pd.DataFrame, path: Path) -> None:
    for number, text, label in table.itertuples():
        (path / label).mkdir(parents=True, exist_ok=True)
        (path / label / f"{number}.txt").write_text(text, encoding="utf-8")


def _kakao(table: pd.DataFrame, path: Path) -> None:
    lines = (
        f"2024년 1월 {1 + 28 * number // len(table)}일 오후 3:15, {label} : {text}\n"
        for number, text, label in table.itertuples()
    )
    path.write_text("".join(lines), encoding="utf-8")


def _markdown(table: pd.DataFrame, path: Path) -> None:
    escaped = table.text.str.replace("|", "\\|")
    lines = (f"| {text} | {label} |\n" for text, label in zip(escaped, table.label, strict=True))
    path.write_text("".join(["| text | label |\n|---|---|\n", *lines]), encoding="utf-8")


def _cp949(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, encoding="cp949", errors="replace")


# Name: the file's ending, and what writes it.
FORMATS: dict[str, tuple[str, Callable[[pd.DataFrame, Path], None]]] = {
    "CSV": (".csv", write_table),
    "CSV in CP949": (".csv", _cp949),
    "CSV in a zip": (".zip", _zip),
    "xlsx": (".xlsx", write_table),
    "Parquet": (".parquet", write_table),
    "nested JSON": (".json", _nested_json),
    "Markdown": (".md", _markdown),
    "KakaoTalk": (".txt", _kakao),
    "a folder for each label": ("", _folder),
}


def run() -> None:
    table, rows = spliced(Shape(GROWTH * ROWS)).astype(str), []
    for name, (ending, write) in FORMATS.items():
        least = ROWS // _FEWER_IN_FOLDER if write is _folder else ROWS
        with TemporaryDirectory() as folder:
            paths = []
            for size in (_WARM_UP_ROWS, least, GROWTH * least):
                paths.append(Path(folder, f"rows-{size}{ending}"))
                write(table[:size], paths[-1])
            label_column = "sender" if write is _kakao else None
            small, large = (isolated(_read, path, paths[0], label_column) for path in paths[1:])
        rows.append(
            {"format": name}
            | {key: f"{small[key]:,} / {large[key]:,}" for key in ("rows", "peak_mb")}
            | {"seconds": f"{small['seconds']:.2f} / {large['seconds']:.2f}"}
            | {"growth": large["seconds"] / small["seconds"]}
        )
    show(f"read_examples: a file / one {GROWTH} times as large, in CPU seconds", rows)
    for row in rows:
        target(f"{row['format']}, growth in time", row["growth"], at_most=_ALLOWANCE * GROWTH)


def _read(path: Path, warm_up: Path, label_column: str | None) -> dict[str, float]:
    """Without the time of imports, which would hide how the rest grows."""
    read_labelled(warm_up, label_column=label_column)
    started = time.process_time()
    examples, _ = read_labelled(path, label_column=label_column)
    return {"seconds": time.process_time() - started, "rows": len(examples)}
