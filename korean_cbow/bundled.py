"""The sample, the model and the table that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# The wheel carries data/ inside the package; a checkout keeps it beside the package.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"

SAMPLE_REVIEWS = _DATA / "sample_reviews.tsv"
SENTIMENT_MODEL = _DATA / "sentiment.kcbow"
PRETRAINED_TABLE = _DATA / "pretrained.ktable"
BUNDLED = "bundled"


def names_bundled(path: object) -> bool:
    """Whether this stands for the sentiment model. A user's own file of that name comes first."""
    return str(path) == BUNDLED and not Path(BUNDLED).is_file()
