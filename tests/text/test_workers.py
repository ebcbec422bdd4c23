"""Large batches, from every kind of process that users start them in."""

import multiprocessing
import os
import subprocess
import sys

import joblib
import pytest

from korean_cbow import InputError, get_tokenizer
from korean_cbow.text.batches import process_map

PREAMBLE = """
from korean_cbow import get_tokenizer
texts = [f"{number} " + "x" * 20 + " 좋다" for number in range(20_000)]
def check():
    tokenizer = get_tokenizer("mecab", stop_words=["다"])
    assert tokenizer.morphs_all(texts)[::99] == [tokenizer.morphs(text) for text in texts[::99]]
    import multiprocessing
    print(len(multiprocessing.active_children()), flush=True)
"""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv("KOREAN_CBOW_THREADS", "2")


@pytest.fixture
def script(tmp_path):
    def run(code):
        path = tmp_path / "script.py"
        path.write_text(PREAMBLE + code, encoding="utf-8")
        done = subprocess.run([sys.executable, path], capture_output=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode().split()

    return run


def worker_ids():
    return set(process_map(lambda _: os.getpid(), range(8)))


def test_workers_are_reused():
    ids = worker_ids() | worker_ids() | worker_ids()
    assert os.getpid() not in ids
    assert len(ids) <= 2


def test_one_core_starts_no_worker(monkeypatch):
    monkeypatch.setenv("KOREAN_CBOW_THREADS", "1")
    assert worker_ids() == {os.getpid()}


def test_a_dead_worker_loses_no_result():
    caller = os.getpid()

    def work(number):
        if number == 3 and os.getpid() != caller:
            os._exit(1)
        return number

    assert list(process_map(work, range(6))) == list(range(6))
    assert caller not in worker_ids()


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(InputError, match="limit"):
        get_tokenizer().morphs_all(["좋다"] * 20 + ["가" * 1_000_001])


def test_a_script_needs_no_main_guard(script):
    assert script("print('once'); check()") == ["once", "2"]


@pytest.mark.parametrize(
    "method", sorted({"spawn", "fork"} & {*multiprocessing.get_all_start_methods()})
)
def test_children_work_and_daemons_stay_in_process(script, method):
    code = f"""
if __name__ == "__main__":
    import multiprocessing
    check()
    for daemon in (True, False):
        child = multiprocessing.get_context({method!r}).Process(target=check, daemon=daemon)
        child.start()
        child.join()
"""
    assert script(code) == ["2", "0", "2"]


def test_joblib_workers_take_a_started_tokenizer():
    tokenizer, texts = get_tokenizer(), ["x" * 20 + " 좋다"] * 20_000
    expected = tokenizer.tabbed_all(texts[:1]) * len(texts)
    jobs = [joblib.delayed(tokenizer.tabbed_all)(texts)] * 2
    assert joblib.Parallel(n_jobs=2)(jobs) == [expected] * 2


def test_java_started_by_a_thread_leaves_output_workers_signals_and_exit_alone(script):
    pytest.importorskip("konlpy")
    code = """
import signal, threading
signal.signal(signal.SIGTERM, lambda *_: print("terminated"))
java = get_tokenizer("hannanum")
thread = threading.Thread(target=java.morphs, args=["좋다"])
thread.start()
thread.join()
check()
import jpype
jpype.java.lang.System.out.println("noise")
signal.raise_signal(signal.SIGTERM)
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("interrupted")
"""
    assert script(code) == ["2", "terminated", "interrupted"]


@pytest.mark.xdist_group("jvm")
def test_a_fork_after_java_started_is_refused_instead_of_hanging(monkeypatch):
    pytest.importorskip("konlpy")
    tokenizer = get_tokenizer("okt")
    tokenizer.morphs("좋다")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="spawn"):
        patch.setattr(os, "getpid", lambda: -1)
        tokenizer.morphs("좋다")


def test_a_model_can_be_updated_once_java_has_started(script):
    pytest.importorskip("konlpy")
    code = """
from korean_cbow import CBoWClassifier
get_tokenizer("hannanum").morphs("좋다")
model = CBoWClassifier().fit(["좋다", "싫다"], [1, 0])
print(model.partial_fit(["별로"], [0]).predict(["별로"])[0])
"""
    assert script(code) == ["0"]
