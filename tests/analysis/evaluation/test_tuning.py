from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from korean_cbow.analysis.evaluation import tuning
from korean_cbow.analysis.evaluation.tuning import tune
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.trainer import Trainer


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


def test_with_no_time_it_says_so_before_any_training_and_trains_the_start(sample, monkeypatch):
    fit, warned_before = Trainer.fit, []

    def counted(trainer, recipe):
        warned_before.append(len(caught))
        return fit(trainer, recipe)

    monkeypatch.setattr(Trainer, "fit", counted)
    with pytest.warns(UserWarning, match="too few for a search") as caught:
        tuned = tune(sample[:100], Recipe(), seconds=600, spent=599)
    assert warned_before == [1]
    assert tuned.trials.changes.tolist() == ["(start)"]
    assert tuned.trials.score[0] == tuned.model.held_out["accuracy"]


@pytest.mark.filterwarnings("ignore:.*too few for a search")
@pytest.mark.parametrize(("seconds", "searches"), [(150, False), (500, False), (1_200, True)])
def test_the_budget_is_kept_even_if_the_forecast_is_far_too_low(
    sample, monkeypatch, seconds, searches
):
    """On a clock by which training takes a second a text."""
    fit, clock = Trainer.fit, SimpleNamespace(now=0, monotonic=lambda: clock.now)

    def slow(trainer, recipe):
        clock.now += len(trainer.texts)
        return fit(trainer, recipe)

    monkeypatch.setattr(Trainer, "fit", slow)
    monkeypatch.setattr(tuning, "time", clock)
    tuned = tune(sample[:100], Recipe(preset="fast", pretrained=False), seconds)
    assert clock.now <= seconds
    assert (len(tuned.trials) > 1) == searches
