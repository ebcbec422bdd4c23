import sqlite3

import numpy as np
import pytest

from korean_cbow import CBoWClassifier, InputError
from korean_cbow.errors import ConflictError
from korean_cbow.labelling import Labelling
from korean_cbow.labelling.assessment import assess
from korean_cbow.labelling.choosing import Pool
from korean_cbow.labelling.record import Answer

POLAR = ["긍정", "부정"]
TICKETS = ["택배가 안 와요", "배송 언제 도착하나요", "환불해 주세요", "돈을 돌려받고 싶어요"]


def answer_some(labelling, truth, count):
    asked = []
    for _ in range(count):
        asked.append(question := labelling.next())
        labelling.answer(question.row, truth[question.text])
    return asked


def test_no_blank_text_and_no_copy_of_an_answered_one_is_asked_about():
    texts = ["", *TICKETS, " ", *(f"{text}!!" for text in TICKETS), TICKETS[0], ""]
    with Labelling(texts, labels=["배송", "환불"]) as labelling:
        asked = answer_some(labelling, dict.fromkeys(texts, "배송"), 4)
        assert sorted(each.text.strip("!") for each in asked) == sorted(TICKETS)
        assert labelling.next() is None
        labelling.undo(asked[1].row)
        assert labelling.next().text.strip("!") == asked[1].text.strip("!")


def test_the_first_texts_are_varied():
    themes = [
        f"{word} {n}번째 문의" for word in ("택배 배송 도착", "카드 결제 환불") for n in range(20)
    ]
    chosen = Pool(themes).choose(2, np.ones(40, bool), [], None)
    assert sorted(at // 20 for at in chosen) == [0, 1]


def test_checks_have_no_suggestion_and_give_the_accuracy_and_a_slip_comes_first(sample):
    truth = dict(sample.values)
    with Labelling(sample.text, labels=POLAR) as labelling:
        labelling.refit()
        asked = answer_some(labelling, truth, 40)
        assert [at for at, each in enumerate(asked) if each.is_check] == list(range(4, 40, 5))
        assert all(bool(each.suggested) != each.is_check for each in asked)
        row = next(at for at, text in enumerate(sample.text) if "최악" in text)
        labelling.answer(row, "긍정")
        found = labelling.assess()
        assert found.checks == 8
        checked = [truth[each.text] for each in asked if each.is_check]
        assert found.baseline == max(map(checked.count, POLAR)) / 8
        assert found.interval[0] < found.accuracy <= found.interval[1]
        assert (row, ["부정"]) in labelling.slips_first()[:3]


def test_a_text_stays_on_screen_though_the_answers_outran_the_refits(sample):
    with Labelling(sample.text[:200], labels=POLAR) as labelling:
        answer_some(labelling, dict(sample.values), 40)
        shown = labelling.next()
        labelling.refit()
        assert (labelling.next().row, bool(labelling.next().suggested)) == (shown.row, True)


def test_the_accuracy_of_random_answers_is_that_of_chance(sample):
    def accuracy(seed):
        pairs = zip(sample.text, np.random.default_rng(seed).choice(POLAR, 100), strict=False)
        return assess([Answer(text, [label], True) for text, label in pairs], False).accuracy

    assert 0.4 < np.mean([accuracy(seed) for seed in range(3)]) < 0.6


def test_answers_follow_their_texts_and_a_renaming_lasts(tmp_path):
    record, given = tmp_path / "answers", [None, None, None, ["돈"]]
    with Labelling(TICKETS, record, ["배송", "환불"], given=given) as labelling:
        labelling.answer(0, "배송")
        labelling.answer(2, "환불")
        labelling.rename("배송", "택배")
        labelling.rename("돈", "환불")
        with pytest.raises(InputError, match="in use"):
            Labelling(TICKETS, record)
    texts = ["새 문의", *TICKETS[::-1]]
    with Labelling(texts, record, ["배송", "환불"], given=[None, *given[::-1]]) as labelling:
        assert labelling.counts() == {"택배": 1, "환불": 2}
        assert [labelling.labels_of(row) for row in range(5)] == [
            None,
            ["환불"],
            ["환불"],
            None,
            ["택배"],
        ]
        assert labelling.results()["labelled_by"] == ["model", "user", "user", "model", "user"]


def test_an_answer_given_in_between_is_never_replaced():
    with Labelling(TICKETS, labels=POLAR) as labelling:
        labelling.answer(0, "긍정", previous=None)
        for change in (
            lambda: labelling.answer(0, "부정", None),
            lambda: labelling.undo(0, ["부정"]),
        ):
            with pytest.raises(ConflictError):
                change()
        assert labelling.labels_of(0) == ["긍정"]


def test_a_full_disk_loses_nothing_and_says_so(tmp_path):
    with Labelling([*TICKETS, "긴 글" * 5_000], tmp_path / "answers", POLAR) as labelling:
        labelling.answer(0, "긍정")
        labelling._record._db.execute("PRAGMA max_page_count = 1")  # SQLite's own SQLITE_FULL.
        with pytest.raises(InputError, match=r"Not saved.*full"):
            labelling.answer(4, "부정")
        assert list(labelling.answers()) == [0]


def test_a_foreign_file_is_not_taken_for_a_record(tmp_path):
    (other := sqlite3.connect(tmp_path / "other")).execute("CREATE TABLE mine (x)")
    other.close()
    with pytest.raises(InputError, match="not a record"):
        Labelling(TICKETS, tmp_path / "other")


def test_several_labels_and_search():
    with Labelling(TICKETS, labels=["배송", "환불"], multi_label=True) as labelling:
        assert (labelling.search("환 불")[0], len(labelling.search("환 불"))) == (2, 4)
        for row, labels in ((0, ["배송", "환불"]), (1, []), (2, ["환불"])):
            labelling.answer(row, labels)
        labelling.refit()
        assert labelling.next().row == 3
        assert labelling.results()["labels"][:3] == [["배송", "환불"], [], ["환불"]]


def test_a_model_from_keywords_is_ordinary_and_says_that_it_is_not_calibrated(cli, tmp_path):
    model = CBoWClassifier.from_keywords({"배송": ["택배", "도착"], "환불": []}, texts=TICKETS)
    assert model.predict(["물건이 언제 배달되나요", "환불 원합니다"]).tolist() == ["배송", "환불"]
    assert CBoWClassifier.from_keywords(["배송", "환불"]).predict(["배송 문의"])[0] == "배송"

    (tmp_path / "topics.txt").write_text("배송: 택배, 도착\n\n환불\n", "cp949")
    (tmp_path / "texts.txt").write_text("\n".join(TICKETS), "utf-8")
    options = ["--keywords", tmp_path / "topics.txt", "-o", tmp_path / "m"]
    assert "not calibrated" in cli("train", tmp_path / "texts.txt", *options).err
    done = cli("predict", "-m", tmp_path / "m", "택배 문의", "--json")
    assert (done.json["label"], "not calibrated" in done.err) == ("배송", True)
