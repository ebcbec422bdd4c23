"""Telling the encoding of a user's text file."""


def detect_encoding(data: bytes) -> str | None:
    """UTF-8, UTF-16 or CP949, whichever reads the bytes; None if none does."""
    from charset_normalizer import from_bytes

    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp949"], threshold=1.0, preemptive_behaviour=False
    ).best()
    return None if match is None else match.encoding
