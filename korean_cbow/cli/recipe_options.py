"""The options that make a recipe. Their defaults are the recipe's own."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from korean_cbow.cli.input_options import TokenizerOptions
from korean_cbow.errors import InputError
from korean_cbow.messages import Message, Option
from korean_cbow.text.tokenizers import DEFAULT_TOKENIZER
from korean_cbow.training.recipe import SUPERVISED, Recipe


@Parameter(name="*", group="Recipe")
@dataclass(frozen=True, kw_only=True)
class RecipeOptions:
    preset: str | None = None
    """fast, standard or accurate. By default, standard for small data and fast for large."""
    tokenizer: str | None = None
    """mecab, okt, komoran, hannanum, kkma, kiwi, khaiii, syllable or whitespace."""
    embedding: str | None = None
    """supervised (the default), pretrained, word2vec, fasttext, lsa, lsa-tfidf, lsa-context, ppmi,
    sppmi, glove, swivel, nplm, or a vector file."""
    embedding_params: Annotated[list[str] | None, Parameter(name="--embedding-param")] = None
    """KEY=VALUE for the embedding. Repeat it for several."""
    pretrained: Annotated[bool | None, Parameter(negative="--no-pretrained")] = None
    """Join the pretrained table to the supervised embedding. By default, for all but large data."""
    weighting: str | None = None
    """label, sif or sum."""
    sif_a: float | None = None
    """The a of SIF's a / (a + p). For a vote, it is by default chosen on the training data."""
    remove_component: bool = False
    """Take the common component out of sums of word vectors."""
    references: str | None = None
    """prototypes, or sentences for a vote of the nearest training sentences."""
    n_neighbors: Annotated[int | None, Parameter(name="--neighbors")] = None
    """How many sentences vote. By default it is chosen on the training data."""
    dim: int | None = None
    """The size of word vectors."""
    corpus: list[Path] | None = None
    """A file of unlabelled text to learn word vectors from. Repeat it for several."""
    vectors: str | None = None
    """Word vectors to add to the supervised ones: a vector file, or the builder for --corpus."""
    trust_pickle: bool = False
    """Allow a gensim pickle as a vector file. Loading one can run any code."""
    class_weight: str | None = None
    """balanced, or weights such as 긴급=5,보통=1."""
    keep_sentences: bool = False
    """Keep the training texts in the model, for explain to show. Anyone with it can read them."""
    random_state: Annotated[int | None, Parameter(name="--seed")] = None
    """Setting a seed also makes word2vec and fasttext repeatable, and slower."""
    tokenizer_options: TokenizerOptions = field(default_factory=TokenizerOptions)

    @property
    def files(self) -> list[Any]:
        """What the recipe may read, which no output may replace."""
        options = self.tokenizer_options
        named = [self.embedding, self.vectors, options.user_words, options.stop_words]
        return [*(self.corpus or []), *named]

    def build(self) -> Recipe:
        """The recipe, checked before any long work starts."""
        values = {each.name: getattr(self, each.name) for each in fields(Recipe)}
        if self.tokenizer_options.any_set:
            values["tokenizer"] = self.tokenizer_options.build(self.tokenizer or DEFAULT_TOKENIZER)
        values["embedding_params"] = key_values("embedding_params", self.embedding_params)
        if self.class_weight and "=" in self.class_weight:
            values["class_weight"] = key_values("class_weight", self.class_weight.split(","))
        recipe = Recipe(**values)
        recipe.check()
        return recipe


def key_values(option: str, pairs: list[str] | None) -> dict[str, str]:
    split = [pair.partition("=") for pair in pairs or []]
    for key, equals, _ in split:
        if not equals:
            raise InputError("{name} takes KEY=VALUE, not {x!r}.", name=Option(option), x=key)
    return {key.strip(): value.strip() for key, _, value in split}


def describe_recipe(recipe: dict[str, Any]) -> Message:
    """A fitted model's recipe in one line."""
    vectors = Message("{embedding} embedding", **recipe)
    joined = ["pretrained" * recipe["pretrained"], recipe["vectors"]]
    if recipe["embedding"] == SUPERVISED and (
        names := " + ".join(dict.fromkeys(filter(None, joined)))
    ):
        vectors = Message(
            "{embedding} embedding with {vectors} vectors", **recipe | {"vectors": names}
        )
    if recipe.get("unlabelled"):
        vectors = Message(
            "{start}, from {unlabelled:,} unlabelled texts too", start=vectors, **recipe
        )
    if "coverage" in recipe:
        vectors = Message("{start} ({coverage:.1%} of tokens covered)", start=vectors, **recipe)
    a = f" (a={recipe['sif_a']:g})" if recipe["weighting"] == "sif" and recipe["sif_a"] else ""
    vote = f"k={recipe['n_neighbors']}" if recipe["n_neighbors"] else Message("prototypes")
    facts = recipe | {"vectors": vectors, "a": a, "vote": vote}
    return Message("{tokenizer} tokens, {vectors}, {weighting} weighting{a}, {vote}", **facts)
