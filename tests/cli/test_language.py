"""The command line in Korean."""

import re
from pathlib import Path

import pytest

from korean_cbow.cli import COMMANDS

# What is the same in every language: names of methods, formats, files and commands.
NAMES = {
    "pretrained",
    *("supervised", "label", "sif", "sum", "ppmi", "glove", "mecab", "whitespace", "syllable"),
    *("korean", "cbow", "evaluate", "nsmc", "mcnemar", "bonferroni", "text", "similarity"),
}


def english(text):
    text = re.sub(r"--[a-z-]+|\S*\.[a-z]+|\w+=\w+", "", text)
    return set(re.findall("[a-z]{3,}", text.lower())) - NAMES


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, sample):
    monkeypatch.chdir(tmp_path)
    rows = sample[:200].to_csv(index=False)
    Path("a.csv").write_text(f"{rows}{sample.text[0]},{sample.label[0]}\n좋다,\n", "utf-8")


@pytest.mark.parametrize(
    "lines",
    [
        ["evaluate --min-probability 0.7 --mistakes wrong.csv"],
        ["train a.csv -o m.kcbow --keep-sentences", "explain -m m.kcbow 재미있다 ȸȹ", "explain"],
        ["predict 꿀잼 ȸȹ", "predict --file a.csv -o b.csv"],
        ["check a.csv --test a.csv -o found.csv"],
        ["compare a.csv --embedding supervised,ppmi --dim 8 -o table.csv"],
        ["cluster a.csv -k 2 --embedding ppmi --dim 8"],
        ["tune a.csv -o m.kcbow --seconds 0.1"],
        ["vectors train a.csv -o v.kvec --embedding ppmi --dim 8", "vectors similar v.kvec 영화"],
    ],
    ids=lambda lines: lines[0].split()[0],
)
def test_results_and_notes_are_korean(cli, lines):
    for line in lines:
        outcome = cli(*line.split(), "--language", "ko")
        assert outcome.code == 0, outcome.err
        assert english(outcome.out + outcome.err) == set()


@pytest.mark.parametrize(
    ("line", "in_english", "in_korean"),
    [
        ("trian", "Did you mean 'train'?", "알 수 없는 명령입니다: 'trian'"),
        ("vectors simlar", "Did you mean 'similar'?", "알 수 없는 명령입니다: 'simlar'"),
        ("check a.csv --tpo 3", "Did you mean '--top'?", "알 수 없는 옵션입니다: '--tpo'"),
        ("train a.csv", "--output needs a value", "--output 값이 필요합니다"),
        ("check a.csv --top", "--top needs a value", "--top 값이 필요합니다"),
        ("check a.csv --top x", "--top takes a whole number, not 'x'", "쓸 수 있는 값: 정수"),
        ("check a.csv --top 1 --top 2", "--top is given more than once", "한 번만"),
        ("vectors plot v -o v.png --kind x", "takes pca, tsne", "쓸 수 있는 값: pca, tsne"),
        ("evaluate a.csv b.csv", "do not fit the command: b.csv", "맞지 않는 인수"),
        ("train a.csv -o m --embedding-param x", "--embedding-param takes", "--embedding-param 값"),
        ("evaluate --references sentences --neighbors 0", "--neighbors must", "--neighbors 값은"),
    ],
)
def test_usage_errors(cli, line, in_english, in_korean):
    for language, start, expected in (("en", "Error: ", in_english), ("ko", "오류: ", in_korean)):
        outcome = cli(f"--language={language}", *line.split())
        assert (outcome.code, outcome.out) == (2, "")
        assert outcome.err.startswith(start)
        assert expected in outcome.err


@pytest.mark.parametrize("command", [*COMMANDS, "vectors plot"])
def test_help_is_korean_and_names_the_common_options(cli, command):
    shown = cli(*command.split(), "--help", "--language", "ko").out
    assert shown.startswith(f"사용법: korean-cbow {command} ")
    assert "--json" in shown
    assert "--language" in shown
    assert not re.search(r"\b(the|default|required|choices|Parameters)\b", shown)


def test_the_option_beats_the_variable_and_lasts_for_one_command(cli, monkeypatch):
    monkeypatch.setenv("KOREAN_CBOW_LANGUAGE", "ko")
    assert cli("check", "absent.csv", "--language", "en").err.startswith("Error: absent.csv")
    assert cli("check", "absent.csv").err.startswith("오류: absent.csv")
    assert "'fr'" in cli("check", "a.csv", "--language", "fr").err
    assert cli("check", "a.csv", "--language").code == 2


def test_after_two_hyphens_the_common_options_are_texts(cli):
    outcome = cli("tokenize", "--tokenizer", "whitespace", "--", "--language", "--json")
    assert outcome.out == "--language\n--json\n"


def test_what_programs_read_is_the_same_in_korean(cli):
    def read(language):
        options = "--language", language
        cli("predict", "ȸȹ", "-o", "b.csv", *options)
        audit = cli("check", "a.csv", "--json", "-o", "found.csv", *options).json
        files = [Path(name).read_bytes() for name in ("b.csv", "found.csv")]
        return cli("predict", "ȸȹ", "--json", *options).json, audit, files

    assert (korean := read("ko")) == read("en")
    assert (korean[0]["reason"], korean[1]["skipped"]) == ("no known token", {"blank label": 1})


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], "mecab 토큰"), (["--language", "en"], "mecab tokens")],
)
def test_a_report_is_korean_unless_the_option_says_otherwise(cli, options, expected):
    recipe = "--tokenizer", "mecab"
    assert "mecab tokens" in cli("evaluate", "a.csv", *recipe, "--report", "r.html", *options).out
    assert expected in Path("r.html").read_text("utf-8")
