"""Kkma, through konlpy."""

import re

from korean_cbow.text.taggers.guarded import LETTERS_AND_EMOJI
from korean_cbow.text.taggers.java import JavaTagger


class Kkma(JavaTagger):
    tags = (
        "NNG NNP NNB NNM NR NP VV VA VX VXV VXA VCP VCN MDN MDT MAG MAC IC JKS JKC JKG JKO JKM JKI "
        "JKQ JX JC EPH EPT EPP EFN EFQ EFO EFA EFI EFR ECE ECS ECD ETN ETD XPN XPV XSN XSV XSA "
        "XSM XSO XR SF SE SS SP SO SW OH OL ON UN UV UE EMO"
    )
    unknown_tag = "EMO"
    longest_piece = 100
    longest_run = 10  # Its time doubles with each syllable of an ambiguous run.
    # It raises on emoji and hangs on long repeats of ㄷ or 아.
    withheld = re.compile(rf"{LETTERS_AND_EMOJI}|([가-힣])\1{{5,}}")
