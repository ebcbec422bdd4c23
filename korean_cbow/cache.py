"""The user's cache folder."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """Where downloads and cached results go; KOREAN_CBOW_CACHE moves it."""
    return Path(os.environ.get("KOREAN_CBOW_CACHE") or user_cache_path("korean-cbow", False))
