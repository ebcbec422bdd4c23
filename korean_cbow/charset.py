"""Telling the encoding of a user's text file."""

from korean_cbow.errors import InputError
from korean_cbow.messages import Message

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp949", "cp932"]
# GBK has the byte pairs of CP949, and took 8% of single Korean words but no text of this length.
_BYTES_FOR_GBK = 64
_ASCII = bytes(range(128))
_KINDS = {
    "image": Message("a picture"),
    "audio": Message("a sound file"),
    "video": Message("a video"),
    "application/pdf": Message("a PDF"),
    "application/octet-stream": Message("binary, or UTF-16 with no mark"),
}


def detect_encoding(data: bytes, file: object, unmatched: str = "cp949") -> str:
    """That of a file which starts so; `unmatched` if none fits. A file of no text is refused."""
    import chardet

    is_long = len(data.translate(None, _ASCII)) >= _BYTES_FOR_GBK
    found = chardet.detect(
        data.removesuffix(b"\x1a"),  # Windows' `copy` ends files with Ctrl-Z.
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS + ["gb18030"] * is_long,
        no_match_encoding=unmatched,
    )
    if found["encoding"] is None:
        media = found["mime_type"] or ""
        raise InputError(
            "{file} is {kind}. Give a table or a text file; if it is one, name its encoding with "
            "{option.encoding}.",
            file=file,
            kind=_KINDS.get(media) or _KINDS.get(media.split("/")[0], media),
        )
    return found["encoding"]
