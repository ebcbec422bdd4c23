"""Testing a model that is already trained, on rows that it may have been trained on."""

from collections.abc import Iterator

import pandas as pd

from korean_cbow.analysis.evaluation import Trial
from korean_cbow.analysis.evaluation.metrics import Evaluation
from korean_cbow.analysis.intervals import wilson_interval
from korean_cbow.errors import InputError
from korean_cbow.messages import Message, listed
from korean_cbow.model.model import Model
from korean_cbow.training.targets import Targets, check_shared_labels


def check_fits(model: Model, examples: pd.DataFrame) -> None:
    if Targets.of(examples.label).multi_label != model.multi_label:
        raise InputError(
            Message("This model takes a list of labels for each text.")
            if model.multi_label
            else Message("This model takes one label for each text.")
        )
    check_shared_labels(model.labels, examples.label)


def with_seen(model: Model, answers: pd.DataFrame) -> pd.DataFrame:
    """With `seen` for the near copies of its training texts, if it has kept those."""
    if not model.kept_texts:
        return answers
    return answers.assign(seen=Trial(pd.DataFrame({"text": model.kept_texts}), answers).seen())


def leak_warnings(model: Model, evaluation: Evaluation) -> Iterator[Message]:
    """Without its training texts, the only sign is a score far above the one that it recorded."""
    if evaluation.overlap:
        yield Message(
            "It was trained on near copies of {it.overlap:,} of the {it.total:,} test texts, "
            "which flatters its score.",
            it=evaluation,
        )
    if model.kept_texts or not (score := model.held_out):
        return
    if evaluation.interval[0] > wilson_interval(score["accuracy"], score["rows"])[1]:
        yield Message(
            "It scores {here:.1%} here, but scored {accuracy:.1%} on held-out rows in training. "
            "If it was trained on these texts, its score here means nothing.",
            here=evaluation.accuracy,
            accuracy=score["accuracy"],
        )


def label_warnings(model: Model, evaluation: Evaluation) -> Iterator[Message]:
    scores = evaluation.per_label
    tested = scores.label[scores.support > 0].tolist()
    if lacking := sorted(set(tested) - set(map(str, model.labels))):
        yield Message("It lacks these labels of the test texts: {labels}.", labels=listed(lacking))
    if spare := scores.label[scores.support == 0].tolist():
        yield Message(
            "It also answers {labels}, which no test text has and which counts as wrong. See "
            "{option.only}.",
            labels=listed(spare),
        )
