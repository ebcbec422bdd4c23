"""Cutting texts into clauses, each of which says one thing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from korean_cbow.text.hangul import ENDING_IN_NIEUN

# 고 joins clauses after these stems, but ends nouns such as 광고 and 최고 too.
_BEFORE_GO = "하좋있없했었았였않되많적늦짜싸크작길짧르리쁘나기지럽렵겁볍같찮이두구"
_BREAK = re.compile(
    rf"""[.!?~\n…;]+(?!\d)|[ㅋㅎㅠㅜ]{{2,}}|\^\^
    |(?<=[{ENDING_IN_NIEUN}]데|지만|으나|니다|[어아네해세에예구고데]요)[ ,]+
    |(?<=[{_BEFORE_GO}]고)[ ,]+(?![있싶나계])""",
    re.VERBOSE,
)
_OPENING = re.compile(r"^\W*(?:(?:그리고|근데|그런데|하지만|그래도|그러나|다만|그래서)\W+)?")
_CONCEDING = re.compile(rf"(?:[는은]데|(?<=[{ENDING_IN_NIEUN}])데|지만|으나)$")
_SHORTEST, _LONGEST = 3, 200  # Characters. Past that, the rest of a run-on adds only noise.
_MOST_A_TEXT = 50


class Clauses(NamedTuple):
    texts: list[str]
    rows: np.ndarray  # (clauses,): the position of each one's text


def split_clauses(texts: Sequence[str]) -> Clauses:
    found = [_clauses_of(text) for text in texts]
    rows = np.repeat(np.arange(len(texts)), list(map(len, found)))
    return Clauses([clause for clauses in found for clause in clauses], rows)


def on_its_own(clause: str) -> str:
    """Without what announces its opposite, which a model would hold against it: 배송은 빠른데
    becomes 배송이 빠른."""
    plain, count = _CONCEDING.subn("", clause)
    return plain.replace("은 ", "이 ", 1).replace("는 ", "가 ", 1) if count else clause


def _clauses_of(text: str) -> list[str]:
    parts = (_OPENING.sub("", part).strip() for part in _BREAK.split(text, _MOST_A_TEXT))
    return [part[:_LONGEST] for part in parts if len(part) >= _SHORTEST]
