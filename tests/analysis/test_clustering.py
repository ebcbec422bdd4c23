import numpy as np
import pytest

from korean_cbow import InputError
from korean_cbow.analysis.clustering import cluster_texts
from korean_cbow.analysis.clustering.k_means import k_means
from korean_cbow.analysis.projection import project
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.trainer import Trainer

THEMES = [
    ["배송", "택배", "기사", "상자", "도착", "포장"],
    ["배우", "감독", "연기", "각본", "결말", "극장"],
    ["김치", "국물", "반찬", "식당", "고기", "양념"],
]
SIZES = [60, 40, 20]


@pytest.fixture(scope="module")
def texts():
    rng, themes = np.random.default_rng(0), np.repeat([0, 1, 2], SIZES)
    return [" ".join(rng.choice(THEMES[theme], 4, replace=False)) for theme in themes]


def test_themes_are_found_numbered_by_size_and_described(texts):
    clustering = cluster_texts([*texts, "", None])
    assert clustering.numbers == [*np.repeat([1, 2, 3], SIZES), None, None]
    for cluster, theme, size in zip(clustering.clusters, THEMES, SIZES, strict=True):
        assert (cluster.size, set(cluster.words)) == (size, set(theme))
        assert len(set(cluster.sentences)) == 3
        assert set(" ".join(cluster.sentences).split()) <= set(theme)
    assert clustering.map.cluster.tolist() == clustering.numbers[:-2]


def test_a_seed_repeats_and_another_differs(sample):
    first, again, other = (
        cluster_texts(sample.text, 6, random_state=s) for s in (None, 0, 2**40 + 1)
    )
    assert first.summary() == again.summary()
    assert first.numbers == again.numbers != other.numbers


def test_a_model_gives_no_cluster_to_a_text_it_knows_nothing_of(texts):
    model = Trainer(texts, np.repeat(["a", "b", "c"], SIZES)).fit(Recipe())
    assert cluster_texts([*texts, "Ωψ"], 3, model).numbers == [*np.repeat([1, 2, 3], SIZES), None]


def test_rows_beyond_the_fitted_sample_get_their_cluster_too():
    sides = np.arange(60_000) % 3 == 0
    vectors = np.eye(2)[sides.astype(int)] + np.random.default_rng(0).normal(0, 0.02, (60_000, 2))
    numbers, silhouette = k_means(vectors, 2, 0)
    assert (numbers == 1 + sides).all()
    assert silhouette > 0.9


@pytest.mark.parametrize(
    ("given", "clusters", "recipe", "message"),
    [
        ([], None, {}, "Too few texts"),
        (["같은 글 하나"] * 9, None, {}, "different vectors"),
        (["가 나", "다 라"], 1, {}, "from 2 to 500"),
        (["가 나", "다 라"], 2, {"embedding": "supervised"}, "needs labels"),
        (["가 나", "다 라"], 2, {"n_neighbors": 3}, "not to clusters"),
    ],
)
def test_bad_input_is_refused(given, clusters, recipe, message):
    with pytest.raises(InputError, match=message):
        cluster_texts(given, clusters, Recipe(**recipe))


@pytest.mark.parametrize("method", ["pca", "tsne"])
@pytest.mark.parametrize("shape", [(1, 5), (2, 5), (4, 5), (9, 1)])
def test_the_smallest_sets_can_be_projected(method, shape):
    points = project(np.random.default_rng(0).normal(size=shape), method)
    assert points.shape == (shape[0], 2)
    assert np.isfinite(points).all()
