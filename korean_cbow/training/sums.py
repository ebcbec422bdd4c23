"""Fitting the two kinds of sum that an encoder is made of."""

from dataclasses import replace

import numpy as np

from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.weights import DEFAULT_SIF_A, label_weights, sif_weights
from korean_cbow.sentences.word_sum import WordSum, common_component
from korean_cbow.text.tokenizers import DEFAULT_TOKENIZER, TOKENIZERS, get_tokenizer
from korean_cbow.training.materials import Materials
from korean_cbow.training.ngram_counts import count_by_label
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.splits import Split
from korean_cbow.training.supervised import Learned, Weigh, learn_ngrams
from korean_cbow.training.supervised_settings import SupervisedSettings
from korean_cbow.training.targets import Targets

_SMALL_DATA_CHARACTERS = 2_000_000  # Up to here, morphemes and jamo cost a few seconds at most.
_SIF_A_BESIDE_NGRAMS = 3e-3


def suited_to_data(recipe: Recipe, materials: Materials, labels: int) -> Recipe:
    """A completed recipe with its preset, tokenizer and supervised settings filled in."""
    if recipe.is_supervised and recipe.preset is None:
        is_small = sum(map(len, materials.texts)) <= _SMALL_DATA_CHARACTERS
        recipe = replace(recipe, preset="accurate" if is_small else "fast")
    thorough = recipe.preset == "accurate"
    tokenizer = recipe.tokenizer
    if tokenizer is None:
        tagged = thorough or recipe.word_source is not None
        name = DEFAULT_TOKENIZER if tagged else "whitespace"
        made_with = getattr(materials.ready_made(recipe), "tokenizer_name", None)
        tokenizer = get_tokenizer(made_with if made_with in TOKENIZERS else name)
    if not recipe.is_supervised:
        return replace(recipe, tokenizer=tokenizer)
    settings = SupervisedSettings.suited(
        recipe.embedding_params,
        texts=len(materials.texts),
        labels=labels,
        thorough=thorough,
        tokenizer=tokenizer.name,
        has_tokens=not tokenizer.keeps_characters,
    )
    return replace(recipe, tokenizer=tokenizer, embedding_params=settings.model_dump())


def ngram_weigher(weighting: str | None, sif_a: float | None) -> Weigh:
    if weighting == "label":
        return label_weights
    if weighting == "sif":
        return lambda _, holding, __: sif_weights(holding, sif_a or DEFAULT_SIF_A, holding.sum())
    return lambda _, holding, __: np.ones(len(holding), np.float32)


def fit_ngram_sum(
    recipe: Recipe, materials: Materials, targets: Targets, splits: list[Split]
) -> Learned:
    settings = SupervisedSettings.parse(recipe.embedding_params)
    texts = materials.tokens(recipe.tokenizer, settings.sizes.need_tokens)
    weigh = ngram_weigher(recipe.weighting, recipe.sif_a)
    return learn_ngrams(
        texts, materials.groups, targets, settings, weigh, splits, recipe.random_state
    )


def fit_word_sum(
    recipe: Recipe, materials: Materials, targets: Targets | None, rows: np.ndarray | None = None
) -> tuple[WordSum, np.ndarray]:
    """The sum, and the training texts' vectors. Label weights count only the texts in `rows`."""
    vectors, chunks = materials.vectors(recipe)
    if recipe.weighting == "sif" or (recipe.weighting == "label" and recipe.is_supervised):
        counts, total = materials.word_counts(recipe)
        usual = _SIF_A_BESIDE_NGRAMS if recipe.is_supervised else DEFAULT_SIF_A
        weights = sif_weights(counts, recipe.sif_a or usual, total)
    elif recipe.weighting == "label" and targets is not None:
        rows = np.arange(len(targets)) if rows is None else rows
        bags = Bags.joined([chunk.known for chunk in chunks])
        by_label, holding = count_by_label(bags, len(vectors), targets, rows)
        weights = label_weights(by_label, np.minimum(holding, len(rows)), len(rows))
    else:
        weights = np.ones(len(vectors), np.float32)
    words = WordSum(vectors, weights)
    encoded = np.vstack([words.encode_bags(chunk) for chunk in chunks])
    if recipe.remove_component:
        words.component = common_component(encoded)
        encoded = np.vstack([words.encode_bags(chunk) for chunk in chunks])
    return words, encoded
