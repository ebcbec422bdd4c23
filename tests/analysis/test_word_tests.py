import numpy as np
import pytest

from korean_cbow import InputError, WordVectors
from korean_cbow.analysis.word_tests import Analogy, Pair, score_analogies, score_similarity
from korean_cbow.analysis.word_tests.files import read_questions, score_file

VECTORS = WordVectors(
    ["남자", "여자", "왕", "여왕", "사과"],
    [[1, 0, 0], [1, 1, 0], [3, 0, 3], [1, 1, 1], [-1, 0, 0]],
)


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "test.txt").write_text(text, encoding="utf-8")
        return tmp_path / "test.txt"

    return write


def test_similarity_is_scored_on_covered_pairs():
    others = {"남자": 10, "여왕": 1, "사과": 2, "배": 5}
    result = score_similarity(VECTORS, [Pair("남자", *other) for other in others.items()])
    assert result["spearman"] == pytest.approx(0.5)
    assert result["pearson"] == pytest.approx(np.corrcoef([1, 3**-0.5, -1], [10, 1, 2])[0, 1])
    assert (result["coverage"], result["covered"], result["total"]) == (0.75, 3, 4)


@pytest.mark.parametrize("word", ["배", "왕"])
def test_too_few_covered_pairs_give_no_correlation(word):
    assert score_similarity(VECTORS, [Pair("남자", word, 1)])["spearman"] is None


def test_analogies_leave_out_the_inputs_and_count_by_section():
    questions = [
        Analogy("남자", "여자", "왕", "여왕", "sex"),
        Analogy("남자", "남자", "여자", "여왕", "sex"),  # 여자 itself is nearer.
        Analogy("남자", "여자", "왕", "사과", "other"),
        Analogy("남자", "여자", "왕", "배", "other"),
        Analogy("배", "여자", "왕", "여왕", "other"),
    ]
    result = score_analogies(VECTORS, questions)
    assert (result["accuracy"], result["coverage"]) == pytest.approx((2 / 3, 3 / 5))
    assert [part["accuracy"] for part in result["sections"].values()] == [1, 0]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff왕,여왕,7.5\n",
        'Word 1,Word 2,Human (mean)\n"왕", 여왕, 7.5\n',
        "# Word 1\tWord 2\tScore\n\n왕\t여왕\t7.5\n",
        "왕  여왕 7.5\n",
        "id\tscore\tsentence1\tsentence2\n1\t7.500\t왕\t여왕\n",
    ],
)
def test_pairs_in_their_usual_layouts(text, written):
    assert read_questions(written(text)) == ([Pair("왕", "여왕", 7.5)], [])


@pytest.mark.parametrize("mark", ["#", ":"])
def test_analogy_sections(mark, written):
    _, analogies = read_questions(written(f"{mark} 성별\n남자 여자 왕 여왕\n"))
    assert analogies == [Analogy("남자", "여자", "왕", "여왕", "성별")]


@pytest.mark.parametrize(
    ("text", "message"),
    [("# nothing\n", "no questions"), ("a,b,1\na,b,x\n", "line 2"), ("a b c d\na b c\n", "line 2")],
)
def test_a_bad_file_is_refused_with_its_line(text, message, written):
    with pytest.raises(InputError, match=message):
        read_questions(written(text))


def test_sentence_pairs_are_scored_by_sentence_vectors(written):
    path = written('남자 왕\t왕 남자\t5\n" 남자 왕\t여자 여왕\t3\n남자 왕\t사과 사과\t0\n')
    result = score_file(VECTORS, path, "whitespace", "sum")
    assert (result["test"], result["covered"]) == ("sentence similarity", 3)
    assert result["spearman"] == pytest.approx(1)


def test_the_public_files_read_whole(public_data):
    sizes = {
        "word-tests/kor_ws353.csv": (323, 0),
        "word-tests/kor_analogy_semantic.txt": (0, 420),
        "word-tests/kor_analogy_syntactic.txt": (0, 840),
        "korsts/sts-dev.tsv": (1_500, 0),
        "korsts/sts-test.tsv": (1_379, 0),
    }
    assert {name: tuple(map(len, read_questions(public_data / name))) for name in sizes} == sizes
