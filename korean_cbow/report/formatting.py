"""Results as short strings, the same in a terminal and on a page."""

from typing import Any

import pandas as pd

from korean_cbow.analysis.comparison import Comparison
from korean_cbow.analysis.evaluation.metrics import Evaluation
from korean_cbow.report.wording import Phrases
from korean_cbow.training.targets import listed

_LOPSIDED = 0.8  # The share of the commonest label.
_LONGEST_TEXT = 300
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF], " ")


def shorten(value: object, longest: int = _LONGEST_TEXT) -> str:
    """On one line, and with no character that SVG forbids."""
    text = str(value)
    return (text if len(text) <= longest else f"{text[: longest - 1]}…").translate(_CONTROLS)


def cell(value: Any) -> str:
    """A text, a label, a probability, or a list of them."""
    if isinstance(value, list):
        return ", ".join(map(cell, value)) or "-"
    if value is None or value != value:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else shorten(value)


def standing(row: dict[str, Any]) -> str:
    """A ranked row's key among the phrases."""
    return {None: "best", True: "significant", False: "unclear"}[row["significant"]]


def ranking(comparison: Comparison, say: Phrases) -> pd.DataFrame:
    """The ranked table, under headers in the reader's language."""
    accuracy = "exact_matches" if comparison.ranked[0].evaluation.multi_label else "accuracy"
    rows = [
        {
            "#": str(row["rank"]),
            **{say[name]: row[name] for name in ("tokenizer", "embedding", "weighting")},
            say[accuracy]: f"{row['accuracy']:.2%}",
            say["interval"]: f"{100 * row['accuracy_low']:.1f}-{100 * row['accuracy_high']:.1f}",
            say["macro_f1"]: f"{row['macro_f1']:.2%}",
            say["gap"]: say[standing(row)],
            "a": _optional(row["sif_a"], "g"),
            "k": _optional(row["n_neighbors"], "d"),
            say["coverage"]: _optional(row["coverage"], ".1%"),
            say["fit_seconds"]: f"{row['fit_seconds']:.1f}",
            say["size"]: f"{row['model_bytes'] / 1e6:.1f}",
        }
        for row in comparison.rows[: len(comparison.ranked)]
    ]
    return pd.DataFrame(rows)


def _optional(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def verdicts(evaluation: Evaluation, say: Phrases) -> list[str]:
    """What a reader must know before trusting the accuracy, in plain sentences."""
    guess, score = evaluation.baseline
    sentences = [say["baseline"].format(cell(guess), score)]
    if not evaluation.beats_baseline:
        sentences.append(say["no_better"])
    if score > _LOPSIDED:
        sentences.append(say["lopsided"])
    if missed := evaluation.never_found:
        sentences.append(say["never_found"].format(listed(missed)))
    if (rest := evaluation.accuracy_without_overlap) is not None:
        overlap = evaluation.overlap
        sentences.append(say["overlap"].format(overlap, overlap / evaluation.total, rest))
    elif evaluation.overlap:
        sentences.append(say["all_overlap"])
    return sentences
