import pandas as pd
import pytest

from korean_cbow import CBoWClassifier, read_examples


@pytest.fixture
def saved(tmp_path):
    def save(table, name="rows.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def test_the_help_opens_with_the_few_options_that_matter(cli):
    first, rest = cli("train", "--help").out.split("Input", 1)
    assert all(name in first for name in ("--output", "--label-column", "--preset", "stars"))
    assert all(name in rest and name not in first for name in ("--sif-a", "--quantize", "--sheet"))


def test_a_label_with_too_few_texts_is_named(cli, saved, sample, tmp_path):
    rows = pd.concat([sample[:40], pd.DataFrame({"text": ["환불해 주세요"], "label": ["환불"]})])
    assert "too few to learn: 환불." in cli("train", saved(rows), "-o", tmp_path / "a.kcbow").err


def test_a_later_file_corrects_the_copies_in_earlier_ones(cli, saved, sample, tmp_path):
    old = pd.concat([sample, *[pd.DataFrame({"text": ["OST 최고"], "label": ["긍정"]})] * 3])
    fixes = pd.DataFrame({"문장": ["ost최고", "OST 최고?"], "정답": ["부정", "부정"]})
    files, output = [saved(old), saved(fixes, "fixes.csv")], tmp_path / "model.kcbow"
    done = cli("train", *files, "-o", output, "--keep-sentences", "--json")
    assert done.json["rows"] == len(sample) + 2
    nearest = CBoWClassifier.load(output).explain("OST 최고").neighbours
    assert {
        near.label for near in nearest if near.text.lower().replace(" ", "")[:5] == "ost최고"
    } == {"부정"}
    assert cli("train", *files[::-1], "-o", output, "--json").json["rows"] == len(sample) + 4
    assert cli("train", *files, "-o", files[1]).code == 2


def test_the_bundled_start_is_taken_where_it_wins(cli, saved, sample, tmp_path):
    done = cli(
        "train", saved(sample[:100]), "-o", tmp_path / "m", "--start-from", "bundled", "--json"
    )
    assert (done.json["started_from"], done.json["labels"]) == ("bundled", ["긍정", "부정"])
    assert "Started from the bundled model" in done.err
    assert CBoWClassifier.load(tmp_path / "m").score(sample.text[100:], sample.label[100:]) > 0.9


@pytest.mark.parametrize("names", [["긍정", "부정"], ["1", "2", "3", "4", "5"]])
def test_the_bundled_start_is_dropped_where_it_loses(cli, saved, sample, tmp_path, names):
    """The labels depend on a word that says nothing of sentiment."""
    marks = ["월요일", "화요일", "수요일", "목요일", "금요일"]
    numbers = [row // 2 % len(names) for row in range(100)]
    texts = [f"{marks[n]} {text}" for n, text in zip(numbers, sample.text, strict=False)]
    file = saved(pd.DataFrame({"text": texts, "label": [names[n] for n in numbers]}))
    done = cli("train", file, "-o", tmp_path / "m", "--start-from", "bundled", "--json")
    assert (done.json["started_from"], done.json["labels"]) == (None, names)
    assert "Started from nothing" in done.err
    cli("train", file, "-o", tmp_path / "fresh")
    chosen, fresh = (CBoWClassifier.load(tmp_path / name) for name in ("m", "fresh"))
    assert (chosen.predict_proba(sample.text) == fresh.predict_proba(sample.text)).all()


def test_an_update_of_ones_own_model_needs_a_label_in_common(cli, saved, sample, tmp_path):
    own, output = tmp_path / "own.kcbow", tmp_path / "more.kcbow"
    cli("train", saved(sample), "-o", own)
    stars = saved(sample.assign(label=sample.index % 5 + 1))
    refused = cli("train", stars, "-o", output, "--start-from", own)
    assert (refused.code, output.exists()) == (2, False)
    assert "none in common" in refused.err
    one = saved(pd.DataFrame({"text": ["택배가 안 와요", "배송 언제 오나요"], "label": "배송"}))
    labels = cli("train", one, "-o", output, "--start-from", own, "--json").json["labels"]
    assert labels == ["긍정", "배송", "부정"]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("truth", [None, "감성", "label"])
def test_predictions_are_never_taken_for_the_truth(cli, saved, sample, tmp_path, ending, truth):
    rows = sample.rename(columns={"label": truth}) if truth else sample[["text"]]
    cli("predict", "--file", saved(rows), "-o", output := tmp_path / f"out.{ending}")
    if truth != "label":
        asked = cli("evaluate", output)
        assert asked.code == 2
        assert "output of predict" in asked.err
        assert "--label-column" in asked.err
    if truth:
        column = None if truth == "label" else truth
        assert read_examples(output, label_column=column).label.tolist() == sample.label.tolist()


def test_an_evaluation_says_when_the_score_is_no_achievement(cli, saved, sample, tmp_path):
    file = saved(sample.assign(label=["드묾" if row % 25 == 7 else "흔함" for row in sample.index]))
    page = tmp_path / "page.html"
    shown = cli("evaluate", file, "--report", page).out
    assert "Always guessing the commonest answer (흔함) scores 9" in shown
    assert "no better than that guess" in shown
    assert "never found these labels: 드묾" in shown
    assert "찾아내지 못한 라벨이 있습니다: 드묾" in page.read_text(encoding="utf-8")
    figures = cli("evaluate", file, "--json").json
    assert (figures["never_found"], figures["beats_baseline"]) == (["드묾"], False)
    assert figures["baseline"] == {"label": "흔함", "accuracy": pytest.approx(0.96, abs=0.01)}
