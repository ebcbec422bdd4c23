import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from korean_cbow.bundled import SAMPLE_REVIEWS
from korean_cbow.cli import main
from korean_cbow.errors import has_gensim

# Tests read messages in English, whatever the system's language; so do the processes they start.
os.environ["KOREAN_CBOW_LANGUAGE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where gensim is absent, skip a test that asked for it; but not those of that very case."""
    report = yield
    excused = not has_gensim() and item.path.stem not in ("test_commands", "test_without_gensim")
    if excused and report.failed and "needs gensim" in report.longreprtext:
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, "needs gensim")
    return report


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """Or which tests ran them uncompiled would depend on their order."""
    from korean_cbow.model.model import plain_budget

    plain_budget.left = 0


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KOREAN_CBOW_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets; tests that need it skip without it."""
    folder = os.environ.get("KOREAN_CBOW_DATA")
    if not folder or not Path(folder, "nsmc").is_dir():
        pytest.skip("needs the public data sets: set KOREAN_CBOW_DATA to their folder")
    return Path(folder)


@pytest.fixture(scope="session")
def sample():
    """The bundled reviews, as a table of text and label."""
    from korean_cbow import read_examples

    return read_examples(SAMPLE_REVIEWS)


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, from the PATH."""
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None
    )
    if not program:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield started
        started.close()


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def json_lines(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def cli(capfd):
    """Run the command line in this process."""

    def run(*arguments):
        capfd.readouterr()
        code = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code or 0
        return Outcome(code, *capfd.readouterr())

    return run
