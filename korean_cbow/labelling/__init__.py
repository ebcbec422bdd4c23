"""Labelling a file a text at a time: what to ask next, and the record of answers."""

from korean_cbow.labelling.session import Labelling

__all__ = ["Labelling"]
