"""Adding examples, also of new labels, to a model whose training texts are gone."""

from dataclasses import replace
from typing import Any

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.messages import listed
from korean_cbow.model.model import Model
from korean_cbow.model.references import Prototypes, Vote
from korean_cbow.model.restricted import Restricted, restricted
from korean_cbow.parallel import single_threaded_blas
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.copies import fingerprints
from korean_cbow.training.parts.ngram_update import Batch, updated_part
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.references.prototypes import after_update
from korean_cbow.training.references.thresholds import limited_boosts
from korean_cbow.training.references.vote import with_new_voters
from korean_cbow.training.targets import Targets, weighted_examples

_FEW_TEXTS = 10  # The other parts hardly favour a new label that has about so few.


# BLAS's threaded solver also overflows the stack that a Java tagger leaves the main thread.
@single_threaded_blas()
def updated(model: Model, texts: Any, y: Any, sample_weight: Any = None, known: Any = ()) -> Model:
    """A new model that has also learned these examples; the old one is left as it is."""
    if isinstance(model, Restricted):
        only = [*model.labels, *known, *Targets.of(y).labels]
        return restricted(updated(model.whole, texts, y, sample_weight, known), only)
    texts, targets, _ = weighted_examples(texts, y, sample_weight, [*model.labels, *known])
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
    elif old_biases := encoder.label_biases:
        margins = _margins(encoder, references, tokenized, targets, old_labels)
        seed = recipe.random_state
        batch = Batch(tokenized, targets, old_labels, model.text_count, seed, margins)
        encoder = replace(encoder, parts=[updated_part(part, batch) for part in encoder.parts])
        references = after_update(references, old_biases, encoder.label_biases, old_labels)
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


def _margins(
    encoder: Encoder,
    prototypes: Prototypes,
    texts: Tokenized,
    targets: Targets,
    old_labels: np.ndarray,
) -> np.ndarray:
    """The first part must go further on a text that the others get wrong, to correct it."""
    margins, first = np.ones(len(targets), np.float32), encoder.parts[0]
    if targets.multi_label or len(encoder.parts) == 1:
        return margins
    vectors = encoder.encode(texts)[0]
    vectors[:, : first.dim] = -first.label_bias
    logits = prototypes.logits(vectors)
    own = targets.matrix[:, old_labels].multiply(logits).sum(axis=1)
    slopes = np.abs(prototypes.affine[0]).mean(axis=1)
    slope, rest = (block.max(axis=1).mean() for block in np.hsplit(slopes, [first.dim]))
    # At an even mix, over one more made no more corrections hold, on three training files.
    most, given = np.clip(2 * rest / slope - 1, 1, 10), targets.matrix.indices
    for_old = np.minimum((logits.max(axis=1) - own) / (2 * slope), most)
    for_new = (1 + most) / (1 + np.bincount(given)[given] / _FEW_TEXTS)
    margins += np.where(np.isin(given, old_labels), for_old, for_new)
    return margins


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
