"""A comparison as short strings, the same in a terminal and on a page."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from korean_cbow.analysis.comparison import Comparison
from korean_cbow.messages import Message, Term, translate
from korean_cbow.report.formatting import accuracy_name, standing


def ranking(comparison: Comparison) -> pd.DataFrame:
    """The ranked table. Whoever shows it translates the headers."""
    rows = [
        {
            "#": str(row["rank"]),
            **({Term("Model").template: _model(row)} if comparison.has_saved_models else {}),
            **{name.title(): row[name] for name in ("tokenizer", "embedding", "weighting")},
            accuracy_name(comparison.ranked[0].evaluation): f"{row['accuracy']:.2%}",
            "95% interval": f"{100 * row['accuracy_low']:.1f}-{100 * row['accuracy_high']:.1f}",
            "Macro F1": f"{row['macro_f1']:.2%}",
            "Gap": translate(standing(row)),
            "a": _optional(row["sif_a"], "g"),
            "k": _optional(row["n_neighbors"], "d"),
            "Coverage": _optional(row["coverage"], ".1%"),
            "Fit, s": _optional(row["fit_seconds"], ".1f"),
            "MB": f"{row['model_bytes'] / 1e6:.1f}",
        }
        for row in comparison.rows[: len(comparison.ranked)]
    ]
    return pd.DataFrame(rows)


def _model(row: dict[str, Any]) -> str:
    return (row["model"] or "-") + " *" * bool(row["warning"])


def _optional(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def winner(comparison: Comparison) -> Message:
    if (best := comparison.ranked[0]).saved:
        return Message("Best model: {name}", name=best.name)
    return Message("Best recipe: {name}", name=best.name)


def model_warnings(comparison: Comparison) -> list[str]:
    """The footnotes of the saved models that the table marks."""
    return [f"* {row['model']}: {row['warning']}" for row in comparison.rows if row["warning"]]


def ranking_notes(comparison: Comparison) -> Iterator[Message]:
    """How the recipes were ranked."""
    yield Message(
        "The gap to the best is judged by McNemar's exact test at 5%, corrected for all pairs."
    )
    if not all(it.saved for it in comparison.ranked):
        yield Message("Fit time includes tokenizing and embedding.")
    if comparison.ranked[0].evaluation.multi_label:
        yield Message(
            "With several labels a text, the rank follows macro F1 "
            "and the gap is a sign test on each text's F1."
        )
    if any(it.saved and not it.saved.model.kept_texts for it in comparison.ranked):
        yield Message(
            "A saved model's score is fair only if it was trained on none of the test texts, "
            "which its file cannot show."
        )
