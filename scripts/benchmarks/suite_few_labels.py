"""The default model with 50 to 2,000 labels on six tasks, and how it treats off-topic text."""

from statistics import mean

import numpy as np
import pandas as pd

from benchmarks.contenders import OURS, tfidf_svm
from benchmarks.harness import data_folder, show, target
from benchmarks.public_sets import few_label_tasks, read
from korean_cbow import CBoWClassifier
from korean_cbow.analysis.evaluation.metrics import Evaluation, answer

TARGETS = {50: 52, 200: 61.5, 500: 66, 2_000: 70}
_ALONE = "korean-cbow, no pretrained table"


def run() -> None:
    scores, errors = [], []
    for task, size, train, test in few_label_tasks().draws():
        held = pd.DataFrame(test, columns=["text", "label"])
        models = {
            OURS: CBoWClassifier(),
            _ALONE: CBoWClassifier(pretrained=False),
            "TF-IDF + LinearSVC": tfidf_svm(),
        }
        for name, model in models.items():
            model.fit(*map(list, zip(*train, strict=True)))
            scores.append((name, task, size, 100 * model.score(held.text, held.label)))
        if size == 200:
            errors.append(Evaluation(answer(models[OURS].model_, held)).calibration_error)
    table = pd.DataFrame(scores, columns=["model", "task", "labels", "accuracy"])
    by_task = table.pivot_table("accuracy", ["model", "task"], "labels", sort=False)
    means = by_task.groupby("model", sort=False).mean()
    show(
        "Accuracy, the mean of six tasks",
        means.rename(columns=str).reset_index().to_dict("records"),
    )
    show(f"{OURS}, by task", by_task.loc[OURS].rename(columns=str).reset_index().to_dict("records"))
    for size, goal in TARGETS.items():
        target(f"mean accuracy at {size:,} labels", means.loc[OURS, size], at_least=goal)
    target("calibration error at 200 labels", mean(errors), at_most=0.08)
    _off_topic()


def _off_topic() -> None:
    folder, columns = data_folder() / "kochat", {"text_column": "question", "label_column": "label"}
    rows = read(folder / "intent_data.csv", **columns).sample(frac=1, random_state=0)
    model = CBoWClassifier().fit(rows.text[:2_000], rows.label[:2_000])
    own, others = (
        100 * np.mean(model.predict_proba(texts).max(axis=1) >= 0.8)
        for texts in (rows.text[2_000:], read(folder / "ood_data.csv", **columns).text)
    )
    target("kochat's own questions at 0.8 or more, %", own, at_least=90)
    target("out-of-domain questions at 0.8 or more, %", others, at_most=8)
