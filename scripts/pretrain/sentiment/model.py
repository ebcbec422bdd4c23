"""The bundled model: one score for the side that a text takes, and one for taking none."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from korean_cbow.model.model import Model
from korean_cbow.model.references import Prototypes
from korean_cbow.parallel import thread_map
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.sentences.parts.ngram_sum import NgramSum
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.weights import label_weights
from korean_cbow.text.scopes import CONCEDED, LESSENED, NEGATED
from korean_cbow.text.tokenizers import get_tokenizer
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.marking import find_phrases
from korean_cbow.training.parts.ngram_counts import count_by_label
from korean_cbow.training.plan import resolve
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.references.calibration import fit_confidence
from korean_cbow.training.targets import Targets
from pretrain.sentiment.examples import INFLECTED, LABELS, TAUGHT, WRITTEN, example_weights
from pretrain.sentiment.learner import SIZES, Learner, Ngrams, Score
from pretrain.sources import review_domains
from pretrain.student import Vocabulary

NGRAMS = 690_000  # The most that fit a hash table of 8 MB.
_PHRASE_TEXTS = 1_000
# The rest were chosen on a fifth of each source.
_BY_MARK = {NEGATED: -0.7, LESSENED: -0.8, CONCEDED: 0.5}
_RARE = 20  # In fewer texts, a marked n-gram takes the weight of its unmarked form.
_STARS_LEAD = 0.18  # Reviewers' stars are kinder than their words, so the words need say less.
_NO_SIDE_WEIGHT = 0.3  # How much it counts that a neutral text takes no side.
# Prose that leans further may be bad news, and a review that leans less may be a mere fact.
_CLEAR_LEAN, _UNCLEAR_WEIGHT = 0.5, 0.1
_NEUTRAL_WEIGHT, _WRITTEN_WEIGHT, _NEUTRAL_LIFT = 2.0, 2.0, 0.25
# A review that says no more than this is 중립, though its writer had to give it a side.
_SO_SO = "그[냥저] ?그[래렇런랬럼저]|그럭저럭|그냥저냥|쏘쏘|보통|평범|무난"
_LUKEWARM = ".{0,8}(?:" + _SO_SO + ")[가-힣]{0,4}[ .!~ㅎㅋ]*"
_SIDE_SLOPE = 0.5  # 중립 wins where its score passes this share of the side's size.


class Side(NamedTuple):
    learner: Learner
    counts: np.ndarray  # (n-grams,)
    score: Score  # Above zero for praise, below for a complaint.


def marking_phrases(examples: pd.DataFrame) -> list[list[tuple[str, float]]]:
    """From as many texts of each source and label, so that no domain's words lead."""
    drawn = examples[examples.source != INFLECTED].groupby(["source", "label"]).head(_PHRASE_TEXTS)
    return find_phrases(
        FitCache(drawn.text.tolist()), Targets.of(drawn.label), np.zeros(len(drawn))
    )


