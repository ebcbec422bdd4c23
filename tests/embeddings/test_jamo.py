import unicodedata

from korean_cbow.embeddings.subwords import NO_FINAL, to_jamo


def test_other_characters_stay():
    assert to_jamo("값 가a😀ㅋ") == f"ㄱㅏㅄ ㄱㅏ{NO_FINAL}a😀ㅋ"


def test_every_syllable_agrees_with_unicode():
    def names(letters):
        return [unicodedata.name(letter).split()[-1] for letter in letters]

    for syllable in map(chr, range(ord("가"), ord("힣") + 1)):
        spelt = to_jamo(syllable)
        assert len(spelt) == 3
        assert names(spelt.rstrip(NO_FINAL)) == names(unicodedata.normalize("NFD", syllable))
