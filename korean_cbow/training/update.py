"""Adding examples, also of new labels, to a model whose training texts are gone."""

from dataclasses import replace
from typing import Any

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.model.model import Model
from korean_cbow.model.references import Prototypes, Vote
from korean_cbow.text.copies import fingerprints
from korean_cbow.training.ngram_update import update_ngrams
from korean_cbow.training.prototypes import label_axes
from korean_cbow.training.targets import listed
from korean_cbow.training.thresholds import limited_boosts
from korean_cbow.training.trainer import weighted_examples
from korean_cbow.training.vote import voters


def updated(model: Model, texts: Any, y: Any, sample_weight: Any = None, known: Any = ()) -> Model:
    """A new model that has also learned these examples; the old one is left as it is."""
    texts, targets = weighted_examples(texts, y, sample_weight, [*model.labels, *known])
    if targets.multi_label != model.multi_label:
        raise InputError(
            f"This model takes {'a list of labels' if model.multi_label else 'one label'} a text."
        )
    given = [targets.labels[number] for number in np.unique(targets.matrix.indices)]
    if len(given) > 1 and set(given).isdisjoint([*model.labels, *known]):
        raise InputError(
            f"The model's labels ({listed(model.labels)}) and these ({listed(given)}) have none in "
            "common, so it would go on answering with its own. Train a new model, or rename them, "
            "as in --ratings 0=부정,1=긍정. To add them all the same, include some examples of an "
            "old label, or in Python name them in classes."
        )
    class_weight = model.recipe["class_weight"]
    targets = targets.weighted(
        dict(class_weight) if isinstance(class_weight, list) else class_weight
    )
    places = np.array([targets.labels.index(label) for label in model.labels])

    def widened(values: np.ndarray, fill: Any) -> np.ndarray:
        """Values by old label, with `fill` for the new labels."""
        wide = np.broadcast_to(fill, (len(targets.labels), *values.shape[1:])).astype(values.dtype)
        wide[places] = values
        return wide

    encoder, references, corrections = model.encoder, model.references, model.corrections
    tokenized = encoder.tokenize(texts)
    if isinstance(references, Vote):
        added = voters(encoder.encode(tokenized)[0], targets, references.biased)
        keys = fingerprints(tokenized.characters)
        corrections = corrections | dict(zip(keys, targets.given(), strict=True))
        references = replace(
            _joined(references, added, places),
            slopes=widened(references.slopes, references.slopes.mean()),
            intercepts=widened(references.intercepts, references.intercepts.mean()),
        )
    elif encoder.ngrams:
        ngrams = update_ngrams(encoder.ngrams, tokenized, targets, places, model.recipe)
        if len(places) < len(targets.labels):
            references = _with_new_labels(references, encoder.ngrams.bias, ngrams.bias, places)
        encoder = replace(encoder, ngrams=ngrams)
    else:
        raise InputError(
            "Prototypes over fixed word vectors cannot be updated. "
            "Use the supervised embedding or references='sentences'."
        )

    before, keeps = model.recipe["texts"], model.recipe["keep_sentences"]
    new_share = len(targets) / (before + len(targets))
    phrases = dict(zip(model.labels, model.phrases, strict=True))
    priors = widened(model.priors, 0) * (1 - new_share) + targets.priors * new_share
    confidence = replace(model.confidence, texts=model.confidence.texts + len(targets))
    if confidence.boosts is not None:
        boosts = limited_boosts(widened(confidence.boosts, 1), priors)
        confidence = replace(confidence, boosts=boosts)
    if (thresholds := confidence.thresholds) is not None:
        confidence = replace(confidence, thresholds=widened(thresholds, thresholds.mean()))
    return Model(
        encoder=encoder,
        references=references,
        labels=targets.labels,
        priors=priors,
        confidence=confidence,
        recipe=model.recipe | {"texts": before + len(targets)},
        phrases=[phrases.get(label, []) for label in targets.labels],
        corrections=corrections,
        kept_texts=model.kept_texts + (texts if keeps else []),
        kept_labels=model.kept_labels + (targets.given() if keeps else []),
    )


def _joined(old: Vote, added: Vote, places: np.ndarray) -> Vote:
    """Both sets of sentences. The new come first, since of equal cosines the first one wins."""
    width = max(old.label_sets.shape[1], added.label_sets.shape[1])
    label_sets = [added.label_sets, np.append(places, -1)[old.label_sets]]
    padded = [np.pad(s, [(0, 0), (0, width - s.shape[1])], constant_values=-1) for s in label_sets]
    return replace(
        old,
        vectors=np.vstack([added.vectors, old.vectors]),
        label_sets=np.vstack(padded).astype(np.int16),
        weights=np.append(added.weights, old.weights),
    )


def _with_new_labels(
    old: Prototypes, old_bias: np.ndarray, bias: np.ndarray, places: np.ndarray
) -> Prototypes:
    """Old labels score as before; a new one gets the average prototype, along its own axis."""
    slopes, intercepts = old.affine
    axes, labels = label_axes(len(places), len(old_bias)), len(bias)
    supervised, words = np.split(slopes, [len(old_bias)], axis=2)
    along_own = np.einsum("lkd,ld->lk", supervised, axes)
    offsets = intercepts - along_own * (axes @ old_bias)[:, None]

    new_supervised = along_own.mean(axis=0)[:, None] * np.eye(labels)[:, None]
    new_supervised[places] = 0
    # Two labels shared one axis, and each now has its own.
    spread = along_own[..., None] * np.eye(2)[:, None] if len(old_bias) == 1 else supervised
    new_supervised[np.ix_(places, np.arange(slopes.shape[1]), places)] = spread
    new_words = np.repeat(words.mean(axis=0)[None], labels, axis=0)
    new_intercepts = offsets.mean(axis=0) + along_own.mean(axis=0) * bias[:, None]
    new_words[places], new_intercepts[places] = words, intercepts
    return Prototypes.from_affine(np.concatenate([new_supervised, new_words], 2), new_intercepts)
