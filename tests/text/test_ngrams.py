import unicodedata

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow.text.ngrams import KIND_MASK, NgramSizes, code_points, hash_ngrams

texts = st.lists(st.text("가각나닭aA ㅋ😀", max_size=12), max_size=4)
all_sizes = st.builds(NgramSizes, *[st.integers(0, 5)] * 6)


def hashed(texts, sizes):
    codes = code_points("".join(text + "\uffff" for text in texts))
    return hash_ngrams(codes, codes, np.array(sizes), True)


def windows(units, sizes):
    marked = ["|", *units, "|"] if units else []
    grams = [
        tuple(marked[at : at + size])
        for at in range(len(marked))
        for size in sizes
        if at + size <= len(marked)
    ]
    return [gram for gram in grams if gram != ("|",)]


def plain_ngrams(text, sizes):
    """By kind, in the kernel's order."""
    words = text.lower().split()
    joined = "".join(words)
    edges = [word[at] for word in words for at in sorted({0, len(word) - 1})]
    return [
        windows(joined, range(1, sizes.syllables + 1)),
        [
            affix
            for word in words
            for size in range(1, min(sizes.affixes, len(word)) + 1)
            for affix in (("starts", word[:size]), ("ends", word[-size:]))
        ],
        windows(unicodedata.normalize("NFD", joined), range(3, sizes.jamo + 1)),
        windows(words, range(1, sizes.tokens + 1)),
        [
            pair
            for gap in range(2, sizes.pairs + 2)
            for pair in zip(words, words[gap:], strict=False)
        ],
        [
            (gap > 1, pair)
            for gap in range(1, sizes.edges + 1)
            for pair in zip(edges, edges[gap:], strict=False)
        ],
    ]


@given(texts, all_sizes)
def test_hashes_match_plain_ngrams_one_to_one(texts, sizes):
    hashes, offsets, _ = hashed(texts, sizes)
    pairs = set()
    for text, own in zip(texts, np.split(hashes, offsets[1:])[:-1], strict=True):
        for kind, grams in enumerate(plain_ngrams(text, sizes)):
            found = own[own & KIND_MASK == kind].tolist()
            pairs |= {(key, (kind, gram)) for key, gram in zip(found, grams, strict=True)}
    assert len(pairs) == len(dict(pairs)) == len({gram for _, gram in pairs})


def test_spans_point_at_the_first_and_last_syllable():
    _, _, spans = hashed(["가 나"], NgramSizes(2, 0, 0, 0, 0))
    assert spans.tolist() == [[0, 0], [0, 0], [0, 2], [2, 2], [2, 2]]
