"""Fitting a model: the sums, then the references, on one set of labelled texts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.model.model import Model
from korean_cbow.model.references import Prototypes, Vote
from korean_cbow.parallel import single_threaded_blas
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.sentences.pooling import pool
from korean_cbow.sentences.texts import as_texts
from korean_cbow.training.calibration import fit_confidence
from korean_cbow.training.materials import Materials
from korean_cbow.training.phrases import find_phrases
from korean_cbow.training.prototypes import learn_prototypes
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.splits import Split, shuffled_places, validation_splits
from korean_cbow.training.sums import fit_ngram_sum, fit_word_sum, suited_to_data
from korean_cbow.training.supervised import Learned
from korean_cbow.training.targets import Targets
from korean_cbow.training.thresholds import fit_boosts, has_rare_label
from korean_cbow.training.vote import NEIGHBOR_COUNTS, held_rows, learn_vote

SIF_A_VALUES = (1e-3, 1e-2, 1e-1)
_CALIBRATION_TEXTS = 4_000
_RARE_TEXTS = 50  # Of the rarest label, to set its threshold by.
_COSTLY_RUN = 4_000_000  # Characters times labels, from where one run takes about a second.
_MIXING_CELLS = 2_000_000  # Texts times labels, when prototypes also weigh word vectors.


def weighted_examples(
    texts: Any, y: Any, sample_weight: Any = None, known: Any = ()
) -> tuple[list[str], Targets]:
    """Checked texts and targets, less the texts whose weight is zero."""
    texts, targets = as_texts(texts), Targets.of(y, sample_weight, known)
    if len(texts) != len(targets):
        raise InputError(f"Got {len(texts):,} texts but {len(targets):,} labels.")
    if not texts:
        raise InputError("There are no texts to train on.")
    if targets.weights.all() or not targets.weights.any():
        return texts, targets
    rows = np.flatnonzero(targets.weights)
    return [texts[row] for row in rows], targets[rows]


def check_label_count(targets: Targets) -> None:
    if len(targets.labels) < 2:
        found = f"only one class, {targets.labels[0]!r}" if targets.labels else "none"
        raise InputError(f"Training needs at least two labels, but these texts have {found}.")


def fit_encoder(recipe: Recipe, texts: list[str], y: Any = None) -> Encoder:
    """Only the encoder. It needs labels if the embedding or the weights are learned from them."""
    recipe = recipe.completed()
    if recipe.is_supervised or recipe.weighting == "label":
        return Trainer(texts, y).fit(replace(recipe, references="prototypes")).encoder
    materials = Materials(texts)
    recipe = suited_to_data(recipe, materials, 0)
    return Encoder(recipe.tokenizer, words=fit_word_sum(recipe, materials, None)[0])


@dataclass(frozen=True)
class _Candidate:
    recipe: Recipe
    encoder: Encoder
    references: Prototypes | Vote
    held_out_logits: np.ndarray
    merit: float = 0.0


class Trainer:
    """Fits any number of recipes to one set of texts, tokenizing and embedding them once."""

    def __init__(self, texts: Any, y: Any, sample_weight: Any = None, known: Any = ()) -> None:
        self.texts, self.targets = weighted_examples(texts, y, sample_weight, known)
        check_label_count(self.targets)
        self.materials = Materials(self.texts)

    def suited(self, recipe: Recipe) -> Recipe:
        """The recipe, checked, with the tokenizer and settings that these texts would get."""
        return suited_to_data(recipe.completed(), self.materials, len(self.targets.labels))

    def fit(self, recipe: Recipe) -> Model:
        given, recipe = recipe, self.suited(recipe)
        targets = self.targets.weighted(recipe.class_weight)
        places = shuffled_places(self.materials.groups, targets.strata, recipe.random_state)
        wanted = _CALIBRATION_TEXTS
        if sum(map(len, self.texts)) * len(targets.labels) > _COSTLY_RUN:
            wanted = min(wanted, len(targets) // 2)  # Three folds instead of five.
        if has_rare_label(priors := targets.priors):
            enough = min(_RARE_TEXTS / max(priors.min(), 1e-9), _MIXING_CELLS / len(priors))
            wanted = max(wanted, int(min(enough, len(targets) / 5)))
        if recipe.word_source is not None:
            self.materials.vectors(recipe)  # While BLAS still has every core.
            if recipe.references == "prototypes":
                wanted = max(wanted, _MIXING_CELLS // len(targets.labels))
        splits = validation_splits(places, wanted)

        with single_threaded_blas():
            learned = None
            if recipe.is_supervised:
                learned = fit_ngram_sum(recipe, self.materials, targets, splits)
            choices = [recipe]
            if (recipe.weighting, recipe.sif_a, learned) == ("sif", None, None):
                values = SIF_A_VALUES if recipe.references == "sentences" else SIF_A_VALUES[1:2]
                choices = [replace(recipe, sif_a=a) for a in values]
            candidates = (self._candidate(each, targets, splits, learned) for each in choices)
            best = max(candidates, key=lambda candidate: candidate.merit)
            logits, distinct = best.held_out_logits, len(np.unique(self.materials.groups))
            confidence = fit_confidence(logits, targets[held_rows(splits)], distinct)
            if not (targets.multi_label or isinstance(recipe.class_weight, Mapping)):
                balanced = recipe.class_weight is not None
                # A label that only the user's weights made rare is meant to lose.
                priors = np.maximum(targets.priors, targets.matrix.mean(axis=0))
                boosts = fit_boosts(confidence.probabilities(logits), priors, balanced)
                confidence = replace(confidence, boosts=boosts)

        described = best.recipe.described() | {"texts": len(targets), "given": given.described()}
        if best.encoder.words:
            described["coverage"] = self.materials.coverage(recipe, best.encoder.words.vectors)
        return Model(
            encoder=best.encoder,
            references=best.references,
            labels=targets.labels,
            priors=targets.priors,
            confidence=confidence,
            recipe=described,
            phrases=find_phrases(self.texts, self.materials.groups, targets, places),
            kept_texts=list(self.texts) if recipe.keep_sentences else [],
            kept_labels=targets.given() if recipe.keep_sentences else [],
        )

    def _candidate(
        self, recipe: Recipe, targets: Targets, splits: list[Split], learned: Learned | None
    ) -> _Candidate:
        held, encoder = held_rows(splits), Encoder(recipe.tokenizer)
        words = np.zeros((len(targets), 0), np.float32)
        supervised, bias = words[held], np.zeros(0, np.float32)
        if learned:
            encoder.ngrams, supervised, bias = learned.ngrams, learned.held_out, learned.ngrams.bias
        held_words = words[held]
        if recipe.word_source is not None:
            encoder.words, words = fit_word_sum(recipe, self.materials, targets)
            held_words = words[held]
            if recipe.weighting == "label" and splits and not learned:
                held_words = np.vstack(  # Weights that knew a text's label would flatter it.
                    [fit_word_sum(recipe, self.materials, targets, a)[1][b] for a, b in splits]
                )
        held_out = np.hstack([supervised, held_words])

        if recipe.references == "prototypes":
            prototypes = learn_prototypes(supervised, bias, held_words, targets[held])
            return _Candidate(recipe, encoder, prototypes, prototypes.logits(held_out))
        if learned:
            ngrams = learned.ngrams
            words = np.hstack([pool(learned.bags, ngrams.weights, ngrams.vectors, True), words])
        counts = [recipe.n_neighbors] if recipe.n_neighbors else NEIGHBOR_COUNTS
        vote, logits, merit = learn_vote(words, held_out, targets, splits, counts, bool(learned))
        return _Candidate(replace(recipe, n_neighbors=vote.k), encoder, vote, logits, merit)
