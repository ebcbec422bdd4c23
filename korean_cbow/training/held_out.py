"""The score that a model records, from the texts that its training held out."""

from typing import Any

import numpy as np

from korean_cbow.model.confidence import Confidence
from korean_cbow.training.references.calibration import FittedReferences
from korean_cbow.training.splits import HELD_OUT_CELLS
from korean_cbow.training.targets import Targets

_LEAST_TEXTS = 20  # On fewer, the 95% interval is wider than 40 points.


def held_out_score(
    fitted: FittedReferences, targets: Targets, confidence: Confidence
) -> dict[str, Any] | None:
    """`accuracy`, `macro_f1` and the number of `rows`, of the held-out texts' `targets`."""
    if len(targets) < _LEAST_TEXTS:
        return None
    rows, logits = fitted.cross_validated or (np.arange(len(targets)), fitted.held_out_logits)
    if (most := HELD_OUT_CELLS // len(targets.labels)) < len(rows):
        drawn = np.random.default_rng(0).permutation(len(rows))[:most]
        rows, logits = rows[drawn], logits[drawn]
    truth = targets.matrix[rows].astype(bool).toarray()
    given = confidence.decide(confidence.probabilities(logits), np.ones(len(rows)))
    given = given if targets.multi_label else given[:, None] == np.arange(truth.shape[1])
    hits, counts = (given & truth).sum(axis=0), given.sum(axis=0) + truth.sum(axis=0)
    f1 = 2 * hits[counts > 0] / counts[counts > 0]
    return {
        "accuracy": round(float((given == truth).all(axis=1).mean()), 4),
        "macro_f1": round(float(f1.sum()) / max(len(f1), 1), 4),
        "rows": len(rows),
    }
