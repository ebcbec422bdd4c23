"""A confusion matrix that stays readable with any number of labels, and with several a text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from korean_cbow.analysis.evaluation.metrics import Evaluation
from korean_cbow.messages import translate

MOST_LABELS = 20
_OTHERS, _NONE = -2, -1  # The last two columns.


@dataclass
class Confusion:
    counts: pd.DataFrame  # Labels down and across in one order; then any others, and no label.
    shares: np.ndarray  # Of the row's texts.
    is_cut: bool


def confusion_of(evaluation: Evaluation) -> Confusion:
    outcomes = Counter(_outcomes(evaluation))
    support = evaluation.per_label.set_index("label").support
    labels = support.index.tolist()
    if is_cut := len(labels) > MOST_LABELS:  # The commonest mix-ups first, side by side.
        mixed = Counter[tuple[str, str]]()
        for (truth, taken_for), count in outcomes.items():
            mixed.update({(truth, other): count for other in taken_for if other != truth})
        commonest = (pair for pair, _ in mixed.most_common())
        labels = list(dict.fromkeys(chain(*commonest, labels)))[:MOST_LABELS]
    place = {label: at for at, label in enumerate(labels)}
    counts = np.zeros((len(labels), len(labels) + 2), int)
    for (truth, taken_for), count in outcomes.items():
        if truth in place:
            columns = {place.get(label, _OTHERS) for label in taken_for} or {_NONE}
            counts[place[truth], list(columns)] += count
    shown = np.append(np.ones(len(labels), bool), counts[:, _OTHERS:].any(axis=0))
    names = [*labels, translate("(others)"), translate("(none)")]
    table = pd.DataFrame(counts, labels, names).loc[:, shown]
    shares = table.to_numpy() / np.maximum(support[labels].to_numpy(), 1)[:, None]
    return Confusion(table, shares, is_cut)


def _outcomes(evaluation: Evaluation) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each true label of each text: with itself if found, else with those wrongly given."""
    for truths, given in zip(evaluation.answers.label, evaluation.answers.predicted, strict=True):
        if not evaluation.multi_label:
            truths, given = [truths], [] if given is None else [given]
        wrong = tuple(label for label in given if label not in truths)
        yield from ((label, (label,) if label in given else wrong) for label in truths)
