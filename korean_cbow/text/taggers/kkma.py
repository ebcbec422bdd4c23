"""Kkma, through konlpy."""

from korean_cbow.text.taggers.guarded import LETTERS_AND_EMOJI
from korean_cbow.text.taggers.java import JavaTagger


class Kkma(JavaTagger):
    konlpy_class = "Kkma"
    tags = (
        "NNG NNP NNB NNM NR NP VV VA VXV VXA VCP VCN MDN MDT MAG MAC IC JKS JKC JKG JKO JKM JKI "
        "JKQ JX JC EPH EPT EPP EFN EFQ EFO EFA EFI EFR ECE ECS ECD ETN ETD XPN XPV XSN XSV XSA "
        "XSM XSO XR SF SE SS SP SO SW OH OL ON UN UV UE EMO"
    )
    unknown_tag = "EMO"
    longest_piece = 100
    longest_run = 10  # Its time doubles with each syllable of a run such as 아아아아.
    withheld = LETTERS_AND_EMOJI  # It raises on emoji and hangs on ㄷㄷㄷ.
