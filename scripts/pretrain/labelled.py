"""Teachers that are labels: reviewers' stars, and KOTE's emotions. Neither is a few-label task."""

import numpy as np
import pandas as pd

from korean_cbow.text.sentiments import NEGATIVE, NEUTRAL, POSITIVE
from pretrain.corpus import is_clear
from pretrain.sources import benchmark_test_texts, review_domains, rows

SIDES = {NEGATIVE: -1, NEUTRAL: 0, POSITIVE: 1}
_MOST_A_SIDE = 9_000  # Of each domain, so that the largest do not drown the rest.
_EMOTIONS = 44


def sentiment_examples(seed: int) -> tuple[list[str], np.ndarray]:
    """Reviews, as many for as against in each domain, and (texts, 1) sides."""
    tables = []
    for domain in review_domains():
        table = pd.DataFrame(
            [(row[0], SIDES.get(row[2])) for row in rows(f"reviews/{domain}.tsv.gz")]
        )
        tables.append(table.set_axis(["text", "side"], axis=1).assign(domain=domain))
    table = pd.concat(tables).sample(frac=1, random_state=seed, ignore_index=True)
    table = table[is_clear(table.text.tolist(), benchmark_test_texts()) & (table.side.abs() == 1)]
    fewer = table.value_counts(["domain", "side"]).groupby("domain").min().clip(upper=_MOST_A_SIDE)
    table = table[table.groupby(["domain", "side"]).cumcount() < table.domain.map(fewer)]
    return table.text.tolist(), np.array(table[["side"]], np.float32)


def emotion_examples() -> tuple[list[str], np.ndarray]:
    """Comments, and (texts, emotions) zeros and ones, scaled so that rare emotions count too."""
    table = rows("kote/val.tsv", header=False, quoted=False)
    texts, holds = [row[1] for row in table], np.zeros((len(table), _EMOTIONS), np.float32)
    for marks, row in zip(holds, table, strict=True):
        marks[list(map(int, row[2].split(",")))] = 1
    clear = np.flatnonzero(is_clear(texts, benchmark_test_texts()))
    return [texts[at] for at in clear], holds[clear] / holds.std(axis=0)
