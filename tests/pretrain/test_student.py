import numpy as np
import pytest
from pretrain import stages, student, table

from korean_cbow.sentences.parts import PretrainedSum
from korean_cbow.sentences.texts import Tokenized


@pytest.fixture(scope="module")
def lesson(sample):
    """A teacher that is itself a sum of n-gram vectors, so that a student can match it."""
    vocabulary = student.Vocabulary.of(sample.text.tolist(), 200)
    hidden = np.random.default_rng(0).normal(size=(200, 16)).astype(np.float32)
    bags = vocabulary.bags(sample.text.tolist())
    return vocabulary, hidden, bags, vocabulary.sums(bags, hidden)


def test_a_student_learns_its_teacher_and_does_so_again_for_the_same_seed(lesson):
    vocabulary, hidden, bags, wanted = lesson
    first, second = (
        student.distil(vocabulary, np.zeros_like(hidden), bags, wanted[:600], 30, 0.5, seed=1)
        for _ in range(2)
    )
    assert np.array_equal(first, second)
    assert (vocabulary.sums(bags, first) - wanted)[600:].var() < 0.1 * wanted.var()


def test_a_linear_map_of_an_earlier_student_is_found(lesson):
    vocabulary, hidden, bags, wanted = lesson
    found = student.mapped(vocabulary, hidden, bags, wanted[:, :3] * 2)
    assert np.abs(found - 2 * hidden[:, :3]).mean() < 0.15


def test_packed_vectors_give_nearly_the_same_sums(lesson, sample):
    vocabulary, hidden, _, wanted = lesson
    codes, scales = table.packed(hidden)
    part = PretrainedSum(
        student.SIZES, vocabulary.keys, vocabulary.weights, codes, scales.astype(np.float32)
    )
    found = part.encode(Tokenized(sample.text.tolist(), None))[0]
    assert 0 < (found - wanted).var() < 0.02 * wanted.var()


def test_a_stopped_stage_goes_on_from_its_last_chunk(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "_CHUNK", 2)
    asked = []

    def encode(texts):
        asked.append("".join(texts))
        if asked == ["ab", "cd"]:
            raise KeyboardInterrupt
        return np.array([[ord(text)] for text in texts])

    with pytest.raises(KeyboardInterrupt):
        stages.kept_in_chunks(tmp_path, list("abcde"), encode)
    assert stages.kept_in_chunks(tmp_path, list("abcde"), encode).ravel().tolist() == list(b"abcde")
    assert asked == ["ab", "cd", "cd", "e"]
