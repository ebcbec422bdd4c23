"""Results as short strings, the same in a terminal and on a page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from korean_cbow.messages import Message, listed, translate
from korean_cbow.report import printable

if TYPE_CHECKING:  # It loads scikit-learn.
    from korean_cbow.analysis.evaluation.metrics import Evaluation

_LOPSIDED = 0.8  # The share of the commonest label.
_LONGEST_TEXT = 300


def shorten(value: object, longest: int = _LONGEST_TEXT) -> str:
    text = str(value)
    return printable(text if len(text) <= longest else f"{text[: longest - 1]}…")


def cell(value: Any) -> str:
    """A text, a label, a probability, or a list of them."""
    if isinstance(value, list):
        return ", ".join(map(cell, value)) or "-"
    if value is None or value != value:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else shorten(value)


def standing(row: dict[str, Any]) -> str:
    """How a ranked row compares with the best."""
    return {None: "best", True: "significant", False: "unclear"}[row["significant"]]


def accuracy_name(evaluation: "Evaluation") -> str:
    return translate("Exact matches" if evaluation.multi_label else "Accuracy")


def verdicts(evaluation: "Evaluation") -> Iterator[Message]:
    """What a reader must know before trusting the accuracy, in plain sentences."""
    guess, score = cell(evaluation.baseline.label), evaluation.baseline.accuracy
    yield Message("Always guessing the commonest answer ({x}) scores {p:.2%}.", x=guess, p=score)
    if not evaluation.beats_baseline:
        yield Message(
            "In accuracy, the model is no better than that guess, as far as these texts can tell."
        )
    if score > _LOPSIDED:
        yield Message(
            "With one label this common, accuracy says little. "
            "Read each label's precision and recall."
        )
    if missed := evaluation.never_found:
        yield Message("The model never found these labels: {labels}", labels=listed(missed))
    if evaluation.accuracy_without_overlap is not None:
        yield Message(
            "{it.overlap:,} test texts ({share:.1%}) are near copies of training texts. "
            "On the others, accuracy is {it.accuracy_without_overlap:.2%}.",
            it=evaluation,
            share=evaluation.overlap / evaluation.total,
        )
    elif evaluation.overlap:
        yield Message(
            "Every test text is a near copy of a training text, "
            "so this score says nothing about new texts."
        )
