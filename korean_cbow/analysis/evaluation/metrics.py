"""How a model's answers compare with the true labels."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from korean_cbow.analysis.intervals import wilson_interval
from korean_cbow.model.labels import label_finder
from korean_cbow.model.model import Model
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.copies import near_copy_groups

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
    find = label_finder(model.labels)
    own = (list(map(find, it)) if isinstance(it, list) else find(it) for it in examples.label)
    truths = list(map(_strings, own))
    texts = examples.text.tolist()
    answers, probabilities, _ = model.classify(tokenized or texts, min_probability).values()
    predicted = [_strings(label) for label in answers]
    pairs = zip(truths, predicted, strict=True)
    table = pd.DataFrame({"text": texts, "label": truths, "predicted": predicted}, dtype=object)
    table["probability"] = pd.Series(probabilities, dtype=object if model.multi_label else float)
    table["correct"] = [set(a) == set(b) if model.multi_label else a == b for a, b in pairs]
    return table.set_index(examples.index)


class Baseline(NamedTuple):
    label: str | list[str]
    accuracy: float


@dataclass
class Evaluation:
    # As `answer` gives them. A column `seen` marks the near copies of training texts.
    answers: pd.DataFrame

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

    @cached_property
    def groups(self) -> np.ndarray:
        return near_copy_groups(self.answers.text.tolist())

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of the accuracy. Near copies are right or wrong together, so
        the number of texts is divided by their design effect (Kish, 1965)."""
        share = self.accuracy
        errors = self.answers.correct.to_numpy(float) - (share if 0 < share < 1 else 0.5)
        effect = max((np.bincount(self.groups, errors) ** 2).sum() / (errors**2).sum(), 1)
        return wilson_interval(share, self.total / effect)

    @cached_property
    def baseline(self) -> Baseline:
        """What always giving the commonest true answer would score."""
        truths = self.answers.label
        counts: Counter[Any] = Counter(
            map(tuple, map(sorted, truths)) if self.multi_label else truths
        )
        label, count = counts.most_common(1)[0]
        return Baseline(list(label) if self.multi_label else label, count / self.total)

    @property
    def beats_baseline(self) -> bool:
        """By more than chance would."""
        return self.interval[0] > self.baseline.accuracy

    @property
    def never_found(self) -> list[str]:
        """The labels that some texts have, and that none of those was given."""
        scores = self.per_label
        return scores.label[(scores.support > 0) & (scores.recall == 0)].tolist()

    @property
    def overlap(self) -> int:
        """How many of the texts are near copies of training texts."""
        return int(self.answers.seen.sum()) if "seen" in self.answers else 0

    @property
    def accuracy_without_overlap(self) -> float | None:
        """On the other texts, if there are both kinds."""
        if not 0 < self.overlap < self.total:
            return None
        return float(self.answers.correct[~self.answers.seen].mean())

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
            *map(binarizer.fit_transform, sides), average=None, zero_division=0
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
        wrong = self.answers.loc[
            ~self.answers.correct, ["text", "label", "predicted", "probability"]
        ]
        confidence = (
            wrong.probability.map(lambda p: max(p, default=0))
            if self.multi_label
            else wrong.probability
        )
        return wrong.iloc[np.argsort(-confidence.to_numpy(float), kind="stable")]

    def summary(self) -> dict[str, Any]:
        """Every figure, as JSON values."""
        names = ("accuracy", "interval", "macro_f1", "correct", "total", "unanswered")
        cautions = ("beats_baseline", "never_found", "overlap", "accuracy_without_overlap")
        confusion = self.confusion
        return {name: getattr(self, name) for name in (*names, "calibration_error", *cautions)} | {
            "baseline": self.baseline._asdict(),
            "per_label": self.per_label.to_dict("records"),
            "confusion": None if confusion is None else confusion.to_dict("index"),
        }


def label_errors(evaluation: Evaluation) -> pd.DataFrame:
    """The mistakes, the most confident first, as `text`, `label`, `predicted` and `probability`.

    With several labels a text, `label` keeps only those missed and `predicted` only those wrongly
    given, and `probability` is that of the first of these.
    """
    mistakes = evaluation.mistakes()
    if not evaluation.multi_label:
        return mistakes
    rows = []
    for text, truths, given, probabilities in mistakes.itertuples(index=False):
        pairs = zip(given, probabilities, strict=True)
        wrong = {label: probability for label, probability in pairs if label not in truths}
        missed = [label for label in truths if label not in given]
        rows.append((text, missed, list(wrong), max(wrong.values(), default=None)))
    errors = pd.DataFrame(rows, mistakes.index, mistakes.columns).astype({"probability": float})
    return errors.sort_values("probability", ascending=False, kind="stable")


def _strings(label: Any) -> Any:
    if isinstance(label, list):
        return list(map(str, label))
    return None if label is None else str(label)
