"""Lists of tokens as byte arrays, which is what array files can hold."""

import json
from collections.abc import Sequence

import numpy as np


def pack_strings(strings: Sequence[str]) -> np.ndarray:
    packed = json.dumps(list(strings), ensure_ascii=False, separators=(",", ":"))
    return np.frombuffer(packed.encode(), np.uint8)


def unpack_strings(packed: np.ndarray) -> list[str]:
    return json.loads(packed.tobytes())
