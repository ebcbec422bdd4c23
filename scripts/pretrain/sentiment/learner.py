"""Learning one score from n-grams, where a marked n-gram follows its unmarked form.

The package's own learner would need to meet each word negated. This one knows 눅눅하지 않다 from
눅눅하다, and starts from what the pretrained table says of a word that no review has.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from scipy import sparse

from korean_cbow.sentences.ngram_index import Bags, NgramIndex
from korean_cbow.sentences.parts.ngram_sum import hashes_of
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.copies import near_copy_groups
from korean_cbow.text.ngrams import NgramSizes
from korean_cbow.text.scopes import CONCEDED, LESSENED, NEGATED, mark_scopes
from korean_cbow.training.parts.ngram_counts import collect_ngrams
from pretrain.student import Vocabulary

SIZES = NgramSizes(syllables=4, affixes=2, jamo=0, tokens=0, pairs=0, scopes=1)
# All chosen on a fifth of each source.
_EPOCHS, _RATE, _KEEP, _BIAS_STEP = 12, 0.35, 0.3, 0.002
_OWN_STEP = 0.5  # Of a marked n-gram's departure from its unmarked form.
_TABLE_AT_START, _TABLE_AT_END = 0.3, 0.1
_LEAST_VALUE = 0.05  # An n-gram of no value still counts in the length of a text.
_READOUT_TEXTS, _READOUT_PENALTY = 40_000, 1e-4


@dataclass
class Ngrams:
    keys: np.ndarray  # (n-grams,)
    marks: np.ndarray  # (n-grams,): those of the first syllable
    unmarked: np.ndarray  # (n-grams,): the row of the unmarked form, or -1
    in_table: np.ndarray  # (n-grams,): that form's row in the table, or -1
    bags: Bags

    @classmethod
    def of(cls, texts: list[str], public: list[str], table: Vocabulary) -> "Ngrams":
        """Those that two texts share, and all those of the `public` texts."""
        every = Tokenized(texts, None)
        free = np.unique(hashes_of(Tokenized(public, None), SIZES)[0])
        keys, _, _, bags = collect_ngrams(
            every, near_copy_groups(texts), SIZES, 2, NgramIndex(free)
        )
        index, plain_keys, marks = NgramIndex(keys), keys.copy(), np.zeros(len(keys), np.uint32)
        for chunk in map(every.__getitem__, every.chunks(20_000)):
            hashes, _, spans = hashes_of(chunk, SIZES, with_spans=True)
            plain, codes = hashes_of(chunk, SIZES._replace(scopes=0))[0], chunk.codes
            rows = index.find(hashes)
            at = np.flatnonzero((hashes != plain) & (rows >= 0))
            plain_keys[rows[at]] = plain[at]
            marks[rows[at]] = mark_scopes(codes)[spans[at, 0]] & (NEGATED | LESSENED | CONCEDED)
        in_table = NgramIndex(table.keys).find(plain_keys)
        return cls(keys, marks, index.find(plain_keys), in_table, bags)


@dataclass
class Score:
    values: np.ndarray  # (n-grams,)
    bias: float


@dataclass
class Learner:
    ngrams: Ngrams
    weights: np.ndarray  # (n-grams,); zero leaves one out.
    table: np.ndarray  # (the table's n-grams, dim), already weighted
    seed: int

    def scores(self, score: Score, bags: Bags) -> np.ndarray:
        return pool(bags, self.weights, VectorRows(score.values[:, None]), True)[:, 0] + score.bias

    def most_useful(self, score: Score, importance: np.ndarray, count: int) -> "Learner":
        """With only so many n-grams: those whose loss would change the texts' scores most."""
        (rows, offsets), weights = self.ngrams.bags, self.weights
        squares = self._squares(self.ngrams.bags)[:, 0]
        holds = sparse.csr_array((np.ones(len(rows), np.float32), rows.view(np.int32), offsets))
        shares = np.zeros_like(weights)
        shares[: holds.shape[1]] = holds.T @ (importance / squares)
        usefulness = shares * (weights * (abs(score.values) + _LEAST_VALUE)) ** 2
        least = np.sort(usefulness)[-count] if len(weights) > count else 0
        return replace(self, weights=weights * (usefulness > least))

    def _squares(self, bags: Bags) -> np.ndarray:
        return pool(bags, self.weights, VectorRows(self.weights[:, None]), False) + 1e-9

    def fit(
        self,
        wanted: np.ndarray,
        importance: np.ndarray,
        by_mark: Mapping[int, float],
        head_start: np.ndarray | float = 0.0,
    ) -> Score:
        """A score that, added to its `head_start`, passes a text's `wanted` 1 or -1, or meets
        a value between them. A mark multiplies an n-gram's value by `by_mark`."""
        ngrams, rng = self.ngrams, np.random.default_rng(self.seed)
        texts, starts = np.flatnonzero(importance), np.zeros_like(wanted) + head_start
        factors = np.ones(len(ngrams.keys), np.float32)
        for mark, factor in by_mark.items():
            factors[ngrams.marks & mark > 0] *= factor
        drawn = rng.permutation(texts)[:_READOUT_TEXTS]
        prior = self._from_table(drawn, (wanted - starts)[drawn], importance[drawn], factors)
        ties = factors * ((ngrams.marks > 0) & (ngrams.unmarked >= 0))
        own = _TABLE_AT_START * (prior - ties * prior[ngrams.unmarked])
        state, bias = np.stack([self.weights, own, ties], axis=1), np.zeros(1)
        order = np.concatenate([rng.permutation(texts) for _ in range(_EPOCHS)])
        _descend(order, *ngrams.bags, wanted, starts, importance, ngrams.unmarked, state, bias)
        values = state[:, 1] + ties * state[ngrams.unmarked, 1] + _TABLE_AT_END * prior
        return Score(values, float(bias[0]))

    def _from_table(
        self, texts: np.ndarray, wanted: np.ndarray, importance: np.ndarray, factors: np.ndarray
    ) -> np.ndarray:
        """Each n-gram's value under the ridge regression on the texts' sums of table vectors."""
        (rows, offsets), in_table = self.ngrams.bags.take(texts), self.ngrams.in_table
        factors = factors * ((in_table >= 0) & (self.weights > 0))
        squares = self._squares(Bags(rows, offsets))
        known = np.flatnonzero(factors[rows])
        cells = factors[rows[known]], in_table[rows[known]], np.searchsorted(known, offsets)
        sums = sparse.csr_array(cells, (len(texts), len(self.table))) @ self.table
        inputs = np.hstack([sums / np.sqrt(squares), np.ones_like(squares)])
        weighted = inputs.T * importance
        gram = (weighted @ inputs).astype(np.float64)
        gram += np.eye(len(gram)) * _READOUT_PENALTY * np.trace(gram[:-1, :-1])
        readout = np.linalg.solve(gram, weighted @ wanted)[:-1].astype(np.float32)
        return factors * (self.table @ readout)[in_table] / np.maximum(self.weights, 1e-9)


