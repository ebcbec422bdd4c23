from collections import Counter

import numpy as np
import pytest

from korean_cbow import CBoWClassifier
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.parts.ngram_sum import NgramSum, hashes_of
from korean_cbow.sentences.pooling import VectorRows
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.ngrams import NgramSizes
from korean_cbow.training.parts.ngram_counts import collect_ngrams, count_by_label
from korean_cbow.training.parts.ngram_settings import SupervisedSettings
from korean_cbow.training.parts.ngrams import SgdState, axes_for, descend
from korean_cbow.training.targets import Targets

SIZES = NgramSizes(3, 1, 0, 0, 0)


@pytest.mark.parametrize("min_count", [1, 2, 3])
def test_collected_ngrams_equal_a_plain_count(sample, min_count):
    texts = Tokenized(sample.text.tolist() * 2 + [""], None)
    hashes, offsets, _ = hashes_of(texts, SIZES)
    held = [set(part.tolist()) for part in np.split(hashes, offsets[1:-1])]
    expected = {
        key: n for key, n in Counter(key for own in held for key in own).items() if n >= min_count
    }
    keys, counts, _, bags = collect_ngrams(texts, np.arange(len(texts)), SIZES, min_count)
    assert dict(zip(keys.tolist(), counts.tolist(), strict=True)) == expected
    assert (np.diff(counts) <= 0).all()
    found = [sorted(keys[part].tolist()) for part in np.split(bags.rows, bags.offsets[1:-1])]
    assert found == [sorted(own & expected.keys()) for own in held]


@pytest.mark.parametrize("repeats", [1, 3])
def test_ngrams_of_one_text_are_short_and_in_no_telling_order(repeats):
    texts = Tokenized(["가나다라", "마바"] * repeats, None)
    keys = collect_ngrams(texts, np.tile([0, 1], repeats), SIZES, 1).keys
    short = hashes_of(Tokenized(["가나다라", "마바"], None), NgramSizes(2, 1, 0, 0, 0))[0]
    assert keys.tolist() == sorted(short.tolist())


def random_problem(labels):
    rng = np.random.default_rng(0)
    holds = rng.random((60, 30)) < 0.3
    bags = Bags(np.nonzero(holds)[1].astype(np.uint32), np.append(0, np.cumsum(holds.sum(axis=1))))
    return holds, bags, Targets.of(np.arange(60) % labels, rng.random(60) + 0.5).weighted(None)


@pytest.mark.parametrize("labels", [2, 12])
def test_counts_by_label_equal_a_matrix_product(labels):
    holds, bags, targets = random_problem(labels)
    rows = np.arange(10, 50)
    by_label, holding = count_by_label(bags, 30, targets, rows)
    assert np.array_equal(by_label @ np.eye(labels), holds[rows].T @ targets.matrix[rows].toarray())
    assert np.array_equal(holding, holds[rows].sum(axis=0))


@pytest.mark.parametrize("labels", [2, 5, 20])
def test_an_epoch_equals_plain_descent_on_the_squared_hinge(labels):
    holds, bags, targets = random_problem(labels)
    dim, weights = axes_for(targets), np.linspace(0.5, 2, 30, dtype=np.float32)
    expected, expected_bias = np.zeros((30, dim)), np.zeros(dim)
    for done, text in enumerate(np.random.default_rng(7).permutation(60)):
        x = holds[text] * weights / np.linalg.norm(holds[text] * weights)
        signs = 2 * targets.matrix[[text]].toarray()[0, -dim:] - 1
        shortfall = np.clip(1 - signs * (x @ expected + expected_bias), 0, 2)
        push = (1 - done / 60) * targets.weights[text] / 4 * signs * shortfall
        expected += np.outer(x, push)
        expected_bias += 0.01 * push

    # With several labels, the last ten rows are stored in the sparse form.
    rare = 10 * (dim > 1)
    vectors = VectorRows(
        np.zeros((30 - rare, dim), np.float32),
        np.arange(rare + 1) * dim,
        np.tile(np.arange(dim, dtype=np.uint16), rare),
        np.zeros(rare * dim, np.float32),
    )
    bias, settings = (
        np.zeros(dim, np.float32),
        SupervisedSettings(epochs=1, learning_rate=1, dropout=0),
    )
    descend(
        bags, targets, np.arange(60), SgdState(weights, weights, vectors, bias, 0.01), settings, 7
    )
    assert np.allclose(
        np.vstack([vectors.dense, vectors.values.reshape(-1, dim)]), expected, atol=1e-5
    )
    assert np.allclose(bias, expected_bias, atol=1e-6)


def test_dropout_leaves_out_its_share_of_the_ngrams():
    bags, weights = (
        Bags(np.arange(5_000, dtype=np.uint32), np.array([0, 5_000, 5_000])),
        np.ones(5_000, np.float32),
    )
    vectors, settings = (
        VectorRows(np.zeros((5_000, 1), np.float32)),
        SupervisedSettings(epochs=1, dropout=0.3),
    )
    targets = Targets.of([1, 0]).weighted(None)
    descend(
        bags,
        targets,
        np.arange(2),
        SgdState(weights, weights, vectors, np.zeros(1, np.float32), 0.0),
        settings,
        0,
    )
    assert (vectors.dense == 0).mean() == pytest.approx(0.3, abs=0.02)


def test_a_second_pass_takes_the_ngrams_that_the_first_left_out():
    bags = Bags(np.arange(501, dtype=np.uint32), np.array([0, 501, 501]))
    weights, vectors = np.ones(501, np.float32), VectorRows(np.zeros((501, 1), np.float32))
    state = SgdState(weights, weights, vectors, np.zeros(1, np.float32), 0.0)
    settings = SupervisedSettings(epochs=2, dropout=0.5)
    descend(bags, Targets.of([1, 0]).weighted(None), np.arange(2), state, settings, 0)
    assert len(np.unique(vectors.dense)) == 2
    assert (vectors.dense > 0).all()


def test_chunks_and_threads_do_not_change_what_is_collected(sample, monkeypatch):
    texts, groups = Tokenized(sample.text.tolist(), None), np.arange(len(sample)) // 3 * 3
    monkeypatch.setenv("KOREAN_CBOW_THREADS", "1")
    alone = collect_ngrams(texts, groups, SIZES, 1)
    monkeypatch.setenv("KOREAN_CBOW_THREADS", "3")
    monkeypatch.setattr(NgramSum, "chunk_characters", 500)
    shared = collect_ngrams(texts, groups, SIZES, 1)
    assert all(map(np.array_equal, (*alone[:3], *alone.bags), (*shared[:3], *shared.bags)))


def test_among_very_many_labels_an_ngram_keeps_few_axes_and_the_model_still_works(tmp_path):
    rng = np.random.default_rng(0)
    names = ["".join(map(chr, codes)) for codes in rng.integers(0xAC00, 0xD7A4, (600, 3))]
    texts = [f"{name} {rest}" for rest in ("어디 있나요", "위치 알려 줘") for name in names]
    model = CBoWClassifier(pretrained=False).fit(texts, names * 2)
    vectors = model.model_.encoder.parts[0].vectors
    assert not len(vectors.dense)
    assert np.diff(vectors.starts).max() < 200
    model.partial_fit(["환불해 주세요", "환불 언제 되나요"], ["환불"] * 2).save(tmp_path / "model")
    loaded = CBoWClassifier.load(tmp_path / "model")
    assert loaded.score([f"{name} 어디야" for name in names], names) > 0.98
    assert loaded.predict(["환불해 줘"]).tolist() == ["환불"]
