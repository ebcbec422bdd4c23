"""The likeliest wrong labels, by out-of-fold prediction."""

from collections.abc import Mapping

import pandas as pd

from korean_cbow.analysis.evaluation import evaluate_recipe, split_examples
from korean_cbow.analysis.label_errors import label_errors
from korean_cbow.errors import InputError
from korean_cbow.training.recipe import Recipe

DEFAULT_MIN_PROBABILITY = 0.8
FEW_TEXTS = 5
_LEAST_TEXTS = 30
_MANY_TEXTS = 5_000  # From here a model learns enough from two thirds, by the fast preset.


def find_suspects(
    rows: pd.DataFrame, counts: Mapping[str, int], min_probability: float, seed: int | None
) -> pd.DataFrame:
    """Rows that lack a label which a model trained without them is sure of, the surest first.

    `rows` has `line`, `text` and `label`, and `counts` gives each label's number of rows.
    """
    learnable = {label for label, count in counts.items() if count >= FEW_TEXTS}
    if len(rows) < _LEAST_TEXTS or len(learnable) < 2:
        raise InputError(
            f"That takes {_LEAST_TEXTS} rows, and two labels with {FEW_TEXTS} texts each."
        )
    folds, preset = (3, "fast") if len(rows) >= _MANY_TEXTS else (5, None)
    recipe = Recipe(preset=preset, random_state=seed)
    evaluation, _ = evaluate_recipe(recipe, split_examples(rows, folds, seed))
    errors = label_errors(evaluation)
    errors = errors[errors.probability >= min_probability]
    if evaluation.multi_label:
        errors = errors.assign(predicted=[labels[0] for labels in errors.predicted])
    else:  # A model never gives a label that it has hardly seen.
        errors = errors[errors.label.isin(learnable)]
    found = rows.loc[errors.index, ["line", "text", "label"]]
    found = found.assign(other_label=errors.predicted, probability=errors.probability)
    return found.reset_index(drop=True)
