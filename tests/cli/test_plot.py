from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from korean_cbow import WordVectors

WORDS = ["영화", "배우", "$_$", "감독", "a\x01<b>"]
MATRIX = np.array([[1, 0, 0], [0, 2, 0], [3, 4, 0], [-1, 0, 0], [0, 0, 1]])
HISTORY = [{"epoch": epoch, "cost": 1 / epoch, "gradient_norm": 2 / epoch} for epoch in (1, 2)]


@pytest.fixture
def plot(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    WordVectors(WORDS, MATRIX, history=HISTORY).save("words.kvec")
    return lambda *options: cli("vectors", "plot", "words.kvec", *options)


def test_pca_keeps_the_distances_of_words_in_a_plane(plot, tmp_path):
    drawn = plot(*WORDS[:4], "-o", "map.png", "--json").json
    assert drawn["words"] == WORDS[:4]
    units = MATRIX[:4] / np.linalg.norm(MATRIX[:4], axis=1, keepdims=True)
    np.testing.assert_allclose(pdist(drawn["points"]), pdist(units), atol=1e-5)
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_a_tsne_map_is_valid_svg_and_repeats(plot, tmp_path):
    for name in ("first.svg", "again.svg"):
        assert plot("--kind", "tsne", "-o", name).code == 0
    assert ElementTree.parse(tmp_path / "first.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "first.svg").read_bytes() == (tmp_path / "again.svg").read_bytes()


def test_the_heat_map_shows_cosines_and_a_pdf_carries_its_font(plot, tmp_path):
    drawn = plot("--kind", "similarity", "--top", 4, "-o", "heat.pdf", "--json").json
    assert drawn["cosines"][0] == pytest.approx([1, 0, 0.6, -1])
    assert b"NotoSansKR" in (tmp_path / "heat.pdf").read_bytes()


def test_the_default_words_are_content_words(plot):
    words = [".", "은", "영화", "네요", "했", "너무", "재밌", "ㅋㅋ", "것", "지루하다", "배우"]
    WordVectors(words, np.eye(len(words))).save("words.kvec")
    options = ["--kind", "similarity", "--top", 3, "-o", "heat.svg", "--json"]
    assert plot(*options).json["words"] == ["영화", "재밌", "지루하다"]
    assert plot(*options, "--all-words").json["words"] == words[:3]


@pytest.mark.filterwarnings("default")
def test_an_inflected_word_is_drawn_where_its_root_is(plot):
    outcome = plot("영화", "영화를", "배우", "-o", "map.svg", "--json")
    assert outcome.json["words"] == ["영화", "영화를", "배우"]
    assert outcome.json["points"][0] == pytest.approx(outcome.json["points"][1], abs=1e-6)
    assert "looked up as '영화'" in outcome.err


def test_curves_need_a_history(plot):
    assert plot("--kind", "curves", "-o", "curves.png", "--json").json["history"] == HISTORY
    WordVectors(WORDS, MATRIX).save("words.kvec")
    assert "no record of their training" in plot("--kind", "curves", "-o", "curves.png").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["영화", "없는말"], "no vector for '없는말'"),
        (["영화", "영화"], "2 to 1,000 words"),
        (["영화", "배우", "--top", 5], "not both"),
        (["영화", "--kind", "curves"], "no words"),
        (["영화", "배우", "--all-words"], "no words given"),
        (["--seed", 1], "only to --kind tsne"),
    ],
)
def test_mistakes_are_refused(plot, tmp_path, options, message):
    outcome = plot(*options, "-o", "map.png")
    assert outcome.code == 2
    assert message in outcome.err
    assert not (tmp_path / "map.png").exists()
