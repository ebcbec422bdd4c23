"""Short sentences from a list of good and bad words, each also with its sense turned round."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import pandas as pd
from kiwipiepy import Kiwi

from korean_cbow.text.sentiments import NEGATIVE, POSITIVE

WORDS = Path(__file__).with_name("words.tsv")
OPPOSITE = {POSITIVE: NEGATIVE, NEGATIVE: POSITIVE}
_A_SIDE = 4  # Sentences for each word, and as many again that turn it round.

_ENDINGS = ["어요/EF", "습니다/EF", "네요/EF", "음/ETN", "어/EF", "고/EC", "어서/EC", "더라고요/EF"]
_ENDINGS += [f"었/EP {ending}" for ending in ("어요/EF", "습니다/EF", "다/EF", "음/ETN")]
_NOT = ["지/EC 않/VX", "지/EC 않/VX", "지/EC 는/JX 않/VX", "지/EC 도/JX 않/VX"]
_DEGREES = ["", "", "", "너무", "정말", "생각보다", "좀", "진짜"]
_NOT_AT_ALL = ["", "", "", "전혀", "하나도", "별로", "생각보다", "크게"]
_RISES = "증가하다 늘다 늘어나다 상승하다 오르다 높아지다 확대되다 급증하다 커지다 치솟다 뛰다"
_FALLS = "감소하다 줄다 줄어들다 하락하다 떨어지다 낮아지다 축소되다 급감하다 둔화되다 급락하다"
_PERIODS = ["", "", "올해", "지난달", "2분기", "상반기", "회사의", "국내"]
_AMOUNTS = ["", "", "크게", "소폭", "전년보다", "12%", "전년 동기 대비 8.5%", "3년 연속"]


def inflected_examples(seed: int) -> pd.DataFrame:
    """Columns `label` and `text`."""
    grammar, rows = _Grammar(seed), []
    for label, kind, word in pd.read_csv(WORDS, sep="\t").itertuples(index=False):
        make = {"noun": grammar.presence, "quantity": grammar.change}.get(kind, grammar.predicate)
        for _ in range(_A_SIDE):
            rows += zip((label, OPPOSITE[label]), make(word), strict=False)
    table = pd.DataFrame(rows, columns=["label", "text"])
    return table.assign(text=table.text.str.split().str.join(" ")).drop_duplicates("text")


class _Grammar:
    """Each method gives a sentence with the word's own sense, then one with the opposite."""

    def __init__(self, seed: int) -> None:
        self.kiwi, self.pick = Kiwi(num_workers=1), Random(seed).choice
        self.stems: dict[str, list[tuple[str, str]]] = {}

    def predicate(self, phrase: str) -> Iterator[str]:
        before, _, word = phrase.rpartition(" ")
        yield f"{self.pick(_DEGREES)} {before} {self._inflect(word)}"
        degree = self.pick(_NOT_AT_ALL)
        if word.endswith("있다"):
            yield f"{degree} {before} {self._inflect(word[:-2] + '없다')}"
        elif self._stem(word)[-1][1] == "VCP":
            yield f"{before} {self._inflect(word, '지/EC 는/JX 않/VX')}"
        elif self.pick(range(3)):
            yield f"{degree} {before} {self._inflect(word, self.pick(_NOT))}"
        else:
            yield f"{degree} {before} 안{self.pick(['', ' ', ' '])}{self._inflect(word)}"

    def presence(self, noun: str) -> Iterator[str]:
        there = self.pick(["있다", "있다", "많다", "생기다", "느껴지다"])
        yield f"{self._subject(noun)} {self.pick(_DEGREES)} {self._inflect(there)}"
        subject = self.pick([noun, self._subject(noun)])
        yield f"{subject} {self.pick(_NOT_AT_ALL)} {self._inflect('없다')}"

    def change(self, quantity: str) -> Iterator[str]:
        period, amount = self.pick(_PERIODS), self.pick(_AMOUNTS)
        for verbs in (_RISES, _FALLS):
            verb = self.pick(verbs.split())
            if verb.endswith(("하다", "되다")) and self.pick([True, False]):  # As a headline.
                yield f"{period} {quantity} {amount} {verb[:-2]}"
            else:
                ending = self.pick(["었/EP 다/EF", "었/EP 다/EF", "었/EP 습니다/EF", "고/EC"])
                predicate = self._inflect(verb, ending=ending)
                yield f"{period} {self._subject(quantity)} {amount} {predicate}"

    def _subject(self, noun: str) -> str:
        return self.kiwi.join([(noun, "NNG"), self.pick([("이", "JKS"), ("은", "JX")])])

    def _stem(self, word: str) -> list[tuple[str, str]]:
        if word not in self.stems:
            self.stems[word] = [(it.form, it.tag) for it in self.kiwi.tokenize(word + ".")][:-2]
        return self.stems[word] or [(word[:-1], "VA")]

    def _inflect(self, word: str, middle: str = "", ending: str = "") -> str:
        added = f"{middle} {ending or self.pick(_ENDINGS)}".split()
        morphemes = [*self._stem(word), *(tuple(each.split("/")) for each in added)]
        return self.kiwi.join(morphemes) + self.pick(["", "", "."])
