import inspect
import pickle
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from korean_cbow import CBoWClassifier, SentenceEncoder
from korean_cbow.cli.recipe_options import RecipeOptions
from korean_cbow.training.recipe import Recipe

# The library's other checks feed numeric matrices, and it skips them for text estimators.
CHECKS = [
    "check_estimator_cloneable",
    "check_estimator_repr",
    "check_estimator_tags_renamed",
    "check_valid_tag_types",
    "check_no_attributes_set_in_init",
    "check_parameters_default_constructible",
    "check_do_not_raise_errors_in_init_or_set_params",
    "check_get_params_invariance",
    "check_set_params",
    "check_mixin_order",
    "check_estimators_unfitted",
]


@pytest.mark.parametrize("estimator", [CBoWClassifier(), SentenceEncoder()], ids=repr)
@pytest.mark.parametrize("check", CHECKS)
def test_library_checks(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, clone(estimator))


def test_the_estimator_and_the_command_line_have_the_recipes_defaults():
    defaults = {field.name: field.default for field in fields(Recipe)}
    assert CBoWClassifier().get_params() == defaults
    assert {name: getattr(RecipeOptions(), name) for name in defaults} == defaults
    assert set(inspect.signature(SentenceEncoder).parameters) < set(defaults)


def test_grid_search_in_two_processes(sample):
    grid = {"embedding_params": [{"syllables": 1, "affixes": 0, "jamo": 0, "edges": 0}, None]}
    search = GridSearchCV(
        CBoWClassifier(pretrained=False), grid, cv=2, n_jobs=2, error_score="raise"
    )
    search.fit(sample.text, sample.label)
    assert search.best_params_ == {"embedding_params": None}
    assert search.predict(["최고의 영화"])[0] == "긍정"


def test_cross_validation_with_a_shuffled_index_and_probability_scorers(sample):
    rows = sample.sample(frac=1, random_state=0)
    assert (
        cross_val_score(CBoWClassifier(), rows.text, rows.label, cv=2, scoring="roc_auc").min()
        > 0.7
    )


def test_the_encoder_in_a_pipeline_with_pandas_output(sample):
    rows = sample.set_index(sample.index * 3 + 7)
    encoder = SentenceEncoder(embedding="ppmi", dim=5).set_output(transform="pandas")
    table = encoder.fit_transform(rows.text)
    assert isinstance(table, pd.DataFrame)
    assert table.index.equals(rows.index)
    assert table.columns.tolist() == [f"sentenceencoder{axis}" for axis in range(5)]
    assert np.array_equal(pickle.loads(pickle.dumps(encoder)).transform(rows.text), table)

    columns = make_column_transformer((SentenceEncoder(embedding="supervised"), "text"))
    pipeline = make_pipeline(columns, LogisticRegression()).fit(rows[:600], rows.label[:600])
    assert pipeline.score(rows[600:], rows.label[600:]) > 0.65
