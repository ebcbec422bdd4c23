"""What exactly was wrong in each wrong answer."""

import pandas as pd

from korean_cbow.analysis.metrics import Evaluation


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
