"""Sizes past which input is refused, each set well above real use."""

MAX_TEXT_CHARACTERS = 1_000_000
MAX_LABELS = 5_000
MAX_DIMENSIONS = 4_096
MAX_NEIGHBORS = 1_000
