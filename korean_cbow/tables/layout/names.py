"""What people call their columns, in English and Korean."""

import re
from collections.abc import Sequence

from korean_cbow.tables.cells import tidy

_QUALIFIERS = (
    "kor|ko|kr|korean|eng|en|english|raw|clean|cleaned|original|input|full|user|customer|movie|"
    "product|news|gold|true|main|name|code|id|star|"
    "고객|상품|제품|영화|사용자|구매자|구매|관람|뉴스|기사|문의|상담|민원|원본|입력|한글|한국어|영어|사람|상세|대|중|소|명|값|코드"
)


def _names(words: str) -> re.Pattern[str]:
    """One of the words, alone or joined to others as in `review_text` and `상품 리뷰 내용`."""
    return re.compile(f"(?=.*(?:{words}))(?:{words}|{_QUALIFIERS}|s)+")


# Each list runs from the surest names to the least sure.
TEXT_NAMES = [
    _names(
        "text|txt|document|doc|review|sentence|content|comment|body|message|utterance|tweet|"
        "feedback|텍스트|문서|리뷰|문장|내용|댓글|본문|후기|의견|발화|메시지|코멘트|원문|"
        "상품평|감상평|관람평|한줄평|구매평|영화평"
    ),
    _names(
        "title|headline|question|query|answer|description|summary|제목|질문|문의|답변|설명|요약"
    ),
]
_RATINGS = "rating|rate|score|star|review(?=rat|sco|sta)|별점|평점|점수|만족도|리뷰(?=[별평점])"
RATING_NAMES = _names(_RATINGS)
LABEL_NAMES = [
    re.compile("labels?|라벨|레이블"),
    _names("label|class|classes|target|라벨|레이블|라벨링|정답|클래스"),
    _names(
        "category|categories|sentiment|polarity|emotion|intent|topic|tag|type|grade|"
        "분류|카테고리|범주|감정|감성|긍부정|긍정부정|극성|의도|주제|태그|유형|등급|구분|"
        + _RATINGS
    ),
]
# Columns that are neither text nor label, whatever they hold.
OTHER_NAMES = re.compile(
    "(?:review|user|doc|document|comment|text|product|movie|row|gu|uu|리뷰|댓글|문서|상품|주문|고객)?"
    "(?:id|idx|index|no|번호|아이디)|unnamed|indexlevel|순번|연번|"
    "(?:review|created)?(?:date|time|timestamp|at)|타임스탬프|날짜|일자|일시|(?:작성|등록)일[자시]?|"
    "url|link|file(?:name)?|파일명|author|writer|user|username|nickname|작성자|닉네임|이름|성명"
)
_DATE_NAMES = re.compile("date|time|month|(?:^|ed)at$|날짜|일자|일시|시각|타임스탬프|[일월]$")
# What `label` writes after its column of labels.
LABELLED_BY, BY_USER, BY_MODEL = "labelled_by", "user", "model"
# The two columns that `predict` adds, side by side.
_PREDICTIONS = re.compile("(?:predicted)?labels? (?:predicted)?probabilit(?:y|ies)")
# Those that `predict --top` adds. The number tells them from a user's own `top_label`.
_RANKED = re.compile(r"(?:predicted_)?top_\d+_(label|probability)(?:_\d+)?")
_NOISE = re.compile(r"\(.*\)|[\s\d_.:#*-]")
_PATH = re.compile(r"[\w-]+(?:\.[^\W\d][\w-]*)+")  # Into nested data, where the last key names it.
_LONGEST_NAME = 40  # A longer cell is a text, and is not worth matching against the patterns.


def _name_key(name: str) -> str:
    """The name without case, digits, separators or a remark in brackets."""
    name = name.rpartition(".")[2] if _PATH.fullmatch(name) else name
    return _NOISE.sub("", tidy(name).lower()) if len(name) <= _LONGEST_NAME else ""


def name_rank(name: str, ranked: Sequence[re.Pattern[str]]) -> int | None:
    """The place of the first pattern that the name fits."""
    key = _name_key(name)
    return next((rank for rank, names in enumerate(ranked) if names.fullmatch(key)), None)


def best_named(
    names: Sequence[str], positions: Sequence[int], ranked: Sequence[re.Pattern[str]]
) -> list[int]:
    """Those of the positions whose names fit the earliest pattern that any of them fits."""
    ranks = {at: name_rank(names[at], ranked) for at in positions}
    best = min((rank for rank in ranks.values() if rank is not None), default=-1)
    return [at for at in positions if ranks[at] == best]


def last_word(name: str) -> str:
    """In a name of several words, the last says what it is: `user_app_rating` is a rating."""
    return re.split(r"[\s_.-]+|(?<=[a-z])(?=[A-Z])", name)[-1]


def is_known_name(name: str) -> bool:
    return name_rank(name, [*TEXT_NAMES, *LABEL_NAMES, OTHER_NAMES]) is not None


def is_other_name(name: str) -> bool:
    return bool(OTHER_NAMES.fullmatch(_name_key(name)) or ranked_kind(name))


def ranked_kind(name: str) -> str | None:
    """Whether a column of `predict --top` holds a `label` or a `probability`; None for others."""
    return found[1] if (found := _RANKED.fullmatch(name)) else None


def is_labelled_by(name: str) -> bool:
    return _name_key(name).removeprefix("predicted") == _name_key(LABELLED_BY)


def is_date_name(name: str) -> bool:
    return bool(_DATE_NAMES.search(_name_key(name)))


def are_predictions(pair: Sequence[str]) -> bool:
    return bool(_PREDICTIONS.fullmatch(" ".join(map(_name_key, pair))))


def same_name(first: str, second: str) -> bool:
    return tidy(first).casefold() == tidy(second).casefold()
