"""Kiwi, through kiwipiepy."""

from collections.abc import Mapping

from korean_cbow.text.taggers.base import SEJONG_TAGS, Tagged
from korean_cbow.text.taggers.guarded import GuardedTagger


class Kiwi(GuardedTagger):
    extra = "kiwi"
    modules = ("kiwipiepy",)
    packages = ("kiwipiepy", "kiwipiepy-model")
    tags = (
        f"{SEJONG_TAGS} XSM SP SS SSO SSC SO SW SB UN W_URL W_EMAIL W_HASHTAG W_MENTION W_SERIAL "
        "W_EMOJI Z_CODA Z_SIOT"
    )
    unknown_tag = "UN"
    takes_user_words = True
    longest_piece = 2_000
    longest_run = 500

    def __init__(self, user_words: Mapping[str, str]) -> None:
        import kiwipiepy

        self._kiwi = kiwipiepy.Kiwi(num_workers=1)  # It releases the GIL, so our threads serve.
        for word, tag in user_words.items():
            self._kiwi.add_user_word(word, tag)
        self._kiwi.tokenize("")  # The first call builds the dictionary; threads must not race it.

    def analyze(self, piece: str) -> Tagged:
        return [(token.form, token.tag) for token in self._kiwi.tokenize(piece)]
