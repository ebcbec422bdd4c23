"""A corpus that is tokenized once and then read by any number of builders."""

import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, pairwise
from tempfile import TemporaryFile
from threading import Lock

import numpy as np

from korean_cbow.embeddings.sources import Source, tabbed_lines
from korean_cbow.errors import InputError
from korean_cbow.progress import progress
from korean_cbow.text.normalize import mask_long_numbers
from korean_cbow.text.stream import text_batches
from korean_cbow.text.tokenizer import Tokenizer

END = -1  # Closes each sentence in an array of word ids.
_PIECE_TOKENS = 2_000  # Sentences are shuffled in pieces of about this size.


class TokenCorpus:
    """Sentences as word ids in a temporary file, so that memory holds only the vocabulary.

    `words` run from the most frequent to the least, and a word's id is its rank among them.
    """

    def __init__(
        self,
        tabbed: Iterable[str],
        tokenizer_name: str | None = None,
        tokenizer_switches: Sequence[str] = (),
    ) -> None:
        """Take sentences whose tokens are joined by tabs."""
        self.tokenizer_name, self.tokenizer_switches = tokenizer_name, tuple(tokenizer_switches)
        self._file = TemporaryFile()  # noqa: SIM115 - it lives as long as the corpus
        weakref.finalize(self, self._file.close)
        self._reading = Lock()
        self._bounds = [0]
        first_seen = defaultdict(count(1).__next__, {"\n": 0, "": -1})
        counts = np.zeros(1, np.int64)
        with progress("Reading the corpus") as advance:
            for batch in text_batches(tabbed):
                tokens = "\t\n\t".join([*batch, ""]).split("\t")
                ids = np.fromiter(map(first_seen.__getitem__, tokens), np.int32, len(tokens))
                ids = ids[ids >= 0]
                earlier, counts = counts, np.bincount(ids, minlength=len(counts))
                counts[: len(earlier)] += earlier
                self._append(ids)
                advance(len(batch))
        order = np.argsort(-counts[1:], kind="stable")
        seen = list(first_seen)[2:]
        self.words: list[str] = [seen[position] for position in order.tolist()]
        self.counts: np.ndarray = counts[1:][order]
        self._ranks = np.append(END, np.argsort(order)).astype(np.int32)

    @classmethod
    def build(
        cls,
        tokenizer: Tokenizer,
        tabbed: Iterable[str] = (),
        sources: Sequence[Source] = (),
        *,
        tokenized: bool = False,
        masked: bool = False,
    ) -> "TokenCorpus":
        """Join training texts that are already tokenized with corpus files or lists of texts.

        A source that `tokenize` wrote, with tabs between tokens, is taken as it is.
        With `tokenized`, the other sources are split at spaces instead of by the tokenizer.
        With `masked`, long numbers lose their digits, as they must for a model.
        """
        if isinstance(sources, str):
            raise InputError(
                "Expected a list of corpus files, not one string: [{path!r:.60}].", path=sources
            )

        def sentences() -> Iterator[str]:
            yield from tabbed
            for source in sources:
                yield from tabbed_lines(source, tokenizer, tokenized)

        lines = map(mask_long_numbers, sentences()) if masked else sentences()
        return cls(lines, tokenizer.name, tokenizer.switches)

    @property
    def token_count(self) -> int:
        return int(self.counts.sum())

    def __iter__(self) -> Iterator[list[str]]:
        """The sentences that have a token, in order."""
        return self.sentences(len(self.words))

    def sentences(self, size: int, rng: np.random.Generator | None = None) -> Iterator[list[str]]:
        """Like `blocks`, but one list of words for each sentence."""
        words = np.array(self.words[:size], object)
        for block in self.blocks(size, rng, tokens=50_000):
            tokens = words[block].tolist()
            for before, end in pairwise([-1, *np.flatnonzero(block == END).tolist()]):
                if end > before + 1:
                    yield tokens[before + 1 : end]

    def blocks(
        self, size: int, rng: np.random.Generator | None = None, tokens: int = 1_000_000
    ) -> Iterator[np.ndarray]:
        """Arrays of whole sentences, about `tokens` long, keeping the `size` commonest words.

        `rng` shuffles them, so that training does not end on one source or one label.
        """
        pieces = list(pairwise(self._bounds))
        if rng is not None:
            rng.shuffle(pieces)
        remaining = iter(pieces)
        while group := list(islice(remaining, max(1, tokens // _PIECE_TOKENS))):
            ids = self._ranks[np.frombuffer(b"".join(map(self._read, group)), np.int32)]
            yield ids[ids < size]

    def _append(self, ids: np.ndarray) -> None:
        ends = np.flatnonzero(ids == 0) + 1
        is_last = np.diff(ends // _PIECE_TOKENS, append=-1) != 0
        self._bounds += (self._bounds[-1] + ids.itemsize * ends[is_last]).tolist()
        self._file.write(ids.data)

    def _read(self, piece: tuple[int, int]) -> bytes:
        with self._reading:
            self._file.seek(piece[0])
            return self._file.read(piece[1] - piece[0])
