"""Marking the syllables whose sense is turned round or conceded (after Das and Chen, 2001).

A marked syllable hashes differently, so that the 좋 of 좋지 않다 is not that of 좋다. Saved models
depend on these exact rules.
"""

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.text.hangul import ENDING_IN_NIEUN
from korean_cbow.text.ngrams import FIRST_SYLLABLE, LAST_SYLLABLE
from korean_cbow.text.normalize import TEXT_END

NEGATED, LESSENED, CONCEDED = (1 << bit for bit in (21, 22, 23))  # Above every code point.

_END, _SPACE, _COMMA = map(ord, (TEXT_END, " ", ","))
_STOPS, _WANT = tuple(map(ord, ".!?")), ord("싶")
# A scope runs back over so many syllables, and then to the start of that word.
_SUBJECT_REACH, _NEGATION_REACH, _LESSENING_REACH = 2, 4, 25
_LONGEST_WORD, _LONGEST_SCOPE = 8, 80  # In characters; they bound the work on unspaced text.
_LEAST_CLAUSE = 4  # Characters. With fewer after it, a 는데 only trails off.

_NEGATES, _PRECEDES, _LESSENS, _CONCEDES, _ENDS_CLAUSE, _ADVERB = (1 << bit for bit in range(6))
_N_DE = " ".join(f"{syllable}데" for syllable in ENDING_IN_NIEUN)
# One syllable or two; _ is a space. A pair overrules its first syllable.
_CUES = {
    _NEGATES: "않 없 아니 아닙 아님 아닌 아녜 아냐 아녔 못하 못합 못해 못했 못한 못함 못할",
    _PRECEDES: "안 못",
    0: "안전 안내 안심 안정 안녕 안경 안개 안주 안에 안의 안으 안은 안쪽 안과 안마 안락 안타 안드 "
    "안팎 못생 못지",
    _LESSENS: "감소 급감 하락 급락 축소 둔화 위축 해소 완화 절감 감축 경감 저하 후퇴 반토 줄어 "
    "줄었 줄고 줄여 줄였 줄인 낮아 낮은 낮춰 낮췄 떨어 사라 내려 내림 밑돌 꺾였",
    _CONCEDES: f"{_N_DE} 지만 으나 래도 러나 다만",
    _ENDS_CLAUSE: "고_ 요_ 며_ 데_ 면_ 죠_ 지만 으나 어서 아서 해서 워서 라서 려서 져서 니까",
    _ADVERB: "전혀 별로 거의 하나 나도 크게 더는 딱히 아무 너무 많이 생각 보다 그리 다지",
}


def _cue_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A row for each first character, a column for each second, and the kinds where they meet."""
    cues = [(cue.replace("_", " "), kind) for kind, it in _CUES.items() for cue in it.split()]
    firsts, seconds = np.zeros((2, 0x10000), np.uint16)
    for place, numbers in enumerate((firsts, seconds)):
        codes = sorted({ord(cue[place]) for cue, _ in cues if cue[place:]})
        numbers[codes] = np.arange(1, len(codes) + 1)
    kinds = np.zeros((firsts.max() + 1, seconds.max() + 1), np.uint8)
    paired = np.zeros(kinds.shape, bool)
    for cue, kind in sorted(cues, key=lambda it: -len(it[0])):
        row = firsts[ord(cue[0])]
        columns = seconds[ord(cue[1])] if cue[1:] else ~paired[row]
        kinds[row, columns] |= kind
        paired[row, columns] = len(cue) > 1
    return firsts, seconds, kinds


_FIRSTS, _SECONDS, _KINDS = _cue_tables()


@kernel
def _is_syllable(code: int) -> bool:
    return FIRST_SYLLABLE <= code <= LAST_SYLLABLE


@kernel
def _cue(first: int, second: int) -> int:
    """The kinds of the cue that starts with these two characters."""
    return int(_KINDS[_FIRSTS[first & 0xFFFF], _SECONDS[second & 0xFFFF]]) * (first <= 0xFFFF)


@kernel
def _mark_back(codes: np.ndarray, marked: np.ndarray, cue: int, reach: int, mark: int) -> None:
    """Up to the start of the clause. Adverbs take up none of the reach."""
    count = 0
    for at in range(cue - 1, max(cue - _LONGEST_SCOPE, -1), -1):
        code = codes[at]
        if code == _END or count > reach + _LONGEST_WORD:
            return
        if (code == _COMMA or code in _STOPS) and not 0x30 <= codes[at + 1] <= 0x39:
            return
        if code == _SPACE:
            ends = (_cue(codes[at - 1], code) | _cue(codes[at - 2], codes[at - 1])) & _ENDS_CLAUSE
            # Right before its cue, only a verb's own ending can stand: 먹지 않다, 먹고 싶지 않다.
            follows = count > 0 or reach == _SUBJECT_REACH
            if count >= reach or (ends > 0 and follows and codes[at + 1] != _WANT):
                return
        elif _is_syllable(code):
            marked[at] ^= mark
            count += -1 if _cue(code, codes[at + 1]) & _ADVERB else 1


@kernel
def mark_scopes(codes: np.ndarray) -> np.ndarray:
    """The code points of texts, each closed by TEXT_END, with the marks as high bits.

    Spare spaces are dropped first, as `normalize` drops them.
    """
    codes = _tidied(codes)
    marked = codes.copy()
    sentence = previous = conceded = 0  # Where two sentences start, and where that mark has got.
    for at in range(len(codes) - 1):
        if codes[at] == _END:
            sentence = previous = at + 1
        elif codes[at] in _STOPS:
            previous, sentence = sentence if at - sentence > _LEAST_CLAUSE else previous, at + 1
        cue = _cue(codes[at], codes[at + 1])
        if cue & (_NEGATES | _PRECEDES | _LESSENS | _CONCEDES) == 0:
            continue
        # Index -1 is the last text's end, so the first text starts a word too.
        starts_word = not _is_syllable(codes[at - 1])
        if cue & _NEGATES:
            _mark_back(codes, marked, at, _NEGATION_REACH, NEGATED)
        elif cue & _LESSENS and starts_word:
            _mark_back(codes, marked, at, _LESSENING_REACH, LESSENED)
        elif cue & _PRECEDES and starts_word:
            _mark_back(codes, marked, at, _SUBJECT_REACH, NEGATED)
            first = at + 1 + (codes[at + 1] == _SPACE)
            for later in range(first, first + _LONGEST_WORD):
                if not _is_syllable(codes[later]):
                    break
                marked[later] ^= NEGATED
        elif cue & _CONCEDES and _goes_on(codes, at + 2):
            start = previous if at - sentence < _LEAST_CLAUSE else sentence  # As after 근데.
            for earlier in range(max(start, conceded), at):
                marked[earlier] |= CONCEDED * _is_syllable(codes[earlier])
            conceded = at
    return marked


@kernel
def _tidied(codes: np.ndarray) -> np.ndarray:
    tidy, size, last = np.empty(len(codes), np.uint32), 0, _END
    for code in codes:
        size -= (code == _END) & (last == _SPACE)
        is_spare = (code == _SPACE) & ((last == _SPACE) | (last == _END))
        tidy[size], size = code, size + (not is_spare)  # A branch here would often be mispredicted.
        last = last if is_spare else int(code)
    return tidy[:size]


@kernel
def _goes_on(codes: np.ndarray, at: int) -> bool:
    for later in range(at, at + _LEAST_CLAUSE):  # noqa: SIM110
        if codes[later] == _END:
            return False
    return True
