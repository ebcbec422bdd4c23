from pathlib import Path

import pandas as pd
import pytest

SAMPLES = Path(__file__).parents[1] / "tables" / "samples"
_NEED_MORE = ("README.md", ".gitattributes", "formula.csv", "two_texts.csv")


@pytest.mark.parametrize("name", sorted({p.name for p in SAMPLES.iterdir()} - set(_NEED_MORE)))
def test_tiny_files_are_audited(cli, name):
    summary = cli("check", SAMPLES / name, "--json").json
    assert 2 <= summary["rows"] == sum(summary["labels"].values()) <= 6
    assert summary["suspects"] is None
    assert "not looked for" in summary["notes"][-1]


def test_findings_carry_the_lines_of_the_files(cli, tmp_path):
    train, test, output = (tmp_path / name for name in ("train.csv", "test.csv", "found.csv"))
    train.write_text(
        'text,label\n"좋은\n영화",긍정\n,부정\n좋은 영화,긍정\n좋은영화,부정\n싫다 정말,부정\n',
        "utf-8",
    )
    test.write_text("text,label\n새로운 글,긍정\n싫다 정말,부정\n", "utf-8")
    summary = cli("check", train, "--test", test, "-o", output, "--json").json
    assert (summary["rows"], summary["skipped"]) == (4, {"blank text": 1})
    assert summary["labels"] == {"긍정": 2, "부정": 2}
    assert pd.read_csv(output)[["finding", "line", "other_line"]].fillna(0).values.tolist() == [
        ["skipped: blank text", 4, 0],
        ["duplicate", 5, 2],
        ["conflict", 6, 2],
        ["overlap", 3, 7],
    ]
    out = cli("check", train, "--test", test).out
    assert "Skipped, blank text: 1 (line 4)" in out
    assert "also in the training file: 1" in out
    assert "also an input" in cli("check", train, "--test", test, "-o", test).err


def test_multi_label_findings_of_every_kind_share_a_parquet_file(cli, sample, tmp_path):
    rows = pd.concat([sample[:150], sample[:1]]).assign(label=lambda rows: rows.label + ",영화")
    rows.to_csv(train := tmp_path / "train.csv", index=False)
    output = tmp_path / "found.parquet"
    outcome = cli("check", train, "--multi-label", "--min-probability", 0, "-o", output)
    assert "Likeliest wrong labels" in outcome.out
    assert set(pd.read_parquet(output).finding) == {"duplicate", "suspect"}


def test_a_clean_file_gives_an_empty_table(cli, tmp_path):
    assert cli("check", SAMPLES / "clean.tsv", "-o", tmp_path / "found.xlsx").code == 0
    assert pd.read_excel(tmp_path / "found.xlsx").empty
