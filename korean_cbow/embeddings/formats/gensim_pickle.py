"""Models and KeyedVectors that gensim's `save` wrote. Loading one runs the code in it."""

from pathlib import Path

import numpy as np

from korean_cbow.embeddings import require_gensim
from korean_cbow.embeddings.formats.fasttext_binary import trained_subwords
from korean_cbow.embeddings.subwords import NgramRule
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError
from korean_cbow.messages import Message


def is_pickle(head: bytes) -> bool:
    return head[:2] in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def read_gensim_pickle(path: Path, trusted: bool) -> WordVectors:
    require_gensim(path, Message("Or export this pickle with gensim's save_word2vec_format."))
    if not trusted:
        raise InputError(
            "{path} is a pickle, which can run any code when it is loaded. If you trust it, "
            "convert it once to a .kvec file: give {option.trust_pickle} to `korean-cbow vectors "
            "convert`, or in Python call WordVectors.load(path, trust_pickle=True).",
            path=path,
        )
    from gensim.utils import SaveLoad

    try:
        loaded = SaveLoad.load(str(path.resolve()))
        keyed = getattr(loaded, "wv", loaded)
        words, matrix = list(map(str, keyed.index_to_key)), keyed.vectors
    except Exception as error:  # Unpickling can raise anything.
        raise InputError(
            "gensim cannot read word vectors from {path} ({reason}). Keep its .npy files beside "
            "it, or export it with save_word2vec_format in the gensim version that made it.",
            path=path,
            reason=str(error),
        ) from error
    counts, subwords = keyed.expandos.get("count"), None
    # gensim fills in a countdown for vectors that came without counts.
    if counts is not None and np.array_equal(counts, np.arange(len(words), 0, -1)):
        counts = None
    if getattr(keyed, "bucket", 0):
        rule = NgramRule(keyed.min_n, keyed.max_n)
        subwords, _ = trained_subwords(words, rule, keyed.vectors_ngrams)
    return WordVectors(words, matrix, counts, subwords=subwords)
