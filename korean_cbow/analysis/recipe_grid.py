"""Every combination of some tokenizers, embeddings and weightings, as recipes."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from korean_cbow.embeddings.builders import BUILDERS, installed_builders
from korean_cbow.errors import InputError, check_name
from korean_cbow.messages import Option
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.text.tokenizers import TOKENIZERS, get_tokenizer
from korean_cbow.training.parts.ngram_settings import SupervisedSettings
from korean_cbow.training.recipe import PRETRAINED, SUPERVISED, Recipe, is_builder

_USUAL_WEIGHTINGS = ("sum", "sif")
_FOR_SOME = ("preset", "vectors", "dim", "sif_a", "remove_component")


def recipe_grid(
    shared: Recipe | None = None,
    *,
    tokenizer: Sequence[Any] = (),
    embedding: Sequence[Any] = (),
    weighting: Sequence[str] = (),
    make_tokenizer: Callable[[Any], Tokenizer] = get_tokenizer,
) -> list[Recipe]:
    """Checked recipes, ordered so that those with the same tokens and vectors are neighbours.

    Left out, `tokenizer` is each embedding's default, `embedding` is all that are installed, and
    `weighting` is sum and sif, or label for the supervised embedding. Each setting of `shared` goes
    to the recipes that it applies to; one that applies to none is refused.
    """
    shared = shared or Recipe()
    shared = replace(shared, corpus=shared.corpus_sources)
    usual_embeddings = [SUPERVISED, PRETRAINED, *installed_builders()]
    embeddings = _choices(embedding, shared.embedding) or usual_embeddings
    recipes = []
    for source in embeddings:
        recipe = replace(shared, embedding=source, tokenizer=None)
        usual = ("label",) if recipe.is_supervised else _USUAL_WEIGHTINGS
        weightings = _choices(weighting, shared.weighting) or usual
        if recipe.fixed_part and not recipe.is_supervised:  # It has weights of its own.
            weightings = [None]
        recipes += [_narrowed(replace(recipe, weighting=name)) for name in weightings]
    for recipe in recipes:
        recipe.check()
    _refuse_unused(shared, recipes)
    tokenizers = [_made(each, make_tokenizer) for each in _choices(tokenizer, shared.tokenizer)]
    return [replace(each, tokenizer=made) for made, each in product(tokenizers or [None], recipes)]


def _choices(listed: Sequence[Any], single: Any) -> list[Any]:
    if isinstance(listed, str):
        raise InputError("Expected a list, not one string: write [{text!r}].", text=listed)
    return list(dict.fromkeys(listed)) or ([] if single is None else [single])


def _made(tokenizer: Any, make: Callable[[Any], Tokenizer]) -> Any:
    if isinstance(tokenizer, str):
        check_name("tokenizer", tokenizer, TOKENIZERS)
        try:
            TOKENIZERS[tokenizer].check_installed()
        except InputError:
            return tokenizer  # Its rows will fail, and show the install command.
    return make(tokenizer)


def _narrowed(recipe: Recipe) -> Recipe:
    """The recipe without the settings that do not apply to it."""
    if not recipe.is_supervised:
        recipe = replace(recipe, preset=None, vectors=None, pretrained=None)
    words, valid = recipe.word_source, _parameter_names(recipe)
    return replace(
        recipe,
        embedding_params={k: v for k, v in (recipe.embedding_params or {}).items() if k in valid},
        corpus=None if words is None else recipe.corpus,
        dim=recipe.dim if is_builder(words) else None,
        sif_a=recipe.sif_a if recipe.weighting == "sif" else None,
        remove_component=recipe.remove_component and words is not None,
    )


def _parameter_names(recipe: Recipe) -> Collection[str]:
    if recipe.is_supervised:
        return SupervisedSettings.model_fields
    return BUILDERS[str(recipe.embedding)].model_fields if is_builder(recipe.embedding) else ()


def _refuse_unused(shared: Recipe, recipes: list[Recipe]) -> None:
    valid = sorted({name for recipe in recipes for name in _parameter_names(recipe)})
    for key in shared.embedding_params or {}:
        check_name("embedding parameter", key, valid)
    for name in _FOR_SOME:
        if all(getattr(recipe, name) != getattr(shared, name) for recipe in recipes):
            raise InputError("{x} applies to none of these recipes. Leave it out.", x=Option(name))
