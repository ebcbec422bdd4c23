"""Resolving a recipe, once, into a plan that leaves no choice open."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from korean_cbow.embeddings.builders import DEFAULT_DIM
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.sentences.parts import fixed_parts
from korean_cbow.sentences.weights import SifA
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.text.tokenizers import DEFAULT_TOKENIZER, get_tokenizer
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.parts.base import Fitter, FixedFitter
from korean_cbow.training.parts.ngrams import NgramFitter
from korean_cbow.training.parts.pretrained import PretrainedFitter
from korean_cbow.training.parts.words import WordFitter
from korean_cbow.training.recipe import PRETRAINED, SUPERVISED, Recipe, is_builder

_SMALL_DATA_CHARACTERS = 2_000_000  # Up to here, jamo cost a few seconds at most.
# With 62,000 texts a label, the table gained nothing on a split of NSMC and doubled the time.
_PLENTY_A_LABEL = 20_000
_NEIGHBOR_COUNTS = (1, 3, 5, 9, 15, 25, 41, 65, 101)  # Odd, and each about 1.6 times the last.


@dataclass(frozen=True)
class Plan:
    preset: str | None
    tokenizer: Tokenizer
    fitters: list[Fitter]  # The parts whose axes stand for labels come first.
    neighbor_counts: tuple[int, ...]  # Those to try for a vote; none for prototypes.
    shown: dict[str, Any] = field(compare=False)  # JSON values for people, never read back.


def resolve(recipe: Recipe, cache: FitCache, labels: int, unlabelled: Sequence[str] = ()) -> Plan:
    """The plan that suits the recipe's choices, these texts and this many labels.

    `unlabelled` texts join the corpus, and bring word vectors to a recipe that has none.
    """
    recipe.check()
    params = None if recipe.is_supervised else recipe.embedding_params or {}
    if unlabelled and recipe.source is None:
        # Nobody asked for a model that lists words, so it lists none that is rare enough to tell.
        recipe, params = replace(recipe, vectors="ppmi"), {"min_count": 3}
    preset, source = recipe.preset, _word_source(recipe, cache)
    if recipe.is_supervised and preset is None:
        preset = "standard" if cache.characters <= _SMALL_DATA_CHARACTERS else "fast"
    joins_table = recipe.is_supervised and recipe.pretrained is not False
    if recipe.pretrained is None and preset == "fast":
        joins_table &= len(cache.texts) < _PLENTY_A_LABEL * labels
    if isinstance(source, WordVectors):
        tokenizer = source.choose_tokenizer(recipe.tokenizer)
    else:
        usual = DEFAULT_TOKENIZER if preset == "accurate" or source is not None else "whitespace"
        tokenizer = get_tokenizer(usual if recipe.tokenizer is None else recipe.tokenizer)
    weighting, seed = recipe.chosen_weighting, recipe.random_state
    shown = recipe.described(
        preset=preset,
        tokenizer=tokenizer,
        embedding=recipe.embedding or SUPERVISED,
        embedding_params=recipe.embedding_params or {},
        pretrained=joins_table or recipe.fixed_part == PRETRAINED,
        unlabelled=len(unlabelled),
        weighting="idf" if recipe.embedding == PRETRAINED else weighting,
        references="sentences" if recipe.votes else "prototypes",
        vectors=recipe.source if recipe.is_supervised else None,
    )

    fitters: list[Fitter] = []
    if recipe.is_supervised:
        settings = recipe.ngram_settings.suited(len(cache.texts), labels, preset, tokenizer)
        shown["embedding_params"] = settings.model_dump()
        a = recipe.sif_a or SifA.published
        fitters.append(NgramFitter(tokenizer, settings, weighting, a, seed))
        if joins_table and recipe.fixed_part != PRETRAINED:
            fitters.append(PretrainedFitter(tokenizer, seed))
    if source is not None:
        beside_ngrams = recipe.is_supervised
        weighting = "sif" if beside_ngrams and weighting == "label" else weighting
        words = WordFitter(
            tokenizer=tokenizer,
            source=source,
            params=params,
            dim=recipe.dim or DEFAULT_DIM,
            corpus=(*recipe.corpus_sources, unlabelled) if unlabelled else recipe.corpus_sources,
            weighting=weighting,
            sif_a=_sif_a_values(recipe, beside_ngrams) if weighting == "sif" else (None,),
            remove_component=recipe.remove_component,
            seed=seed,
        )
        fitters.append(words)
    if recipe.fixed_part:
        fitters.append(FixedFitter(fixed_parts()[recipe.fixed_part], tokenizer))
    counts = (recipe.n_neighbors,) if recipe.n_neighbors else _NEIGHBOR_COUNTS
    return Plan(preset, tokenizer, fitters, counts if recipe.votes else (), shown)


def _word_source(recipe: Recipe, cache: FitCache) -> str | WordVectors | None:
    source = recipe.word_source
    if source is None or isinstance(source, WordVectors):
        return source
    if is_builder(source):
        return str(source)
    return cache.once("file", source, lambda: WordVectors.load(source, recipe.trust_pickle))


def _sif_a_values(recipe: Recipe, beside_ngrams: bool) -> tuple[float, ...]:
    if recipe.sif_a or beside_ngrams:
        return (recipe.sif_a or SifA.beside_ngrams,)
    return (SifA.published, SifA.alone, SifA.mild) if recipe.votes else (SifA.alone,)
