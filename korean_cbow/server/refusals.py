"""The kinds of bad input that get an answer of their own."""

from korean_cbow.errors import InputError

USE_COMMAND_LINE = "Split it, or use: korean-cbow predict --file"


class TooLargeError(InputError):
    """Past one of the server's limits."""


class UnclearColumnError(InputError):
    """The file's text could be in several columns; the page offers them as a choice."""

    columns: list[dict[str, str]]
