"""Under NUMBA_DISABLE_JIT=1 every kernel runs as plain Python, and gives the compiled results."""

import os
import re
import subprocess
import sys
from functools import partial, wraps
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

from korean_cbow import kernels

ROOT = Path(kernels.__file__).parents[1]
WORDS = "배송 빨라요 환불 가격 비싸다 Good ㅋㅋ 포장 맛있다 색상 크기 친절 😀 별로 최고 냄새"


def results():
    from korean_cbow import CBoWClassifier
    from korean_cbow.embeddings.builders import build_vectors
    from korean_cbow.embeddings.corpus import TokenCorpus
    from korean_cbow.search import exact
    from korean_cbow.text.ngrams import code_points, hash_ngrams
    from korean_cbow.text.normalize import normalize_joined
    from korean_cbow.text.scopes import mark_scopes

    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(WORDS.split(), 3)) for _ in range(40)]
    codes = code_points(normalize_joined(texts))
    found = {"hashes": hash_ngrams(codes, codes, np.array([3, 2, 4, 2, 2, 3]), False)[0]}
    found["marks"] = (
        mark_scopes(code_points(normalize_joined(["싼데  안 좋고 양도 많지 않다 "]))) >> 16
    )

    for count in (10, 2):  # Many labels have dense and sparse rows; two have a single axis.
        labels = np.arange(len(texts)) % count
        model = CBoWClassifier(tokenizer="whitespace", embedding_params={"epochs": 2})
        with patch("korean_cbow.training.parts.ngrams._DENSE_CELLS", 500):
            found[f"fit {count}"] = model.fit(texts[:30], labels[:30]).predict_proba(texts)
    found["update"] = model.partial_fit(texts[30:], labels[30:]).predict_proba(texts)

    several = CBoWClassifier(embedding_params={"epochs": 1})
    found["several"] = several.fit(texts, [[n % 2, 2] for n in range(40)]).predict_proba(texts)

    corpus = TokenCorpus(text.replace(" ", "\t") for text in texts)
    for name in ("glove", "swivel", "nplm", "ppmi"):
        params = {"whiten": 0} | ({} if name == "ppmi" else {"epochs": 2})
        vectors = build_vectors(name, corpus, dim=4, random_state=0, params=params)
        found[name] = vectors.matrix

    voter = CBoWClassifier(tokenizer="whitespace", embedding=vectors, references="sentences")
    found["vote"] = voter.fit(texts, labels).predict_proba(texts)
    points = exact.unit_rows(rng.standard_normal((150, 14)) * 0.7 ** np.arange(14))
    with patch.multiple(exact, _MANY_QUERIES=1, _MANY_REFERENCES=1):  # As for a large vote.
        found["neighbours"], found["cosines"] = exact.nearest(points[:15], points[15:], 2)
    return found


def save_plain_results(path):
    """Runs in the subprocess, and notes which kernels Python itself entered."""
    entered, kernel = set(), kernels.kernel

    def noting(function=None, **options):
        if function is None:
            return partial(noting, **options)

        @wraps(function)
        def noted(*arguments):
            entered.add(f"{function.__module__}.{function.__name__}")
            return function(*arguments)

        return kernel(noted, **options)

    kernels.kernel = noting
    np.savez(path, **results(), entered=sorted(entered))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "results.npz"
    command = [sys.executable, "-W", "error::RuntimeWarning", __file__, path]
    subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True)
    with np.load(path) as saved:
        return dict(saved)


def test_every_kernel_ran_uncompiled(plain):
    declared = {
        ".".join([*path.relative_to(ROOT).with_suffix("").parts, name])
        for path in (ROOT / "korean_cbow").rglob("*.py")
        for name in re.findall(r"@kernel\b.*\ndef (\w+)", path.read_text("utf-8"))
    }
    assert set(plain["entered"].tolist()) == declared != set()


def test_the_results_are_those_of_the_compiled_kernels(plain):
    for name, compiled in results().items():
        if compiled.dtype.kind == "f":  # Compiled sums are reordered, so they round differently.
            np.testing.assert_allclose(plain[name], compiled, atol=1e-4, err_msg=name)
        else:
            np.testing.assert_array_equal(plain[name], compiled, err_msg=name)


if __name__ == "__main__":
    save_plain_results(sys.argv[1])
