import numpy as np
import pandas as pd

from korean_cbow.analysis.evaluation.tuning import tune
from korean_cbow.training.recipe import Recipe


def test_tuning_finds_a_needed_setting_and_keeps_what_was_fixed():
    """Only the order of two far-apart tokens tells the labels apart."""
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=150)
    fillers = [" ".join(rng.choice(["하늘", "바다", "나무"], 9)).split() for _ in labels]
    texts = [
        " ".join([*f[:3], ["사과", "포도"][y], *f[3:6], ["포도", "사과"][y], *f[6:]])
        for f, y in zip(fillers, labels, strict=True)
    ]
    start = Recipe(
        embedding_params={
            "epochs": 8,
            "jamo": 0,
            "learning_rate": 1,
            "dropout": 0.5,
            "syllables": 2,
            "affixes": 0,
            "min_count": 1,
        }
    )
    tuned = tune(pd.DataFrame({"text": texts, "label": labels}), start, seconds=600)
    assert tuned.model.recipe["embedding_params"]["pairs"] == 4
    assert tuned.model.recipe["embedding_params"]["epochs"] == 8
    assert tuned.model.text_count == 150
    assert tuned.trials.score.max() > tuned.trials.score[0] + 0.2


def test_with_no_time_only_the_start_is_tried(sample):
    assert tune(sample[:100], Recipe(), seconds=1e-6).trials.changes.tolist() == ["(start)"]
