"""Sizes past which a request is refused with status 413."""

from korean_cbow.errors import InputError
from korean_cbow.messages import Message

MB = 1_000_000

MAX_BODY_BYTES = 10 * MB
MAX_TEXTS = 10_000
MAX_RANKED = 200_000  # Texts times the labels that `top` lists for each.
MAX_EXPLAINED_TEXTS = 100
MAX_EXPLAINED_CHARACTERS = 100_000

MAX_UPLOAD_BYTES = 100 * MB
MAX_UNPACKED_BYTES = 500 * MB
MAX_UPLOAD_ROWS = 5_000_000
MAX_UPLOAD_RANKS = 20
MAX_UPLOAD_MEMORY_BYTES = 2_000 * MB
MAX_UPLOAD_DISK_BYTES = 2_000 * MB


class TooLargeError(InputError):
    """Past one of the limits."""


class UploadTooLargeError(TooLargeError):
    """It adds the way round every limit on a file."""

    def __init__(self, template: str, /, **fields: object) -> None:
        limit = Message(template, **fields)
        super().__init__("{limit} Split it, or use: korean-cbow predict --file", limit=limit)
