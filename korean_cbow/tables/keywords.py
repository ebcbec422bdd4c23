"""Names with their keywords, as a file of lines such as `배송: 택배, 도착` or as a dict."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from korean_cbow.atomic import FilePath
from korean_cbow.errors import InputError
from korean_cbow.limits import MAX_LABELS
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.read.lines import read_lines

Keywords = FilePath | Mapping[str, Any] | Iterable[str]


def read_keywords(source: Keywords) -> dict[str, list[str]]:
    """From a file, a dict or a list of names. A name that is given twice gets both its lists."""
    if isinstance(source, str | os.PathLike):
        lines = (line for line in map(tidy, read_lines(source)) if line and line[0] != "#")
        pairs: Iterable[Any] = ((*re.split("[:：\t]", line, maxsplit=1), "")[:2] for line in lines)
    else:
        pairs = source.items() if isinstance(source, Mapping) else ((name, "") for name in source)
    found: dict[str, list[str]] = {}
    for name, words in pairs:
        if not tidy(name):
            raise InputError("Each line of keywords needs a name first, as in 배송: 택배, 도착")
        words = re.split("[,，、;\t]", words) if isinstance(words, str) else words or ()
        found.setdefault(tidy(name), []).extend(filter(None, map(tidy, words)))
    if not 0 < len(found) <= MAX_LABELS:
        raise InputError("{option.keywords} must give from 1 to {n:,} names.", n=MAX_LABELS)
    return found
