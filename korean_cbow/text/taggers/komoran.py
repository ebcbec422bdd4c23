"""Komoran, through konlpy."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from korean_cbow.text.taggers.base import SEJONG_TAGS
from korean_cbow.text.taggers.guarded import LETTERS_AND_EMOJI
from korean_cbow.text.taggers.java import JavaTagger


class Komoran(JavaTagger):
    tags = f"{SEJONG_TAGS} SP SS SO SW NF NV NA"
    unknown_tag = "NA"
    takes_user_words = True
    # It raises on emoji, and turns ㅋㅋㅠㅠ into ㅋ큐ㅠ.
    withheld = re.compile(LETTERS_AND_EMOJI)

    def new_engine(self, **options: str) -> Any:
        if not self._user_words:
            return super().new_engine()
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "words.txt")
            lines = (f"{word}\t{tag}\n" for word, tag in self._user_words.items())
            path.write_text("".join(lines), encoding="utf-8")
            return super().new_engine(userdic=str(path))
