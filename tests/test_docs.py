"""Every example in the README and the docs, page by page, on small data."""

import os
import re
import shlex
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from korean_cbow import CBoWClassifier

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(<!-- background -->\n)?```(bash|python)\n(.*?)```", re.DOTALL)


@pytest.fixture
def workplace(tmp_path, monkeypatch, sample):
    """The files that the examples name, and a stand-in for NSMC made from the bundled sample."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("KOREAN_CBOW_DATA", str(tmp_path))
    sample[:600].to_csv("reviews.csv", index=False)
    sample[600:].to_csv("held_out.csv", index=False)
    sample[600:][["text"]].to_csv("new.csv", index_label="id")
    for name in ("corpus.txt", "unlabelled_reviews.txt"):
        Path(name).write_text("\n".join(sample.text), encoding="utf-8")
    nsmc = sample.assign(label=(sample.label == "긍정").astype(int)).rename(
        columns={"text": "document"}
    )
    nsmc[:600].to_csv("ratings_train.txt", sep="\t", index_label="id")
    nsmc[600:].to_csv("ratings_test.txt", sep="\t", index_label="id")
    CBoWClassifier().fit(sample.text[:600], sample.label[:600]).save("reviews.kcbow")


@pytest.mark.skipif(os.name == "nt", reason="the examples are written for bash")
@pytest.mark.usefixtures("workplace")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, cli):
    names = {"__name__": "example"}
    with ExitStack() as running:
        for in_background, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
            if language == "python":
                exec(compile(code, page.name, "exec"), names)
                continue
            for line in code.replace("\\\n", "").splitlines():
                words = shlex.split(line, comments=True)
                if in_background:
                    start(words, running)
                elif words:
                    run_line(line, words, cli)


def run_line(line, words, cli):
    if words[0] == "korean-cbow" and not {"|", ">", "<"} & set(words):
        done = cli(*words[1:])  # In this process, which spares a start for each line.
        assert done.code == 0, f"{line}\n{done.err}"
    elif words[0] == "scripts/run":
        # The script installs into .venv, so it runs only where the tests came from there too.
        is_ours = Path(sys.prefix) == ROOT / ".venv"
        subprocess.run([ROOT / words[0] if is_ours else "korean-cbow", *words[1:]], check=True)
    elif words[0] != "scripts/test":  # That one is running now.
        subprocess.run(["bash", "-eo", "pipefail", "-c", line], check=True)


def start(words, running):
    """Run a server until the page ends, and wait for its port."""
    process = psutil.Popen(words)

    def stop():
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()

    running.callback(stop)
    if "--port" in words:
        address, deadline = (
            ("127.0.0.1", int(words[words.index("--port") + 1])),
            time.monotonic() + 120,
        )
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(address) == 0:
                    return
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
            }
