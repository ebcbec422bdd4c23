"""Phrases that a person would use for a group of texts, and how well each marks its group."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from korean_cbow.text.hangul import NIEUN, RIEUL, final_of, is_syllable
from korean_cbow.text.taggers.base import Tagged
from korean_cbow.text.taggers.mecab import Mecab

_WORD = re.compile(r"(?<![\w@])[^\W\d_]+(?![\w@])")
_LETTERS_ALONE = re.compile("[ㄱ-ㅣ]+")
# Words that say how much, or hold a sentence together, and name nothing.
_FILLER_WORDS = """
그냥 좀 너무 너무너무 넘 진짜 정말 완전 아주 매우 많이 조금 약간 더 다 또 왜 뭐 이 그 저
이런 그런 이게 이건 이거 그리고 근데 하지만 그래도 그래서 다시 계속 자꾸 항상 늘 참 꼭 제일
가장 역시 것 거 게 수 때 한 할 하는 하고 있는 있고 있어요 있습니다 같아요 같은 합니다 해요
제가 내가 나는 저는 아 오늘 지금 이번 다음 처음 정도 생각 느낌 경우 부분 때문 사람 전체
자체 개인 마음 맘 기분 말 번 분 중 후 전 앞 날 곳 점 리뷰 후기 별점
"""
_FILLER = frozenset(_FILLER_WORDS.split())
_LEANING = frozenset({"안", "못", "잘"})  # These say something only with the word after them.
# Predicates that are no theme, even with a noun.
_EMPTY = frozenset(
    {"하", "같", "그렇", "그러", "이렇", "어떻", "이러", "위하", "대하", "모르", "알", "보"}
)
_VAGUE_STEMS = "좋 있 없 많 크 낫 아쉽 나쁘 싫 괜찮 심하 적 작"  # A theme only with a noun.
_VAGUE = _EMPTY | set(_VAGUE_STEMS.split())
_LIGHT = frozenset({"있", "없", "되", "않", "싶", "주"})  # Mostly auxiliaries.
_NOUNS, _PARTICLES = ("NNG", "NNP", "SL"), ("JKS", "JKO", "JX", "JKC")
_ADVERBS_BETWEEN = 3
_PADDING = [("", "")] * 5  # So that looking past either end of a text finds nothing.


class Phrase(NamedTuple):
    """Whatever its particles and endings."""

    subject: str  # A noun; or without one, the start of the predicate.
    said: str  # A predicate's stem, or a second noun.
    is_negated: bool = False


class Wording(NamedTuple):
    text: str  # Such as 배송이 늦다 or 로그인 오류.
    is_sure: bool = True  # If not, the text left out the particle that shows the noun's role.
    judges: bool = True  # If not, it may only name a thing or a deed, as 책을 읽는다 does.


def plain_phrases(text: str) -> set[str]:
    """Words and pairs of words as they are written, without filler. It needs no tagger."""
    words = _WORD.findall(text)
    says = [word not in _FILLER and not _LETTERS_ALONE.fullmatch(word) for word in words]
    pairs = zip(pairwise(words), pairwise(says), strict=True)
    return {
        *(word for word, said in zip(words, says, strict=True) if said and word not in _LEANING),
        *(f"{a} {b}" for (a, b), both in pairs if all(both) and b not in _LEANING),
    }


def words_and_phrases(text: str) -> tuple[set[str], dict[Phrase, Wording]]:
    """Its nouns and its adjectives in their dictionary form, and its `named_phrases`."""
    units = _units(text)
    nouns = {form for form, tag in units if tag in _NOUNS and form not in _FILLER}
    adjectives = {f"{form}다" for form, tag in units if tag == "VA" and form not in _VAGUE}
    return nouns | adjectives, _phrases_in(units)


def is_content_token(token: str) -> bool:
    """Whether any tokenizer's token, seen alone, is a noun, verb or adjective that says something.

    Alone, Mecab takes 은 for silver, so what could also be a particle, an ending, a suffix
    or a bound noun is ruled out.
    """
    if not _WORD.fullmatch(token) or _LETTERS_ALONE.search(token) or token in _FILLER:
        return False
    stem, tag = _mecab().stems(token)[0]
    return (
        tag in ("NNG", "NNP", "VA", "VV", "XR")
        and stem not in _FILLER | _EMPTY | _LEANING | _LIGHT
        and not any(it.startswith(("J", "E", "XS", "NNB")) for it in _mecab().possible_tags(token))
    )


def named_phrases(text: str) -> dict[Phrase, Wording]:
    """Each noun with what is said of it, each pair of nouns, and adjectives said of nothing."""
    return _phrases_in(_units(text))


def _phrases_in(units: Tagged) -> dict[Phrase, Wording]:
    units, found = [*units, *_PADDING], {}
    for at, (form, tag) in enumerate(units[: -len(_PADDING)]):
        if tag in _NOUNS and units[at + 1][1] in _NOUNS:
            if _FILLER.isdisjoint(pair := (form, units[at + 1][0])) and min(map(len, pair)) > 1:
                found[Phrase(*pair)] = Wording(" ".join(pair), judges=False)
        elif tag in ("VA", "VV") and form not in _EMPTY:
            found.update(_said_of(units, at))
    return found


def usual_wording(wordings: Sequence[Wording]) -> Wording:
    return Counter([each for each in wordings if each.is_sure] or wordings).most_common(1)[0][0]


def marking_scores(
    held: Sequence[Collection], groups: sparse.csr_array, least: int
) -> Iterator[list[tuple]]:
    """For each group, a column of `groups`, the phrases that `least` of the texts hold, the most
    marking first, with the z-score of their log odds (Monroe et al., 2008)."""
    counted = Counter(chain.from_iterable(held))
    phrases = sorted(phrase for phrase, count in counted.items() if count >= least)
    number_of = {phrase: number for number, phrase in enumerate(phrases)}
    numbers = np.fromiter(map(number_of.get, chain(*held), repeat(len(phrases))), np.int32)
    cells = np.ones(len(numbers)), numbers, np.cumsum([0, *map(len, held)])
    holds = sparse.csr_array(cells, (len(held), len(phrases) + 1))
    by_group, totals = (groups.T.tocsr() @ holds)[:, :-1], holds.sum(axis=0)[:-1]
    for group, own_texts in enumerate(groups.sum(axis=0)):
        row = slice(*by_group.indptr[group : group + 2])
        present, inside = by_group.indices[row], by_group.data[row]
        outside, other_texts = totals[present] - inside, len(held) - own_texts
        table = np.array([inside, own_texts - inside, outside, other_texts - outside]) + 1
        scores = [1, -1, -1, 1] @ np.log(table) / np.sqrt((1 / table).sum(axis=0))
        scores = scores.round(2)  # Before sorting, so that rounding errors break no tie.
        order = np.lexsort([present, -scores])
        yield [(phrases[present[at]], float(scores[at])) for at in order if scores[at] > 0]


@cache
def _mecab() -> Mecab:
    return Mecab({})


def _units(text: str) -> Tagged:
    """Morphemes, with prefixes and suffixes joined on, so that 불+친절+하 is one adjective."""
    units: Tagged = []
    for form, tag in _mecab().stems(text):
        last, kind = units[-1] if units else ("", "")
        if kind == "XPN" or (tag == "XSN" and kind in _NOUNS and form not in "들님"):
            units[-1] = last + form, tag if kind == "XPN" else kind
        elif tag in ("XSA", "XSV") and kind in (*_NOUNS, "XR", "MAG") and last not in _LEANING:
            units[-1] = last + form, "VA" if tag == "XSA" else "VV"
        elif tag == "NNG" and len(form) == 1 and kind in ("NNG", "IC") and last + form in text:
            units[-1] = last + form, tag  # A word that Mecab lacks, and cut before its end.
        elif _LETTERS_ALONE.search(form) and tag in ("VA", "VV", *_NOUNS):
            units.append((form, "UNKNOWN"))  # Such as ㅎㅎ, which Mecab may take for a stem.
        elif tag != "XSN":
            units.append((form, {"XSA": "VA", "XSV": "VV"}.get(tag, tag)))
    return units


def _said_of(units: Tagged, at: int) -> Iterator[tuple[Phrase, Wording]]:
    """The phrase of the predicate at this place, if it makes one."""
    (stem, tag), start, particle = units[at], at - 1, ""
    after = [form for form, _ in units[at + 1 : at + 5]]
    is_negated = (
        after[0] in ("지", "질", "진") and bool({"않", "못하", "못"} & set(after[1:3]))
    ) or ("수" in after[:2] and "없" in after)
    while start >= max(at - _ADVERBS_BETWEEN, 0) and units[start][1] == "MAG":
        is_negated ^= units[start][0] in ("안", "못")
        start -= 1
    if units[start][1] in _PARTICLES:
        particle, start = units[start][1], start - 1
    noun, kind = units[start]
    if tag == "VA" or stem[1:].endswith("하"):  # Mecab often takes such an adjective for a verb.
        said = f"{stem}지 않다" if is_negated else f"{stem}다"
    elif is_negated:
        said = (
            f"{stem[:-1]} 안 {_present(stem[-1])}"
            if _is_noun_verb(stem)
            else f"안 {_present(stem)}"
        )
    else:
        said = _present(stem)
    if kind in _NOUNS and noun not in _FILLER:
        is_subject = tag == "VA" or particle in ("JKS", "JKC")
        marks = "이가" if is_subject else "을를" if particle == "JKO" else ""
        text = f"{noun}{marks and marks[not final_of(noun[-1])]} {said}"
        yield Phrase(noun, stem, is_negated), Wording(text, bool(marks), tag == "VA" or is_negated)
    elif (tag == "VA" and stem not in _VAGUE) or (is_negated and _is_noun_verb(stem)):
        subject = stem[:-1] if len(stem) > 2 else stem
        judges = is_negated or stem[-1] != "하"
        yield Phrase(subject, stem, is_negated), Wording(said, judges=judges)


def _is_noun_verb(stem: str) -> bool:
    """Whether a verb is a noun and 하다 or 되다, between which 안 goes."""
    return len(stem) > 2 and stem[-1] in "하되"


def _present(stem: str) -> str:
    """A verb as a statement: 나오 gives 나온다, 들 gives 든다, and 먹 gives 먹는다."""
    if stem[-1] in "있없" or not is_syllable(stem[-1]):
        return f"{stem}다"
    if (final := final_of(stem[-1])) in (0, RIEUL):
        return f"{stem[:-1]}{chr(ord(stem[-1]) - final + NIEUN)}다"
    return f"{stem}는다"
