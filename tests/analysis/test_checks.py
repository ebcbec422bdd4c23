import pandas as pd
import pytest

from korean_cbow.analysis.checks import check_examples


def table(*rows):
    return pd.DataFrame(rows, columns=["text", "label"])


def pairs(found):
    return found[["line", "other_line"]].to_numpy().tolist()


def test_repeats_conflicts_and_overlap_ignore_spacing_and_case():
    train = table(
        ("Good 영화", "a"), ("별로", "b"), ("good영화", "a"), ("별 로", "a"), ("별로", "a")
    )
    audit = check_examples(train, test=table(("처음", "c"), ("GOOD 영화", "a")))
    assert audit.labels == {"a": 4, "b": 1}
    assert pairs(audit.duplicates) == [[2, 0], [4, 3]]
    assert pairs(audit.conflicts) == [[3, 1]]
    assert pairs(audit.overlap) == [[1, 0]]
    assert "Labels that only the test file has: c." in audit.notes
    assert audit.findings().finding.tolist() == ["duplicate", "duplicate", "conflict", "overlap"]


def test_near_copies_are_duplicates_but_only_copies_conflict():
    train = table(("좋다", "a"), ("좋다!ㅋㅋ", "a"), ("좋다?", "b"), ("ㅋㅋ", "a"), ("ㅠㅠ", "a"))
    audit = check_examples(train, test=table(("!!", "a"), ("좋다 👍", "b")))
    assert (pairs(audit.duplicates), pairs(audit.conflicts)) == ([[1, 0]], [])
    assert pairs(audit.overlap) == [[1, 0]]


def test_the_order_of_several_labels_is_no_conflict():
    audit = check_examples(table(("글", ["a", "b"]), ("글", ["b", "a"]), ("글", ["a"]), ("빈", [])))
    assert (pairs(audit.duplicates), pairs(audit.conflicts)) == ([[1, 0]], [[2, 0]])
    assert audit.labels == {"a": 3, "b": 2}


@pytest.mark.parametrize("multi_label", [False, True])
def test_flipped_labels_are_among_the_suspects(sample, multi_label):
    flipped = sample.index[sample.text.str.contains("지루")][:4]
    labels = sample.label.copy()
    labels[flipped] = labels[flipped].map({"긍정": "부정", "부정": "긍정"})
    labels = labels.map(lambda label: [label]) if multi_label else labels
    suspects = check_examples(sample.assign(label=labels), min_probability=0.6).suspects
    assert len(found := suspects[suspects.line.isin(flipped)]) >= 2
    assert found.other_label.tolist() == sample.label[found.line].tolist()
    assert suspects.probability.is_monotonic_decreasing
    assert len(suspects) < len(sample) / 4


def test_a_rare_label_is_noted_and_not_suspected(sample):
    examples = sample[:100].assign(label=["드묾", *sample.label[1:100]])
    audit = check_examples(examples, min_probability=0)
    assert "드묾" not in audit.suspects.label.tolist()
    assert "too few to learn: 드묾" in audit.notes[0]
    assert "each label's F1" in audit.notes[1]


def test_what_cannot_be_computed_is_left_out_with_a_note(sample):
    audit = check_examples(sample.assign(label="하나"))
    assert audit.summary()["suspects"] is audit.summary()["overlap"] is None
    assert "at least two labels" in audit.notes[0]
    assert "not looked for" in audit.notes[1]


def test_a_text_that_gives_no_evidence_is_no_suspect(sample):
    rare, common = (sample[sample.label == label] for label in ("부정", "긍정"))
    examples = pd.concat([table(("ȸȹ", "부정")), rare[:6], common[:150]], ignore_index=True)
    suspects = check_examples(examples, min_probability=0.5).suspects
    assert len(suspects)
    assert 0 not in suspects.line.tolist()
