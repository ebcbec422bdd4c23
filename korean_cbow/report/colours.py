"""Each label's one colour, in the terminal and on pages."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from korean_cbow.text.sentiments import NEGATIVE, NEUTRAL, POSITIVE, sentiment_of

# Mid tones, which read on white and on black. Blue and orange differ for colour-blind eyes too.
_BLUE, _ORANGE, _GREY = "#3b74e8", "#dd5a1c", "#7c8494"
_OTHERS = ("#1a9470", "#9d5fd6", "#b08400", "#d6488f", "#1492ad", "#6f9420", "#a86f4c")
NAMED_CLUSTERS = 20
_SENTIMENTS = {POSITIVE: _BLUE, NEGATIVE: _ORANGE, NEUTRAL: _GREY}


def label_colours(labels: Sequence[Any]) -> dict[str, str]:
    """By the label's name. A sentiment has the same in every model; the rest follow their order."""
    fixed = {str(label): _SENTIMENTS.get(sentiment_of(label) or "") for label in labels}
    free = cycle(colour for colour in (_BLUE, _ORANGE, *_OTHERS) if colour not in fixed.values())
    return {name: colour or next(free) for name, colour in fixed.items()}


def cluster_colour(number: int) -> str:
    """Strong colours, then the same ones paler; the smaller clusters share a faint one."""
    if number > NAMED_CLUSTERS:
        return "#e3e7ee"
    paleness, place = divmod(number - 1, NAMED_CLUSTERS // 2)
    return (_BLUE, _ORANGE, *_OTHERS, _GREY)[place] + "80" * paleness
