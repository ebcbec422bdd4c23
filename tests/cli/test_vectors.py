import pytest

from korean_cbow import WordVectors


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "corpus.txt": "영화가 정말 재미있다\n배우가 정말 멋있다\n영화도 배우도 별로였다\n",
        "royals.txt": "남자 1 0 0\n여자 1 1 0\n왕 3 0 3\n여왕 1 1 1\n사과 -1 0 0\n",
        "pairs.csv": "남자,여자,8\n남자,여왕,5\n남자,사과,1\n",
        "analogies.txt": "# 성별\n남자 여자 왕 여왕\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def run(cli, line):
    return cli("vectors", *line.split())


def test_train_takes_builder_settings(cli, folder):
    line = "train corpus.txt -o out/v.kvec --embedding glove --embedding-param epochs=3 --dim 8"
    result = run(cli, f"{line} --seed 0 --json").json
    vectors = WordVectors.load("out/v.kvec")
    assert (result["words"], result["dim"], len(result["history"])) == (len(vectors), 8, 3)
    assert (vectors.history, vectors.tokenizer_name) == (result["history"], "mecab")
    assert "영화" in vectors


def test_tokenized_corpora_are_not_split_again(cli, folder):
    assert cli("tokenize", "--file", "corpus.txt", "-o", "tokens.txt").code == 0
    run(cli, "train tokens.txt -o tabs.kvec --embedding lsa --tokenizer syllable")
    run(cli, "train corpus.txt -o spaces.kvec --embedding lsa --tokenized")
    assert "영화" in WordVectors.load("tabs.kvec")
    assert "영화가" in WordVectors.load("spaces.kvec")


def test_similar_and_analogy(cli, folder):
    (best,) = run(cli, "similar royals.txt 여자 --top 1 --json").json
    assert best == {"word": "여왕", "cosine": pytest.approx((2 / 3) ** 0.5)}
    assert "여왕" in run(cli, "analogy royals.txt 남자 여자 왕 --top 1").out


@pytest.mark.filterwarnings("default")
def test_queries_take_inflected_words_and_say_so_but_word_tests_do_not(cli, folder):
    outcome = run(cli, "analogy royals.txt 남자는 여자가 왕 --top 1 --json")
    assert outcome.json == run(cli, "analogy royals.txt 남자 여자 왕 --top 1 --json").json
    assert "'여자가' has no vector, so it was split by mecab and looked up as '여자'" in outcome.err
    (folder / "inflected.csv").write_text("남자는,여자,8\n남자,여왕,5\n", encoding="utf-8")
    assert run(cli, "score royals.txt inflected.csv --json").json[0]["covered"] == 1


def test_score_prints_and_writes_a_table(cli, folder):
    pairs, analogies = run(cli, "score royals.txt pairs.csv analogies.txt --json").json
    assert (pairs["spearman"], analogies["accuracy"]) == pytest.approx((1, 1))
    assert "analogy: 성별" in run(cli, "score royals.txt analogies.txt -o scores.csv").out
    assert "analogy: 성별" in (folder / "scores.csv").read_text(encoding="utf-8")


def test_convert_says_what_the_format_leaves_out(cli, folder):
    WordVectors(["가"], [[1, 2]], counts=[3]).save("v.kvec")
    outcome = run(cli, "convert v.kvec v.bin --json")
    assert outcome.json["format"] == "word2vec-binary"
    assert "word counts" in outcome.err
    assert WordVectors.load("v.bin").matrix.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train absent.txt -o v.kvec", "absent.txt"),
        ("train absent.txt -o v.kvec --embedding glov", "'glove'"),
        ("train absent.txt -o v.kvec --embedding-param window", "KEY=VALUE"),
        ("train absent.txt -o v.dat", ".kvec"),
        ("train corpus.txt -o corpus.txt", "also an input"),
        ("convert royals.txt royals.txt", "also an input"),
        ("score royals.txt pairs.csv -o pairs.csv", "also an input"),
        ("score royals.txt pairs.csv --tokenizer mecap", "'mecab'"),
        ("similar royals.txt 배", "no vector"),
        ("similar corpus.txt 배", "not a vector file"),
        ("similar absent.kvec 배", "no vector file"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(cli, folder, line, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    outcome = run(cli, line)
    assert outcome.code == 2
    assert message in outcome.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
