"""Grouping unlabelled texts by their sentence vectors."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from korean_cbow.analysis.clustering.k_means import k_means
from korean_cbow.analysis.clustering.typical import names_and_words, typical_sentences
from korean_cbow.analysis.projection import project
from korean_cbow.embeddings.builders import DEFAULT_DIM, check_sizes
from korean_cbow.errors import InputError
from korean_cbow.messages import Option
from korean_cbow.model.model import Model
from korean_cbow.search.exact import unit_rows
from korean_cbow.sentences.centring import Centred
from korean_cbow.sentences.texts import as_texts
from korean_cbow.sentences.weights import SifA
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.training.recipe import PRETRAINED, Recipe, is_builder
from korean_cbow.training.trainer import fit_encoder

MOST_CLUSTERS = 500
_WORD_EMBEDDING = "ppmi"  # For a recipe with a choice that only word vectors have.
_DIM = 20  # Short vectors keep the broad themes, which is what clusters are.
_DESCRIBED_TEXTS, _MAPPED_TEXTS = 15_000, 1_000
_CLASSIFIER_CHOICES = ("references", "n_neighbors", "class_weight", "keep_sentences")


@dataclass(frozen=True)
class Cluster:
    number: int  # From 1, the largest first.
    size: int
    name: str
    words: list[str]
    sentences: list[str]


@dataclass
class Clustering:
    clusters: list[Cluster]
    silhouette: float | None
    numbers: list[int | None] = field(repr=False)  # Of each text; None if it has no known token.
    vectors: np.ndarray = field(repr=False)
    seed: int

    @property
    def unclustered(self) -> int:
        return self.numbers.count(None)

    @cached_property
    def map(self) -> pd.DataFrame:
        """A sample by t-SNE, indexed by the text's position: `x`, `y` (0 to 1) and `cluster`."""
        rows = np.flatnonzero([number is not None for number in self.numbers])
        rows = np.sort(np.random.default_rng(self.seed).permutation(rows)[:_MAPPED_TEXTS])
        points = pd.DataFrame(project(self.vectors[rows], "tsne", self.seed), rows, ["x", "y"])
        points = (points - points.min()) / (points.max() - points.min() + 1e-9)
        return points.assign(cluster=[self.numbers[row] for row in rows])

    def map_centre(self, number: int) -> np.ndarray:
        """One of its own points, since a cluster in two parts has an empty middle."""
        own = self.map[self.map.cluster == number][["x", "y"]].to_numpy()
        return own[np.linalg.norm(own[:, None] - own, axis=2).sum(axis=1).argmin()]

    def summary(self) -> dict[str, Any]:
        return {
            "texts": len(self.numbers),
            "unclustered": self.unclustered,
            "silhouette": self.silhouette,
            "clusters": list(map(asdict, self.clusters)),
        }


def cluster_texts(
    texts: Any,
    clusters: int | None = None,
    encoder: Recipe | Model | None = None,
    random_state: int | None = None,
) -> Clustering:
    """k-means over the vectors of a fitted model, or of a recipe fitted to these texts."""
    check_sizes(DEFAULT_DIM, random_state)
    if clusters is not None and not (
        isinstance(clusters, Integral) and 2 <= clusters <= MOST_CLUSTERS
    ):
        raise InputError(
            "{option.clusters} must be from 2 to {most}, not {x!r}.", most=MOST_CLUSTERS, x=clusters
        )
    texts, seed = as_texts(texts), random_state or 0
    if len(texts) < (clusters or 2):
        raise InputError("Too few texts for {k} clusters: {n}.", k=clusters or 2, n=len(texts))
    vectors, tokenizer = _encode(texts, encoder or Recipe(), seed)
    known = np.flatnonzero(vectors.any(axis=1))
    numbers = np.zeros(len(texts), int)
    numbers[known], silhouette = k_means(vectors[known], clusters, seed)

    groups = [np.flatnonzero(numbers == number) for number in range(1, numbers.max() + 1)]
    rng = np.random.default_rng(seed)
    drawn = (rng.permutation(rows)[: _DESCRIBED_TEXTS // len(groups)] for rows in groups)
    samples = [[texts[row] for row in rows] for rows in drawn]
    named, found = names_and_words(samples, tokenizer), []
    for number, (rows, (name, words)) in enumerate(zip(groups, named, strict=True), 1):
        sentences = typical_sentences([texts[row] for row in rows], vectors[rows])
        found.append(Cluster(number, len(rows), name, words, sentences))
    return Clustering(found, silhouette, [n or None for n in numbers.tolist()], vectors, seed)


def _encode(texts: list[str], source: Recipe | Model, seed: int) -> tuple[np.ndarray, Tokenizer]:
    """Unit vectors, and zeros for the texts with no known token."""
    if isinstance(source, Model):
        vectors = source.encoder.encode(source.encoder.tokenize(texts))[0]
        return unit_rows(vectors), source.encoder.tokenizer
    encoder, encode = fit_encoder(recipe := _for_clusters(source, seed), texts)
    vectors = encode()
    if recipe.embedding != PRETRAINED:
        return unit_rows(vectors), encoder.tokenizer
    return Centred(vectors).vectors * vectors.any(axis=1, keepdims=True), encoder.tokenizer


def _for_clusters(recipe: Recipe, seed: int) -> Recipe:
    bare = replace(recipe, random_state=None, embedding_params=recipe.embedding_params or None)
    usual = PRETRAINED if bare == Recipe() else _WORD_EMBEDDING
    recipe = replace(recipe, embedding=recipe.embedding or usual)
    if recipe.needs_labels:
        raise InputError("That recipe needs labels. Train a model with it, and use that model.")
    if idle := [name for name in _CLASSIFIER_CHOICES if getattr(recipe, name)]:
        raise InputError("{x} applies to a classifier, not to clusters.", x=Option(idle[0]))
    return replace(
        recipe,
        dim=_DIM if recipe.dim is None and is_builder(recipe.embedding) else recipe.dim,
        sif_a=SifA.alone
        if recipe.sif_a is None and recipe.weighting != "sum" and recipe.word_source
        else recipe.sif_a,
        random_state=seed if recipe.random_state is None else recipe.random_state,
    )
