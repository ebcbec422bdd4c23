"""The server under 32 clients, beside the same server round TF-IDF + LinearSVC."""

import asyncio
import json
import multiprocessing
import pickle
import statistics
import time
from collections.abc import Sequence
from itertools import cycle
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.contenders import tfidf_svm
from benchmarks.harness import command, show, target
from benchmarks.public_sets import nsmc
from korean_cbow.model.file import load_model
from korean_cbow.model.model import as_records
from korean_cbow.parallel import slices
from korean_cbow.server.run import HOST, serve
from korean_cbow.tables.datasets import dataset_files

CLIENTS = 32
BATCH = 100
SECONDS = 60
SINGLE_REQUESTS = 2_000

Records = list[dict[str, Any]]


class Peer:
    """A scikit-learn pipeline with the model's `classify`. LinearSVC has no probabilities."""

    def __init__(self, pipeline: Any) -> None:
        self.pipeline = pipeline

    def classify(self, texts: Sequence[str], min_probability: float) -> dict[str, list[Any]]:
        blank = [None] * len(texts)
        labels = self.pipeline.predict(texts).tolist()
        return {"label": labels, "probability": blank, "reason": blank}


class Exchange:
    """A request, encoded once, and the answer that it must get."""

    def __init__(self, expected: Records) -> None:
        body = json.dumps({"texts": [row["text"] for row in expected]}, ensure_ascii=False).encode()
        head = f"POST /predict HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {len(body)}\r\n\r\n"
        self.request, self.expected, self.checked = head.encode() + body, expected, b""

    async def is_right(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bool:
        """Bare streams, since an HTTP library would take more of the cores than the server."""
        writer.write(self.request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        # Bytes that were once found right need no parsing again.
        if body != self.checked and json.loads(body) == self.expected:
            self.checked = body
        return head.startswith(b"HTTP/1.1 200") and body == self.checked


def run() -> None:
    train_file, test_file = dataset_files("nsmc")
    with TemporaryDirectory() as folder:
        model, peer = Path(folder, "model.kcbow"), Path(folder, "peer.pickle")
        command("train", train_file, "-o", model)
        printed = command("predict", "--model", model, "--file", test_file, "--json")["output"]
        expected = [json.loads(line) for line in printed.split("\n") if line]
        peer_expected = _train_peer(peer, [row["text"] for row in expected])
        ours, theirs = _measure(model, expected), _measure(peer, peer_expected)
    show(
        f"{CLIENTS} clients for {SECONDS} s, batches of {BATCH}; then one sentence at a time",
        [{"model": "korean-cbow", **ours}, {"model": "TF-IDF + LinearSVC", **theirs}],
    )
    target("failed or wrong answers", ours["wrong"] + theirs["wrong"], at_most=0)
    target("server speed over the peer's", ours["sentences/s"] / theirs["sentences/s"], at_least=2)
    target("server memory, late over early", ours["late MB"] / ours["early MB"], at_most=1.05)


def _train_peer(saved: Path, texts: list[str]) -> Records:
    peer = Peer(tfidf_svm().fit(*nsmc()[:2]))
    saved.write_bytes(pickle.dumps(peer))
    return as_records(texts, peer.classify(texts, 0.0))


def _serve(file: Path, urls: Connection) -> None:
    model = load_model(file) if file.suffix == ".kcbow" else pickle.loads(file.read_bytes())
    serve(model, port=0, ready=lambda url, _: urls.send(url))


def _measure(file: Path, expected: Records) -> dict[str, Any]:
    context = multiprocessing.get_context("spawn")
    urls, sender = context.Pipe(duplex=False)
    server = context.Process(target=_serve, args=(file, sender))
    server.start()
    sender.close()
    try:
        port = int(urls.recv().rpartition(":")[2])
        return asyncio.run(_load(port, psutil.Process(server.pid), expected))
    finally:
        server.terminate()
        server.join()


async def _load(port: int, server: psutil.Process, expected: Records) -> dict[str, Any]:
    batches = cycle([Exchange(expected[part]) for part in slices(len(expected), BATCH)])
    connections = [await asyncio.open_connection(HOST, port) for _ in range(CLIENTS)]
    sentences = wrong = 0

    async def ask(exchange: Exchange, connection: Any) -> float:
        nonlocal sentences, wrong
        sent = time.perf_counter()
        is_right = await exchange.is_right(*connection)
        sentences, wrong = sentences + len(exchange.expected), wrong + (not is_right)
        return time.perf_counter() - sent

    async def client(connection: Any) -> None:
        while time.perf_counter() < started + SECONDS:
            await ask(next(batches), connection)

    async def megabytes_after(share: float) -> float:
        await asyncio.sleep(share * SECONDS)
        return server.memory_info().rss / 1e6

    started = time.perf_counter()
    samples = megabytes_after(1 / 6), megabytes_after(1)
    early, late, *_ = await asyncio.gather(*samples, *map(client, connections))
    speed = sentences / (time.perf_counter() - started)
    waits = [await ask(Exchange([row]), connections[0]) for row in expected[:SINGLE_REQUESTS]]
    for _, writer in connections:
        writer.close()
    percentiles = statistics.quantiles(waits, n=100)
    return {
        "sentences/s": speed,
        "wrong": wrong,
        "early MB": early,
        "late MB": late,
        "one sentence, median ms": 1e3 * percentiles[49],
        "99th percentile ms": 1e3 * percentiles[98],
    }
