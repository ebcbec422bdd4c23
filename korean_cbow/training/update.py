"""Adding examples, also of new labels, to a model whose training texts are gone."""

from dataclasses import replace
from typing import Any

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.model.model import Model
from korean_cbow.model.references import Vote
from korean_cbow.text.copies import fingerprints
from korean_cbow.training.parts.ngram_update import Batch, updated_part
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.references.prototypes import with_new_labels
from korean_cbow.training.references.thresholds import limited_boosts
from korean_cbow.training.references.vote import with_new_voters
from korean_cbow.training.targets import Targets, listed, weighted_examples


def updated(model: Model, texts: Any, y: Any, sample_weight: Any = None, known: Any = ()) -> Model:
    """A new model that has also learned these examples; the old one is left as it is."""
    texts, targets = weighted_examples(texts, y, sample_weight, [*model.labels, *known])
    _check_labels(model, targets, known)
    recipe = Recipe.from_described(model.given)
    targets = targets.weighted(recipe.class_weight)
    old_labels = np.array([targets.labels.index(label) for label in model.labels])

    def widened(values: np.ndarray, fill: Any) -> np.ndarray:
        """Values by old label, with `fill` for the new labels."""
        wide = np.full(len(targets.labels), fill, values.dtype)
        wide[old_labels] = values
        return wide

    encoder, references, corrections = model.encoder, model.references, model.corrections
    tokenized = encoder.tokenize(texts)
    if isinstance(references, Vote):
        keys = fingerprints(tokenized.characters)
        corrections = corrections | dict(zip(keys, targets.given(), strict=True))
        references = replace(
            with_new_voters(references, encoder.encode(tokenized)[0], targets, old_labels),
            slopes=widened(references.slopes, references.slopes.mean()),
            intercepts=widened(references.intercepts, references.intercepts.mean()),
        )
    elif len(old_bias := encoder.label_bias):
        batch = Batch(tokenized, targets, old_labels, model.text_count, recipe.random_state)
        encoder = replace(encoder, parts=[updated_part(part, batch) for part in encoder.parts])
        if len(old_labels) < len(targets.labels):
            references = with_new_labels(references, old_bias, encoder.label_bias, old_labels)
    else:
        raise InputError(
            "Prototypes over fixed vectors cannot be updated. Use the supervised embedding, or set "
            "{option.references} to sentences."
        )

    new_share = len(targets) / (model.text_count + len(targets))
    priors = widened(model.priors, 0) * (1 - new_share) + targets.priors * new_share
    confidence = replace(model.confidence, texts=model.confidence.texts + len(targets))
    if (boosts := confidence.boosts) is not None:
        confidence = replace(confidence, boosts=limited_boosts(widened(boosts, 1), priors))
    if (thresholds := confidence.thresholds) is not None:
        confidence = replace(confidence, thresholds=widened(thresholds, thresholds.mean()))
    phrases, keeps = dict(zip(model.labels, model.phrases, strict=True)), recipe.keep_sentences
    return replace(
        model,
        encoder=encoder,
        references=references,
        labels=targets.labels,
        priors=priors,
        confidence=confidence,
        text_count=model.text_count + len(targets),
        phrases=[phrases.get(label, []) for label in targets.labels],
        corrections=corrections,
        kept_texts=model.kept_texts + (texts if keeps else []),
        kept_labels=model.kept_labels + (targets.given() if keeps else []),
    )


def _check_labels(model: Model, targets: Targets, known: Any) -> None:
    if model.multi_label and not targets.multi_label:
        raise InputError("This model takes a list of labels for each text.")
    if targets.multi_label and not model.multi_label:
        raise InputError("This model takes one label for each text.")
    given = [targets.labels[number] for number in np.unique(targets.matrix.indices)]
    if len(given) > 1 and set(given).isdisjoint([*model.labels, *known]):
        raise InputError(
            "The model's labels ({ours}) and these ({theirs}) have none in common, so it would go "
            "on answering with its own. Train a new model, or rename them with {option.ratings}, "
            "as in 0=부정,1=긍정. To add them all the same, include examples of an old label, or "
            "in Python name them in classes.",
            ours=listed(model.labels),
            theirs=listed(given),
        )
