"""Where gensim is absent, only what needs it is refused, and before any work."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from korean_cbow import CBoWClassifier, WordVectors
from korean_cbow.analysis.recipe_grid import recipe_grid
from korean_cbow.embeddings.builders import BUILDERS
from korean_cbow.embeddings.subwords import NgramRule, Subwords


@pytest.fixture
def remove_gensim(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def remove():
        for name in {"gensim", *(name for name in sys.modules if name.startswith("gensim."))}:
            monkeypatch.setitem(sys.modules, name, None)

    return remove


@pytest.mark.parametrize(
    "line",
    [
        "train empty.csv -o model --embedding word2vec",
        "train empty.csv -o model --vectors fasttext",
        "evaluate empty.csv --embedding fasttext",
        "tune empty.csv -o model --embedding word2vec",
        "compare empty.csv --embedding ppmi,word2vec",
        "cluster empty.csv --embedding word2vec",
        "vectors train empty.csv -o words.kvec --embedding fasttext",
        "vectors convert pickled words.kvec --trust-pickle",
    ],
)
def test_what_needs_it_is_refused_before_the_texts_are_read(line, cli, remove_gensim):
    remove_gensim()
    Path("empty.csv").touch()  # Reading it would be another error.
    Path("pickled").write_bytes(pickle.dumps([]))
    outcome = cli(*line.split())
    assert outcome.code == 2
    assert "needs gensim" in outcome.err
    assert "Python 3.11 to 3.13" in outcome.err


def test_compare_leaves_out_two_builders_and_says_so(cli, remove_gensim):
    remove_gensim()
    assert BUILDERS.keys() - {each.embedding for each in recipe_grid()} == {"word2vec", "fasttext"}
    assert "not installed: fasttext, word2vec" in cli("compare", "absent.csv").err


def test_no_default_needs_it(sample, tmp_path):
    """In a new process, since the defaults are set on import."""
    (tmp_path / "corpus.txt").write_text("\n".join(sample.text[:200]), encoding="utf-8")
    script = """
import sys
sys.modules["gensim"] = None
from korean_cbow import CBoWClassifier, SentenceEncoder
from korean_cbow.cli import main
texts = ["좋은 영화", "나쁜 영화"]
main("vectors train corpus.txt -o words.kvec --dim 4".split())
assert SentenceEncoder(corpus="corpus.txt", dim=4).fit_transform(texts).any()
assert CBoWClassifier(corpus="corpus.txt", dim=4).fit(texts, [1, 0]).model_.recipe["vectors"]
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert WordVectors.load(tmp_path / "words.kvec").dim == 4


def test_fasttext_models_are_written_and_read(remove_gensim):
    remove_gensim()
    rule, rng = NgramRule(1, 2), np.random.default_rng(0)
    ngrams = list(dict.fromkeys(rule.ngrams("영화")))
    pieces = rng.random((len(ngrams), 4), np.float32)
    subwords = Subwords(rule, ngrams, np.arange(len(ngrams), dtype=np.int32), pieces)
    vectors = WordVectors(["영화"], rng.random((1, 4), np.float32), subwords=subwords)
    vectors.save("model.bin", "fasttext-binary")
    loaded = WordVectors.load("model.bin")
    np.testing.assert_allclose(loaded.matrix, vectors.matrix, atol=1e-5)
    assert loaded.lookup(["영화관"]).any()


@pytest.mark.parametrize("recipe", [{"embedding": "fasttext"}, {"vectors": "word2vec"}])
def test_a_model_made_with_it_predicts_and_learns(recipe, sample, remove_gensim):
    pytest.importorskip("gensim")
    texts, labels = sample.text[:200], sample.label[:200]
    made = CBoWClassifier(dim=8, **recipe).fit(texts, labels)
    made.save("model")
    remove_gensim()
    loaded = CBoWClassifier.load("model")
    assert list(loaded.predict(texts)) == list(made.predict(texts))
    assert loaded.partial_fit(sample.text[200:220], sample.label[200:220]).model_.text_count == 220
