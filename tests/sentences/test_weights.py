from math import log

import numpy as np
import pytest
from scipy import sparse

from korean_cbow.sentences.weights import label_weights


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("labels", [2, 5_000])  # The second takes several blocks.
def test_label_weights_follow_the_documented_formula(form, labels):
    by_label = np.random.default_rng(0).poisson(4 / labels, (100, labels)).astype(np.float32)
    frequency, shares = by_label.sum(axis=1), by_label.sum(axis=0) / by_label.sum()
    expected = []
    for counts in by_label:
        ratios = np.log((counts + 0.25) / (shares * counts.sum() + 0.25))
        rarity = 1 + log(500 / max(counts.sum(), 1))
        expected.append((np.ptp(ratios) + 0.3) ** 0.6 * rarity**1.4)
    assert label_weights(form(by_label), frequency, 500) == pytest.approx(expected, rel=1e-4)


def test_a_token_weighs_more_if_it_is_rare_or_takes_a_side():
    by_label = np.array([[50, 50], [5, 5], [95, 5], [5, 95]], np.float32)
    even, rare, one_side, other_side = label_weights(by_label, by_label.sum(axis=1), 1_000)
    assert even < min(rare, one_side)
    assert one_side == pytest.approx(other_side)
