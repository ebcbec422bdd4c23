import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from korean_cbow import CBoWClassifier


@dataclass
class Server:
    model: Path
    url: str
    http: httpx.Client
    process: subprocess.Popen
    log: Path
    temp: Path

    def temp_files_left(self):
        """They are removed just after the answer is sent, so give that a moment."""
        deadline = time.monotonic() + 10
        while any(self.temp.iterdir()) and time.monotonic() < deadline:
            time.sleep(0.02)
        return list(self.temp.iterdir())


@contextmanager
def _running(classifier, folder, *options):
    """With no classifier, the bundled one."""
    model, log, temp = folder / "model.kcbow", folder / "log", folder / "temp"
    if classifier is None:
        model = "bundled"
    else:
        classifier.save(model)
    temp.mkdir()
    command = [sys.executable, "-m", "korean_cbow", "serve", "-m", model, "--port", "0", "--json"]
    command += options
    environment = {**os.environ, "TMPDIR": str(temp)}
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=environment) as server,
    ):
        try:
            line = server.stdout.readline()
            assert line, log.read_text("utf-8")
            url = json.loads(line)["url"]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                yield Server(model, url, http, server, log, temp)
        finally:
            server.terminate()
        # Whatever the tests sent, none of it was logged and nothing failed.
        assert server.stdout.read() == b""
    assert log.read_text("utf-8") == ""


@pytest.fixture
def running():
    return _running


@pytest.fixture(scope="session")
def classifier(sample):
    return CBoWClassifier(keep_sentences=True).fit(sample.text, sample.label)


@pytest.fixture(scope="session")
def server(classifier, tmp_path_factory):
    with _running(classifier, tmp_path_factory.mktemp("server")) as started:
        yield started


@pytest.fixture(scope="session")
def multi_label_server(sample, tmp_path_factory):
    pairs = zip(sample.text, sample.label, strict=True)
    labels = [[label, "<b>연기</b>"] if "연기" in text else [label] for text, label in pairs]
    classifier = CBoWClassifier().fit(sample.text, labels)
    with _running(classifier, tmp_path_factory.mktemp("multi_label")) as started:
        yield started
