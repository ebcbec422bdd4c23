"""The supervised embedding's parameters, and how those left open follow the data.

The defaults were chosen on splits of the benchmarks' training files.
"""

from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat

from korean_cbow.text.ngrams import LONGEST, NgramSizes
from korean_cbow.text.tokenizer import Tokenizer

Size = Annotated[int, Field(ge=0, le=LONGEST)]
Count = Annotated[int, Field(ge=1, le=1_000)]

_MANY_LABELS = 50  # Beyond this jamo triple the cost, and topics gain nothing from them.
_LEAST_SHARE = 3 / 7  # Of the usual passes, that `suited` ever chooses.


class SupervisedSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    syllables: Size = 4
    affixes: Size = 2
    jamo: Size = 0
    tokens: Size = 0
    pairs: Size = 0
    edges: Size = 0
    min_count: Count = 2
    epochs: Count = 8
    learning_rate: PositiveFloat = 0.9
    dropout: Annotated[float, Field(ge=0, le=0.95)] = 0.5

    def suited(self, texts: int, labels: int, preset: str | None, tokenizer: Tokenizer) -> Self:
        """The given parameters, and for the rest what suits data of this size."""
        thorough, has_tokens = preset != "fast", not tokenizer.keeps_characters
        suited = {
            "affixes": 0 if tokenizer.name == "syllable" else 3 if thorough else 2,
            # Beside the table, runs of 4 and 5 gained under 0.1, and took a third of the time.
            "jamo": (5 if preset == "accurate" else 3) * (thorough and labels <= _MANY_LABELS),
            "tokens": 2 if has_tokens else 0,
            "pairs": 2 if has_tokens else 0,
            # A stem's start and an ending stand in for morphemes: on 3i4k they gave as much.
            "edges": 4 if thorough and not has_tokens else 0,
            # Against many labels each one has few texts of its own, so the steps are longer.
            "learning_rate": 0.9 if labels == 2 else 1.3,
        }
        suited |= by_size(texts)
        if preset == "accurate":  # Together 0.1 more on NSMC and 0.4 on 3i4k, in twice the time.
            more = {"pairs": 2 * suited["pairs"], "epochs": round(2.5 * suited["epochs"])}
            suited |= more | {"edges": 4, "dropout": 0.7}
        elif not thorough or labels > _MANY_LABELS:  # Where passes cost most; it lost nothing.
            fewer = max(suited["epochs"] // 2, 3)
            rate = suited["learning_rate"] * suited["epochs"] / fewer
            suited |= {"epochs": fewer, "learning_rate": round(rate, 2)}
        return self.model_copy(update=suited | self.model_dump(exclude_unset=True))

    def rate_for_updates(self, texts: int) -> float:
        """An update takes all the usual passes, so it has no use for the longer steps of fewer."""
        share = self.epochs / by_size(texts)["epochs"]
        return self.learning_rate * min(max(share, _LEAST_SHARE), 1)

    @property
    def sizes(self) -> NgramSizes:
        return NgramSizes(
            self.syllables, self.affixes, self.jamo, self.tokens, self.pairs, self.edges
        )


def by_size(texts: int) -> dict[str, int]:
    return {
        "min_count": int(np.digitize(texts, [0, 20_000, 1_000_000])),
        # Few texts need many passes for dropout to average out; millions need few.
        "epochs": int(np.clip(round(60 / texts**0.18), 3, 30)),
    }
