"""How far a share that was measured on a sample may be off."""

import numpy as np

LEVEL = 0.05  # Of every test of significance.
_Z = 1.959964  # The normal quantile of a 95% interval.


def wilson_interval(share: float, size: float) -> tuple[float, float]:
    if not size:
        return 0.0, 1.0
    spread = _Z**2 / size
    reach = np.sqrt(spread * share * (1 - share) + spread**2 / 4)
    low, high = ((share + spread / 2 + side * reach) / (1 + spread) for side in (-1, 1))
    return float(np.clip(low, 0, share)), float(np.clip(high, share, 1))