@njit(nogil=True, fastmath=True)
def _descend(
    order: np.ndarray,
    rows: np.ndarray,
    offsets: np.ndarray,
    wanted: np.ndarray,
    starts: np.ndarray,
    importance: np.ndarray,
    unmarked: np.ndarray,
    state: np.ndarray,
    bias: np.ndarray,
) -> None:
    """Lower the squared hinge loss, with dropout. `state` is (n-grams, 3): weight, value, tie."""
    kept, random = np.empty(np.diff(offsets).max() + 1, np.uint32), np.uint64(1)
    for done, text in enumerate(order):
        count, total, squares = 0, 0.0, 1e-9
        for row in rows[offsets[text] : offsets[text + 1]]:
            random = random * np.uint64(6364136223846793005) + np.uint64(1)  # Knuth's generator.
            kept[count] = row
            count += random >> np.uint64(40) < _KEEP * 2**24
        for row in kept[:count]:
            weight, value, tie = state[row, 0], state[row, 1], state[row, 2]
            total += weight * (value + tie * state[unmarked[row], 1] if tie else value)
            squares += weight * weight
        scale = 1 / np.sqrt(squares * _KEEP)
        error = min(max(wanted[text] - (total * scale + bias[0] + starts[text]), -2), 2)
        if abs(wanted[text]) == 1 and error * wanted[text] < 0:
            continue
        push = error * min(_RATE * (1 - done / len(order)) * importance[text], 1)
        bias[0] += _BIAS_STEP * push
        for row in kept[:count]:
            step, tie = push * scale * _KEEP * state[row, 0], state[row, 2]
            state[row, 1] += step * _OWN_STEP if tie else step
            if tie:
                state[unmarked[row], 1] += step * tie
