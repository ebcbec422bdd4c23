"""How a model's answers compare with the true labels."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from korean_cbow.model.model import Model
from korean_cbow.sentences.texts import Tokenized

NO_LABEL = "(none)"
_CALIBRATION_BINS = 15


def answer(
    model: Model,
    examples: pd.DataFrame,
    min_probability: float = 0.0,
    tokenized: Tokenized | None = None,
) -> pd.DataFrame:
    """The examples with `predicted`, `probability` and `correct`. Labels become strings, as a
    file's are. No answer is a wrong answer."""
    truths = [_strings(label) for label in examples.label]
    texts = examples.text.tolist()
    answers, probabilities, _ = model.classify(tokenized or texts, min_probability).values()
    predicted = [_strings(label) for label in answers]
    pairs = zip(truths, predicted, strict=True)
    table = pd.DataFrame({"text": texts, "label": truths, "predicted": predicted}, dtype=object)
    table["probability"] = pd.Series(probabilities, dtype=object if model.multi_label else float)
    table["correct"] = [set(a) == set(b) if model.multi_label else a == b for a, b in pairs]
    return table.set_index(examples.index)


@dataclass
class Evaluation:
    answers: pd.DataFrame  # As `answer` gives them.

    @property
    def multi_label(self) -> bool:
        return isinstance(self.answers.label.iloc[0], list)

    @property
    def total(self) -> int:
        return len(self.answers)

    @property
    def correct(self) -> int:
        return int(self.answers.correct.sum())

    @property
    def accuracy(self) -> float:
        """With several labels a text, the share of texts that got exactly theirs."""
        return self.correct / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of the accuracy."""
        low, high = binomtest(self.correct, self.total).proportion_ci(method="wilson")
        return float(low), float(high)

    @property
    def unanswered(self) -> int:
        return sum(label is None or label == [] for label in self.answers.predicted)

    @cached_property
    def per_label(self) -> pd.DataFrame:
        """Columns `label`, `precision`, `recall`, `f1` and `support`."""
        sides = [self.answers.label.tolist(), self.answers.predicted.tolist()]
        if not self.multi_label:
            sides = [[[] if label is None else [label] for label in side] for side in sides]
        # The spare class keeps scikit-learn from reading one lone label as a binary task.
        labels = sorted(set(chain(*chain(*sides))))
        binarizer = MultiLabelBinarizer(classes=[*labels, ""], sparse_output=True)
        scores = precision_recall_fscore_support(
            *map(binarizer.fit_transform, sides), zero_division=0
        )
        table = pd.DataFrame(
            np.transpose(scores)[:-1], columns=["precision", "recall", "f1", "support"]
        )
        table.insert(0, "label", labels)
        return table.astype({"support": int})

    @property
    def macro_f1(self) -> float:
        return float(self.per_label.f1.mean())

    @cached_property
    def confusion(self) -> pd.DataFrame | None:
        """True labels down, answers across. A multi-label model has none."""
        if self.multi_label:
            return None
        labels = self.per_label.label.tolist()
        counts = self.answers.fillna({"predicted": NO_LABEL}).value_counts(["label", "predicted"])
        columns = labels + [NO_LABEL] * (self.unanswered > 0 and NO_LABEL not in labels)
        return counts.unstack(fill_value=0).reindex(index=labels, columns=columns, fill_value=0)

    @property
    def calibration_error(self) -> float | None:
        """The expected gap between the stated probability and the accuracy, over 15 bins."""
        answered = self.answers.dropna(subset="predicted")
        if self.multi_label or answered.empty:
            return None
        stated = answered.probability.to_numpy(float)
        bins = np.minimum(stated * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
        gaps = np.bincount(bins, stated - answered.correct.to_numpy(float))
        return float(np.abs(gaps).sum() / len(answered))

    def mistakes(self) -> pd.DataFrame:
        """The wrong answers, the most confident first."""
        wrong = self.answers[~self.answers.correct].drop(columns="correct")
        confidence = (
            wrong.probability.map(lambda p: max(p, default=0))
            if self.multi_label
            else wrong.probability
        )
        return wrong.iloc[np.argsort(-confidence.to_numpy(float), kind="stable")]

    def summary(self) -> dict[str, Any]:
        """Every figure, as JSON values."""
        names = ("accuracy", "interval", "macro_f1", "correct", "total", "unanswered")
        confusion = self.confusion
        return {name: getattr(self, name) for name in (*names, "calibration_error")} | {
            "per_label": self.per_label.to_dict("records"),
            "confusion": None if confusion is None else confusion.to_dict("index"),
        }


def _strings(label: Any) -> Any:
    if isinstance(label, list):
        return list(map(str, label))
    return None if label is None else str(label)
