"""The bundled model on NSMC and on the behaviour test."""

import numpy as np

from benchmarks.harness import show, target
from benchmarks.public_sets import behaviour_test, nsmc
from korean_cbow import CBoWClassifier
from korean_cbow.bundled import SENTIMENT_MODEL


def run() -> None:
    model, test = CBoWClassifier.load(), behaviour_test()
    is_right = 100.0 * (model.predict(test.text) == test.label)
    by_kind = is_right.groupby(test.kind, sort=False).mean()
    show("The behaviour test: accuracy on three labels", [by_kind.to_dict()])
    target("the whole test", is_right.mean(), at_least=85)
    target("its weakest kind", by_kind.min(), at_least=80)

    *_, texts, stars = nsmc()
    labels = [{"0": "부정", "1": "긍정"}[each] for each in stars]
    target("NSMC, 긍정 or 부정", 100 * model.score(texts, labels, only="긍정,부정"), at_least=88.3)
    target("NSMC, % that get 중립", 100 * np.mean(model.predict(texts) == "중립"), at_most=5)
    target("the file, MB", SENTIMENT_MODEL.stat().st_size / 1e6, at_most=10)
