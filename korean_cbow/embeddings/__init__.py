"""Word vectors: the table type, its builders and its file formats."""

from korean_cbow.errors import InputError, has_gensim
from korean_cbow.messages import Message


def require_gensim(what: object, otherwise: Message) -> None:
    """Refuse a builder or a file where gensim is absent. `otherwise` is a way round it."""
    if not has_gensim():
        raise InputError(
            "{what} needs gensim, which is not installed. It comes with korean-cbow on Python "
            "3.11 to 3.13, so install korean-cbow under one of those. {otherwise}",
            what=what,
            otherwise=otherwise,
        )
