"""Pipes, terminals and signals, with the command line in a process of its own."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from subprocess import PIPE

import pytest

from korean_cbow.cli import main

COMMAND = [sys.executable, "-m", "korean_cbow"]
SPLIT = [*COMMAND, "tokenize", "--tokenizer", "whitespace"]
TEXT = "꿀잼 똠 👍"
STOPS = [getattr(signal, it) for it in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, it)]
posix = pytest.mark.skipif(os.name == "nt", reason="Windows cannot send a process these signals")


def run(*arguments, encoding, stdin=b""):
    """`encoding` stands for that of the locale, which Windows gives to a pipe."""
    variables = os.environ | {"PYTHONIOENCODING": encoding}
    return subprocess.run(arguments, input=stdin, capture_output=True, env=variables)


@pytest.mark.parametrize("encoding", ["", "cp949", "cp1252"])
def test_pipes_get_utf8(encoding):
    assert run(*SPLIT, TEXT, encoding=encoding).stdout.decode().split() == TEXT.split()
    piped = run(*SPLIT, "--file", "-", "--json", encoding=encoding, stdin=TEXT.encode())
    assert TEXT in piped.stdout.decode()
    assert json.loads(piped.stdout)["text"] == TEXT
    refused = run(*SPLIT, "--file", TEXT, encoding=encoding)
    assert refused.returncode == 2
    assert f"{TEXT} does not exist" in refused.stderr.decode()


def test_a_terminal_keeps_its_encoding(monkeypatch):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(shown := Terminal(), "cp949"))
    main([*SPLIT[len(COMMAND) :], TEXT])
    assert shown.getvalue().decode("cp949").split() == ["꿀잼", "똠", r"\U0001f44d"]


@pytest.mark.parametrize("lines", [1, 50_000])
def test_a_closed_pipe_is_no_error(lines):
    with subprocess.Popen([*SPLIT, "--file", "-"], stdin=PIPE, stdout=PIPE, stderr=PIPE) as child:
        child.stdout.close()
        child.stdout = None
        _, errors = child.communicate(f"{TEXT}\n".encode() * lines)
    assert (child.returncode, errors) == (0, b"")


@pytest.mark.skipif(os.name != "nt", reason="only Windows forbids such a name")
def test_a_bad_file_name_is_not_taken_for_a_closed_pipe(tmp_path):
    assert run(*SPLIT, TEXT, "-o", str(tmp_path / "a?/b.txt"), encoding="").returncode == 2


@pytest.fixture
def writing(tmp_path):
    """Start a command that has written some rows and is waiting for more."""
    children = []

    def start(output, before=()):
        child = subprocess.Popen(
            [*before, *SPLIT, "--file", "-", "-o", tmp_path / output],
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=os.environ | {"TMPDIR": str(tmp_path)},
        )
        children.append(child)
        while not any(path.is_file() and path.stat().st_size for path in tmp_path.rglob("*")):
            child.stdin.write(f"{TEXT * 20}\n".encode() * 2_000)
            child.stdin.flush()
            time.sleep(0.05)
        return child

    yield start
    for child in children:
        with child:
            child.kill()


@posix
@pytest.mark.parametrize(
    ("output", "name"), [("a.csv", "SIGTERM"), ("a.xlsx", "SIGHUP"), ("a.parquet", "SIGTERM")]
)
def test_text_is_private_while_written_and_gone_once_stopped(writing, tmp_path, output, name):
    child = writing(output)
    assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}
    child.send_signal(number := getattr(signal, name))
    assert child.communicate()[1] == b""
    assert child.returncode == 128 + number
    assert list(tmp_path.iterdir()) == []


@posix
def test_nohup_still_keeps_a_command_running(writing, tmp_path):
    child = writing("a.csv", before=["nohup"])
    child.send_signal(signal.SIGHUP)
    child.communicate()
    assert child.returncode == 0
    assert list(tmp_path.iterdir()) == [tmp_path / "a.csv"]


@pytest.mark.parametrize("number", STOPS)
def test_a_repeated_signal_does_not_cut_the_clean_up(tmp_path, number):
    code = f"""
import shutil, signal, sys
from korean_cbow.cli import main
remove = shutil.rmtree
def interrupted(*arguments, **options):
    signal.raise_signal({number:d})
    remove(*arguments, **options)
shutil.rmtree = interrupted
sys.addaudithook(lambda event, _: event == "os.rename" and signal.raise_signal({number:d}))
main(sys.argv[1:])
"""
    arguments = [*SPLIT[len(COMMAND) :], TEXT, "-o", str(tmp_path / "a.txt")]
    assert run(sys.executable, "-B", "-c", code, *arguments, encoding="").returncode == 128 + number
    assert list(tmp_path.iterdir()) == []


def test_a_command_gives_the_signals_back(cli):
    before = list(map(signal.getsignal, STOPS))
    assert cli(*SPLIT[len(COMMAND) :], TEXT).code == 0
    assert list(map(signal.getsignal, STOPS)) == before