class SentimentTrainer:
    """Trains on the examples that are `used`, as if the rest were not there."""

    def __init__(
        self, examples: pd.DataFrame, vocabulary: Vocabulary, table: np.ndarray, seed: int
    ) -> None:
        self.examples, self.seed, self.table = examples, seed, table * vocabulary.weights[:, None]
        self.is_ours = examples.source.isin([WRITTEN, INFLECTED]).to_numpy()
        self.is_starred = examples.source.isin(review_domains()).to_numpy(np.float32)
        ours = examples.text[self.is_ours].tolist()
        self.ngrams = Ngrams.of(examples.text.tolist(), ours, vocabulary)
        self.targets = Targets.of(examples.label, example_weights(examples))
        self.sides = examples.side.to_numpy(np.float32)

    def model(self) -> Model:
        """From every example. One that never saw a tenth of them sets its confidence."""
        is_held = (np.arange(len(self.sides)) % 10 == 0) & ~self.examples.source.isin(
            [INFLECTED, TAUGHT]
        )
        held, everything = np.flatnonzero(is_held), np.ones(len(self.sides), bool)
        (keys, weights, _, vectors, bias), final = map(
            self._arrays, (~is_held.to_numpy(), everything)
        )
        logits = pool(self.ngrams.bags.take(held), weights, VectorRows(vectors), True) + bias
        confidence = fit_confidence(logits.astype(float), self.targets[held], len(everything))

        *rows, bias = final
        keys, weights, counts, vectors = (each[rows[1] > 0] for each in rows)
        recipe = Recipe(preset="fast", pretrained=False)
        choices = resolve(recipe, FitCache(self.examples.text.tolist()), len(LABELS)).shown
        rate, dropout = (choices["embedding_params"][k] for k in ("learning_rate", "dropout"))
        part = NgramSum(SIZES, keys, weights, counts, VectorRows(vectors), bias, rate, dropout)
        return Model(
            encoder=Encoder(get_tokenizer("whitespace"), [part]),
            references=Prototypes.from_affine(np.eye(len(LABELS))[:, None], bias[:, None]),
            confidence=confidence,
            labels=list(LABELS),
            # The sides as they were weighted, and 중립 first for a text with nothing known.
            priors=np.array([0.26, 0.36, 0.38]),
            choices=choices,
            given=Recipe(pretrained=False).described(),
            text_count=len(everything),
            phrases=marking_phrases(self.examples),
        )

    def side(self, used: np.ndarray) -> Side:
        weights, counts = self._weights(used)
        learner = Learner(self.ngrams, weights, self.table, self.seed)
        importance = self.targets.weights * used
        importance[self.sides == 0] *= _NO_SIDE_WEIGHT
        importance[(self.sides == 0) & ~self.is_ours] /= 2
        score = learner.fit(self.sides, importance, _BY_MARK, _STARS_LEAD * self.is_starred)
        return Side(learner.most_useful(score, importance, NGRAMS), counts, score)

    def _neutral(self, used: np.ndarray, learner: Learner) -> Score:
        # The side's score is too sure of the texts that it learned from, so each half leans by
        # what the other learned.
        halves, leans = np.arange(len(used)) % 2, np.zeros(len(used), np.float32)
        for half, side in enumerate(thread_map(lambda n: self.side(used & (halves != n)), [0, 1])):
            leans += (halves == half) * side.learner.scores(side.score, self.ngrams.bags)
        texts, importance = self.examples.text, self.targets.weights * used
        is_lukewarm = (texts.str.fullmatch(_LUKEWARM) & ~self.is_ours).to_numpy()
        is_neutral = (self.sides == 0) | is_lukewarm
        is_clear = np.where(is_neutral, abs(leans) < _CLEAR_LEAN, leans * self.sides > _CLEAR_LEAN)
        importance[~(is_clear | self.is_ours | is_lukewarm)] *= _UNCLEAR_WEIGHT
        importance[self.examples.source == WRITTEN] *= _WRITTEN_WEIGHT
        importance[is_neutral] *= _NEUTRAL_WEIGHT
        wanted = np.float32(2) * is_neutral - 1
        return learner.fit(wanted, importance, {}, -_SIDE_SLOPE * abs(leans))

    def _arrays(self, used: np.ndarray) -> tuple[np.ndarray, ...]:
        """The n-grams' keys, weights, counts and vectors, and the bias; an axis for each label."""
        learner, counts, side = self.side(used)
        neutral = self._neutral(used, learner)
        # Adding one amount to every label changes no answer. This one brings each label's score
        # near 1 on its own texts and -1 on the others, as updates expect.
        mix = np.float32([[1, -1, 0], np.array([-1, -1, 2]) / (3 * _SIDE_SLOPE)])
        bias = np.float32([side.bias, neutral.bias + _NEUTRAL_LIFT]) @ mix - np.float32(1 / 3)
        vectors = np.stack([side.values, neutral.values], axis=1).astype(np.float32) @ mix
        return self.ngrams.keys, learner.weights, counts, vectors, bias

    def _weights(self, used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each n-gram's weight and count. One that is in a single review gets no weight."""
        bags, unmarked = self.ngrams.bags, self.ngrams.unmarked
        (by_label, counts), (_, ours) = (
            count_by_label(bags, len(unmarked), self.targets, np.flatnonzero(texts))
            for texts in (used, used & self.is_ours)
        )
        weights = label_weights(by_label[:, :2], counts, used.sum())
        weights = np.where((unmarked >= 0) & (counts < _RARE), weights[unmarked], weights)
        return weights * (counts + ours > 1), counts
