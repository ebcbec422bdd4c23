"""Reading a chat that KakaoTalk exported, on a computer or a phone, in Korean or English."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain

from korean_cbow.tables.dates import read_date
from korean_cbow.tables.read.lines import LineBatches
from korean_cbow.tables.table import FileName, Table, table_of_rows

_TIME = r"(?P<time>(?:(?:오[전후]|[AP]M) )?\d\d?:\d\d(?::\d\d)?(?:\s[AP]M)?)"
_DAY = (
    r"(?P<day>\d{4}[년.] ?\d\d?[월.] ?\d\d?[일.](?: .요일)?"
    r"|(?:[A-Z][a-z]+, )?(?:[A-Z][a-z]+ \d\d?,|\d\d? [A-Z][a-z]+) \d{4})"
)
_STAMP = rf"{_DAY}(?:,| at)? {_TIME}"
_MESSAGES = [
    re.compile(rf"\[(?P<sender>.{{1,100}}?)\] \[{_TIME}\] (?P<text>.*)"),
    re.compile(rf"{_STAMP}, (?P<sender>.{{1,100}}?) : (?P<text>.*)"),
]
_NEW_DAY = re.compile(rf"(?:-{{5,}} )?{_DAY}(?: -{{5,}})?")
_NOTICE = re.compile(
    rf"{_STAMP}(?:[,:] .*)?|.{{1,100}}님[이을] (?:들어왔|나갔|초대하였|초대했|내보냈)습니다\.?"
    r"|.{1,100} (?:joined|left) this chatroom\.?"
)
_SAVED = re.compile(r"(?:저장한 날짜|Date Saved) ?:")


def is_kakao(sample: Sequence[str]) -> bool:
    filled = [_regular(line) for line in sample if line.strip()]
    messages = sum(_message(line) is not None for line in filled)
    return 2 * messages > len(filled) or (messages > 0 and any(map(_SAVED.match, filled[:3])))


def read_kakao(name: FileName, batches: LineBatches) -> Table:
    return table_of_rows(name, ["date", "sender", "text"], _rows(batches))


def _regular(line: str) -> str:
    """As the patterns expect it: with composed Hangul, and no no-break spaces."""
    return unicodedata.normalize("NFC", line).replace("\xa0", " ").replace("\u202f", " ")


def _message(line: str) -> re.Match[str] | None:
    return _MESSAGES[not line.startswith("[")].fullmatch(line)


def _rows(batches: LineBatches) -> Iterator[tuple[int, list[str]]]:
    """A line that is no message and no notice goes on with the message before it."""
    day, start, head, lines = "", 0, list[str](), list[str]()
    for number, line in enumerate(map(_regular, chain.from_iterable(batches)), 1):
        message, new_day = _message(line), _NEW_DAY.fullmatch(line)
        if not (message or new_day or _NOTICE.fullmatch(line)):
            lines.append(line)
            continue
        if head:
            yield start, [*head, "\n".join(lines).strip()]
        if dated := new_day or (message if message and "day" in message.groupdict() else None):
            day = str(read_date(dated["day"]) or "")
        head = [f"{day} {_clock(message['time'])}".strip(), message["sender"]] if message else []
        start, lines = number, [message["text"]] if message else []
    if head:
        yield start, [*head, "\n".join(lines).strip()]


def _clock(time: str) -> str:
    hour, minute, *_ = map(int, re.findall(r"\d+", time))
    if half := re.search("오[전후]|[AP]M", time):
        hour = hour % 12 + 12 * (half[0] in ("오후", "PM"))
    return f"{hour:02}:{minute:02}"
