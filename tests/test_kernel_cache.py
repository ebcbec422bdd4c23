"""The kernel cache, in new processes that run a small copy of the package."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import korean_cbow

PACKAGE = Path(korean_cbow.__file__).parent
SOURCES = {
    "constants": """
STEP = 1
OFFSET = 0
UNUSED = 5
""",
    "helpers": """
from collections import namedtuple
import numpy as np
from numba.extending import intrinsic
from korean_cbow import constants
from korean_cbow.constants import STEP
from korean_cbow.kernels import kernel

Pair = namedtuple("Pair", "wanted other")
TABLE = np.zeros(2_000, np.int64)

def _extra():
    return 0

@intrinsic
def spelled_out(_, number):
    def emit(context, builder, signature, arguments):
        return builder.add(arguments[0], arguments[0].type(_extra()))
    return number(number), emit

@kernel(inline="always")
def helper(number, times=2):
    return spelled_out(times * number) + STEP + constants.OFFSET + TABLE[1_000]
""",
    "work": """
from korean_cbow.helpers import helper
from korean_cbow.kernels import kernel

@kernel(fastmath={"reassoc", "nsz", "arcp"})
def work(pair):
    return helper(pair.wanted)
""",
}
RUN = """
from korean_cbow.helpers import Pair
from korean_cbow.work import work
{before}
print([int(work(Pair(10, 20))), len(work.stats.cache_hits)])
"""
COMPILED, LOADED = [21, 0], [21, 1]


class Install:
    def __init__(self, root):
        self.root, self.package = root, root / "korean_cbow"
        self.package.mkdir()
        shutil.copytree(PACKAGE / "messages", self.package / "messages")
        for name in ("__init__.py", "kernels.py", "kernel_cache.py", "cache.py", "progress.py"):
            shutil.copy(PACKAGE / name, self.package)
        for name, source in SOURCES.items():
            (self.package / f"{name}.py").write_text(source, "utf-8")

    def run(self, before="", **variables):
        """The kernel's answer, and whether it came from the cache."""
        variables = {
            "KOREAN_CBOW_CACHE": str(self.root / "home"),
            "NUMBA_CACHE_DIR": "",
        } | variables
        return python(RUN.format(before=before), self.root, variables)

    def edit(self, module, old, new):
        path = self.package / f"{module}.py"
        source = path.read_text("utf-8")
        assert old in source
        path.write_text(source.replace(old, new), "utf-8")

    def files(self):
        return sorted(self.root.rglob("*.nbc"))


def python(code, folder, variables):
    done = subprocess.run(
        [sys.executable, "-B", "-W", "error", "-c", code],
        cwd=folder,
        env=os.environ | variables,
        input=b"",
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout)


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


def test_each_change_that_a_kernel_reaches_is_seen_and_leaves_no_old_file(install):
    assert install.run() == COMPILED
    for module, old, new, answer in [
        ("constants", "STEP = 1", "STEP = 2", 22),
        ("constants", "OFFSET = 0", "OFFSET = 1", 23),
        ("helpers", "+ STEP", "- STEP", 19),
        ("helpers", "times=2", "times=3", 29),
        ("helpers", "return 0", "return 4", 33),
        ("helpers", "np.int64)", "np.int64); TABLE[1_000] = 1", 34),
    ]:
        install.edit(module, old, new)
        assert install.run() == [answer, 0], new
    assert len(install.files()) == 1
    install.edit("helpers", "wanted other", "other wanted")
    assert install.run() == [64, 0]


def test_other_edits_compile_nothing(install):
    assert install.run() == COMPILED
    install.edit("constants", "UNUSED = 5", "UNUSED = 6")
    install.edit("work", "@kernel", "# A comment.\n@kernel")
    assert install.run() == LOADED


def test_a_process_that_outlives_an_upgrade_leaves_no_stale_kernel(install):
    upgrade = "import pathlib; pathlib.Path('korean_cbow/constants.py').write_bytes(%r)"
    assert install.run(upgrade % b"STEP = 2; OFFSET = 0") == COMPILED
    assert install.run() == [22, 0]


def test_a_damaged_file_is_written_again(install):
    install.run()
    [path] = install.files()
    whole, middle = path.read_bytes(), path.stat().st_size // 2
    for damaged in (b"", whole[:middle], whole[:middle] + b"\xff" * 8 + whole[middle + 8 :]):
        path.write_bytes(damaged)
        assert install.run() == COMPILED
    assert install.run() == LOADED


def test_a_read_only_install_uses_the_users_cache_or_none(install):
    (install.package / "__pycache__").touch()  # Unlike permissions, a file in the way stops root.
    assert [install.run(), install.run()] == [COMPILED, LOADED]
    shutil.rmtree(install.root / "home")
    (install.root / "home").touch()
    assert install.run() == COMPILED


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size")
def test_a_full_disk_stops_nothing(install):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert install.run(full) == COMPILED
    assert {path.stat().st_size for path in install.files()} == {100}
    assert install.run() == COMPILED


def test_files_that_are_long_unused_are_removed(install):
    (folder := install.root / "chosen" / "korean-cbow").mkdir(parents=True)
    for name in ("old.nbc", "recent.nbc"):
        (folder / name).touch()
    later = time.time() + 31 * 24 * 3600
    os.utime(folder / "recent.nbc", (later, later))
    install.run(f"import time; time.time = lambda: {later}", NUMBA_CACHE_DIR=str(folder.parent))
    assert [path.name[:4] for path in sorted(folder.iterdir())] == ["rece", "work"]


def test_every_kernel_has_this_cache_and_one_fingerprint_in_every_process():
    sources = {path: path.read_text("utf-8") for path in sorted(PACKAGE.rglob("*.py"))}
    assert [path.name for path, text in sources.items() if "njit" in text] == ["kernels.py"]
    modules = [
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for path, text in sources.items()
        if "\n@kernel" in text
    ]
    code = f"""
import importlib, json
from korean_cbow.kernel_cache import fingerprint
values = [it for name in {modules} for it in vars(importlib.import_module(name)).values()]
print(json.dumps([fingerprint(it).hex() for it in values if hasattr(it, "py_func")]))
"""
    first, second = (python(code, PACKAGE.parent, {"PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second
    assert len(first) >= len(modules) > 0
