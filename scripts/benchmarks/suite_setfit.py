"""The default model beside SetFit, at 200 labels. It needs the `pretrain` dependency group."""

from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.harness import show, target, timed
from benchmarks.public_sets import few_label_tasks
from korean_cbow import CBoWClassifier

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Each text gets so many pairs of each kind. The 20 of Tunstall et al. (2022) are for 8 texts a
# label; with 200 texts they take two cores about four hours.
PAIR_ROUNDS = 5


def run() -> None:
    rows: dict[str, dict[str, Any]] = {}
    for task, size, train, test in few_label_tasks().draws():
        if size == 200 and task not in rows:
            data = [list(side) for pairs in (train, test) for side in zip(*pairs, strict=True)]
            CBoWClassifier().fit(data[0][:50], data[1][:50])  # Loading is not timed, for either.
            rows[task] = {"task": task, **_ours(*data), **_setfit(*data)}
    show("200 labels: accuracy, and seconds to train and label", list(rows.values()))
    means = {
        name: mean(row[name] for row in rows.values())
        for name in ("ours", "SetFit", "our s", "SetFit s")
    }
    target("mean accuracy", means["ours"], at_least=means["SetFit"])
    target("times as fast as SetFit", means["SetFit s"] / means["our s"], at_least=300)


def _ours(texts: list, labels: list, test_texts: list, truths: list) -> dict[str, float]:
    predicted, seconds = timed(lambda: CBoWClassifier().fit(texts, labels).predict(test_texts))
    return {"ours": 100 * np.mean(predicted == np.array(truths)), "our s": seconds}


def _setfit(texts: list, labels: list, test_texts: list, truths: list) -> dict[str, float]:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(MODEL)

    def work() -> Any:
        with TemporaryDirectory() as folder:
            settings = TrainingArguments(
                folder, num_iterations=PAIR_ROUNDS, save_strategy="no", report_to="none"
            )
            examples = Dataset.from_dict({"text": texts, "label": labels})
            Trainer(model, settings, examples).train()
        return model.predict(test_texts)

    predicted, seconds = timed(work)
    return {"SetFit": 100 * np.mean(np.array(predicted) == np.array(truths)), "SetFit s": seconds}
