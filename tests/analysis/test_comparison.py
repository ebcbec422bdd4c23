import pandas as pd
import pytest
from scipy.stats import binom

from korean_cbow import InputError, get_tokenizer
from korean_cbow.analysis.comparison import compare_recipes, timed_runs
from korean_cbow.analysis.comparison.significance import paired_p_value
from korean_cbow.analysis.evaluation import evaluate_recipe, split_examples
from korean_cbow.analysis.evaluation.metrics import Evaluation
from korean_cbow.analysis.recipe_grid import recipe_grid
from korean_cbow.embeddings.builders import BUILDERS
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.training import fit_cache
from korean_cbow.training.parts import words
from korean_cbow.training.recipe import Recipe


@pytest.fixture(scope="module")
def trials(sample):
    return split_examples(sample[:300])


def small_grid(*embedding, **lists):
    return recipe_grid(Recipe(dim=10, random_state=0), embedding=embedding, **lists)


def test_the_default_grid_has_every_builder_twice_and_the_default_model():
    pytest.importorskip("gensim")
    grid = [(recipe.embedding, recipe.weighting) for recipe in recipe_grid()]
    builders = [(name, weighting) for name in BUILDERS for weighting in ("sum", "sif")]
    assert grid == [("supervised", "label"), ("pretrained", None), *builders]


def test_settings_go_to_the_recipes_they_apply_to():
    shared = Recipe(dim=30, sif_a=0.5, preset="fast", embedding_params={"window": 2, "dropout": 0})
    supervised, plain, weighted = recipe_grid(shared, embedding=["supervised", "ppmi"])
    assert supervised == Recipe(
        embedding="supervised",
        weighting="label",
        preset="fast",
        embedding_params={"dropout": 0},
    )
    assert (plain.dim, plain.sif_a, plain.preset) == (30, None, None)
    assert (weighted.sif_a, weighted.embedding_params) == (0.5, {"window": 2})


@pytest.mark.parametrize(
    ("shared", "lists", "message"),
    [
        ({}, {"tokenizer": ["mecab", "mecap"]}, "Did you mean 'mecab'"),
        ({}, {"embedding": ["ppmi", "glov"]}, "Did you mean 'glove'"),
        ({}, {"weighting": ["sum", "siff"]}, "Did you mean 'sif'"),
        ({}, {"embedding": "ppmi"}, "not one string"),
        ({"embedding_params": {"windw": 2}}, {}, "Did you mean 'window'"),
        ({"embedding_params": {"window": 0}}, {}, "window"),
        ({"sif_a": 0.1}, {"weighting": ["sum"]}, "sif_a applies to none"),
        ({"dim": 9}, {"embedding": ["supervised"]}, "dim applies to none"),
    ],
)
def test_mistakes_in_a_grid_are_refused(shared, lists, message):
    with pytest.raises(InputError, match=message):
        recipe_grid(Recipe(**shared), **lists)


def test_rows_are_ranked_and_equal_what_each_recipe_gets_alone(trials):
    comparison = compare_recipes(small_grid("lsa", "supervised", "ppmi"), trials)
    accuracies = [row["accuracy"] for row in comparison.rows]
    assert accuracies == sorted(accuracies, reverse=True)
    assert accuracies == [evaluate_recipe(e.recipe, trials)[0].accuracy for e in comparison.ranked]
    for row in comparison.rows:
        assert row["accuracy_low"] < row["accuracy"] < row["accuracy_high"]
        assert (row["p_value"] is None) == (row["rank"] == 1)
        assert (row["sif_a"] is None) == (row["weighting"] != "sif")
        assert (row["n_neighbors"] is None) == (row["embedding"] == "supervised")
        assert row["model_bytes"] > 10_000


def test_shared_work_is_done_once_and_charged_to_every_row(trials, monkeypatch):
    clock = [0]

    def taking(seconds, work):
        def timed(*arguments, **options):
            clock[0] += seconds
            return work(*arguments, **options)

        return timed

    for module in (timed_runs, fit_cache):
        monkeypatch.setattr(module, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(Tokenizer, "tabbed_all", taking(1, Tokenizer.tabbed_all))
    monkeypatch.setattr(words.TokenCorpus, "build", taking(10, words.TokenCorpus.build))
    monkeypatch.setattr(words, "build_vectors", taking(100, words.build_vectors))
    rows = compare_recipes(small_grid("lsa", "ppmi"), trials).rows
    assert clock == [2 * 1 + 10 + 2 * 100]
    assert [(row["fit_seconds"], row["predict_seconds"]) for row in rows] == [(111, 1)] * 4


def test_a_failing_recipe_loses_nothing_else(trials):
    def broken(text):
        raise RuntimeError("out of order")

    grid = small_grid("lsa", tokenizer=[broken, get_tokenizer("syllable")], weighting=["sum"])
    good, bad = compare_recipes(grid, trials).rows
    assert (good["tokenizer"], good["error"], bad["accuracy"]) == ("syllable", None, None)
    assert "out of order" in bad["error"]
    with pytest.raises(InputError, match="Every recipe failed"):
        compare_recipes(grid[:1], trials)


@pytest.mark.parametrize(("runs", "ranked", "folds_done"), [(1, 1, 1), (5, 2, 2)])
def test_an_interruption_keeps_what_was_tested_on_the_same_texts(sample, runs, ranked, folds_done):
    trials, done = split_examples(sample[:120], folds=3), []

    def notify(message):
        done.append(message)
        if len(done) == runs:
            raise KeyboardInterrupt

    comparison = compare_recipes(small_grid("lsa"), trials, notify)
    assert comparison.interrupted
    tested = sum(len(trial.test) for trial in trials[:folds_done])
    assert [entry.evaluation.total for entry in comparison.ranked] == [tested] * ranked
    assert [str(each.error) for each in comparison.failed] == ["Interrupted."] * (2 - ranked)


def test_multi_label_recipes_rank_by_macro_f1(sample):
    labels = [[label, *["영화"] * ("영화" in text)] for text, label in sample.to_numpy()]
    trials = split_examples(sample.assign(label=labels)[:300])
    rows = compare_recipes(small_grid("lsa", "supervised"), trials).rows
    assert [row["macro_f1"] for row in rows] == sorted((r["macro_f1"] for r in rows), reverse=True)
    assert 0 < rows[-1]["p_value"] <= 1


def test_the_p_value_is_mcnemars_times_the_number_of_pairs():
    rows = pd.DataFrame({"text": [f"글 {n}" for n in range(44)], "label": "a"})
    first = Evaluation(rows.assign(correct=[True] * 42 + [False] * 2))
    second = Evaluation(rows.assign(correct=[False] * 12 + [True] * 32))
    exact = 2 * binom.cdf(2, 14, 0.5)
    assert paired_p_value(first, second) == pytest.approx(exact)
    assert paired_p_value(second, first, models=4) == pytest.approx(6 * exact)
    assert paired_p_value(first, first) == 1
