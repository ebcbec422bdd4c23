"""The words of pages and pictures, in each language."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, get_args

from korean_cbow.errors import check_name

Language = Literal["ko", "en"]
Phrases = Mapping[str, str]
DEFAULT_LANGUAGE: Language = "ko"


def phrases(language: Language) -> Phrases:
    check_name("language", language, get_args(Language))
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {key: versions[language] for key, versions in table.items()}
