"""Each label's one colour, in the terminal and on pages."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

# Mid tones, which read on white and on black. Blue and orange differ for colour-blind eyes too.
_BLUE, _ORANGE, _GREY = "#3b74e8", "#dd5a1c", "#7c8494"
_OTHERS = ("#1a9470", "#9d5fd6", "#b08400", "#d6488f", "#1492ad", "#6f9420", "#a86f4c")
_SENTIMENTS = {
    **dict.fromkeys(["긍정", "positive", "pos"], _BLUE),
    **dict.fromkeys(["부정", "negative", "neg"], _ORANGE),
    **dict.fromkeys(["중립", "neutral"], _GREY),
}


def label_colours(labels: Sequence[Any]) -> dict[str, str]:
    """By the label's name. A sentiment has the same in every model; the rest follow their order."""
    fixed = {str(label): _SENTIMENTS.get(str(label).lower()) for label in labels}
    free = cycle(colour for colour in (_BLUE, _ORANGE, *_OTHERS) if colour not in fixed.values())
    return {name: colour or next(free) for name, colour in fixed.items()}
