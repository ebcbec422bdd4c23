import pandas as pd
import pytest


@pytest.fixture
def reviews(sample, tmp_path):
    rows = sample[:120].assign(text=["", *sample.text[1:120]], id=range(120))
    rows.to_csv(path := tmp_path / "reviews.csv", index=False)
    return path


def test_every_row_is_kept_and_gets_its_cluster(cli, reviews):
    table, page, picture = map(reviews.with_name, ("out.csv", "page.html", "map.png"))
    outputs = ["-o", table, "--report", page, "--map", picture]
    summary = cli("cluster", reviews, "--clusters", 4, *outputs, "--json").json
    written = pd.read_csv(table)
    assert written.drop(columns="cluster").equals(pd.read_csv(reviews))
    assert pd.isna(written.cluster[0])
    assert written.cluster.isna().sum() == summary["unclustered"]
    sizes = {cluster["number"]: cluster["size"] for cluster in summary["clusters"]}
    assert written.cluster.value_counts().to_dict() == sizes
    assert summary["clusters"][3]["sentences"][0] in page.read_text("utf-8")
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_a_saved_model_gives_the_vectors(cli, reviews):
    assert cli("train", reviews, "-o", model := reviews.with_name("m.kcbow")).code == 0
    assert cli("cluster", reviews, "--model", model, "-k", 2, "--seed", 1).out.startswith("2 clus")
    assert "no recipe options" in cli("cluster", reviews, "--model", model, "--dim", 5).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--neighbors", 3], "--neighbors"),
        (["--embedding", "supervised"], "needs labels"),
        (["--clusters", 300], "Too few texts"),
        (["--map", "map.gif"], ".png"),
    ],
)
def test_mistakes_are_refused(cli, reviews, options, message):
    outcome = cli("cluster", reviews, *options)
    assert outcome.code == 2
    assert message in outcome.err
