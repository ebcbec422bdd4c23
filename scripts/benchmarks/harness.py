"""Running a measurement in a fresh process, and printing tables and targets."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import Any

import psutil

missed_targets: list[str] = []


def data_folder() -> Path:
    """The public data sets, laid out as docs/benchmarks.md describes."""
    if "KOREAN_CBOW_DATA" not in os.environ:
        sys.exit("Set KOREAN_CBOW_DATA to the folder of public data sets; see docs/benchmarks.md.")
    return Path(os.environ["KOREAN_CBOW_DATA"])


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    """The result of a call and the seconds it took."""
    started = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - started


def median_seconds(work: Callable[..., Any], *arguments: Any) -> float:
    """Of up to five calls. A call of seconds is steady enough to need fewer."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 4:
        times.append(timed(work, *arguments)[1])
    return median(times)


def isolated(work: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
    """Run `work` in a fresh process; its figures, plus `peak_mb` for it and its children."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        worker = pool.submit(os.getpid).result()
        future = pool.submit(work, *arguments)
        peak = watch_peak_mb(worker, future.done)
        return {**future.result(), "peak_mb": peak}


def command(*arguments: object) -> dict[str, Any]:
    """Run `korean-cbow` with the arguments; its `seconds`, `peak_mb` and `output`."""
    return python("-m", "korean_cbow", *arguments)


def python(*arguments: object) -> dict[str, Any]:
    with TemporaryFile() as output, TemporaryFile() as errors:
        started = time.perf_counter()
        line = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(line, stdout=output, stderr=errors)
        peak = watch_peak_mb(process.pid, lambda: process.poll() is not None)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{line} failed: {errors.read().decode()}")
        return {"seconds": seconds, "peak_mb": peak, "output": output.read().decode()}


def watch_peak_mb(pid: int, finished: Callable[[], bool]) -> int:
    """The largest resident memory of a process and its children together, sampled every 20 ms."""
    root, peak, polls = psutil.Process(pid), 0, 0
    children: list[psutil.Process] = []
    while not finished():
        with suppress(psutil.Error):
            if polls % 10 == 0:  # Listing processes costs far more than reading their memory.
                children = root.children(recursive=True)
            peak = max(peak, sum(process.memory_info().rss for process in [root, *children]))
        polls += 1
        time.sleep(0.02)
    return round(peak / 1e6)


def show(title: str, rows: Sequence[dict[str, Any]]) -> None:
    """Print rows as a Markdown table."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(_cell(row.get(column, '')) for column in columns)} |", flush=True)


def target(name: str, value: float, at_least: float = -1e30, at_most: float = 1e30) -> None:
    """Print a figure against its target, and remember a miss for the exit code."""
    met = at_least <= value <= at_most
    goal = f">= {at_least:.4g}" if at_least > -1e30 else f"<= {at_most:.4g}"
    print(f"{'met   ' if met else 'MISSED'} {name}: {_cell(value)} (target {goal})", flush=True)
    if not met:
        missed_targets.append(name)


def _cell(value: Any) -> str:
    return (
        f"{value:.4g}"
        if isinstance(value, float) and abs(value) < 1e4
        else (f"{value:,.0f}" if isinstance(value, float) else str(value))
    )
