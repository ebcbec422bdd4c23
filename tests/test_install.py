"""The scripts choose a good Python; a wheel and a git URL each give a working product."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*line, **options):
    done = subprocess.run(list(map(str, line)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(os.name == "nt", reason="the scripts are written for bash")
@pytest.mark.parametrize(
    ("minors", "chosen"),
    [
        ({"python3": 14, "python3.12": 12}, "python3.12"),
        ({"python3": 15, "python": 11}, "python"),
        ({"python3": 12, "python3.13": 13}, "python3"),
        ({"python3": 14}, "python3"),
        ({"python3": 9, "python3.15": 15}, "python3.15"),
        ({"python3": 10}, "none"),
    ],
)
def test_the_scripts_prefer_a_python_that_has_gensim(minors, chosen, tmp_path):
    for name, minor in minors.items():
        posing = f"import sys; sys.version_info = (3, {minor}, 0); $2"
        script = f'#!/bin/sh\nexec "{sys.executable}" -S -c "{posing}"\n'
        (tmp_path / name).write_text(script, encoding="utf-8")
        (tmp_path / name).chmod(0o755)
    line = 'source scripts/environment; PATH="$0"; best_python || echo none'
    assert run("bash", "-c", line, tmp_path, cwd=ROOT).strip() == chosen


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_main_job_runs_from_an_install(route, tmp_path):
    pip = [sys.executable, "-m", "pip"]
    if route == "git" and not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("needs a git checkout")
    source = ROOT if route == "wheel" else f"git+{ROOT.as_uri()}"
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source)

    # The new environment borrows this one's libraries, which spares installing them again.
    venv.create(home := tmp_path / "environment")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    Path(paths["purelib"], "borrowed.pth").write_text(
        sysconfig.get_path("purelib"), encoding="utf-8"
    )
    python, program = (Path(paths["scripts"], name) for name in ("python", "korean-cbow"))
    run(
        *pip,
        "--python",
        python,
        "install",
        "--no-deps",
        "--ignore-installed",
        *tmp_path.glob("*.whl"),
    )

    (package := Path(paths["purelib"], "korean_cbow")).resolve(strict=True)
    assert (package / "py.typed").exists()
    shown = run(python, "-c", "import korean_cbow; print(korean_cbow.__file__)", cwd=tmp_path)
    assert Path(shown.strip()).parent.samefile(package)
    assert run(program, "--help", "--language", "ko", cwd=tmp_path).startswith("사용법")
    if route == "git":  # The same code as the wheel's, so it need only have all its files.
        tracked = run(
            "git", "ls-tree", "-r", "--name-only", "HEAD", "korean_cbow", "data", cwd=ROOT
        )
        assert all((package / it.removeprefix("korean_cbow/")).is_file() for it in tracked.split())
        return
    assert json.loads(run(program, "predict", "꿀잼", "--json", cwd=tmp_path))["label"] == "긍정"
    demo = json.loads(run(program, "evaluate", "--report", "page.html", "--json", cwd=tmp_path))
    assert demo["accuracy"] > 0.65
    assert "긍정" in (tmp_path / "page.html").read_text(encoding="utf-8")
    run(program, "train", package / "data/sample_reviews.tsv", "-o", "model", cwd=tmp_path)
    assert (
        json.loads(run(program, "predict", "-m", "model", "최악", "--json", cwd=tmp_path))["label"]
        == "부정"
    )
