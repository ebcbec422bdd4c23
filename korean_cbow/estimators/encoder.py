"""The scikit-learn transformer from texts to sentence vectors."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from korean_cbow.embeddings.builders import DEFAULT_BUILDER
from korean_cbow.errors import InputError, check_name
from korean_cbow.estimators.classifier import take_texts
from korean_cbow.sentences.parts import WordSum
from korean_cbow.sentences.texts import as_texts
from korean_cbow.sentences.weights import WEIGHTINGS
from korean_cbow.training.recipe import Recipe, VectorSource
from korean_cbow.training.trainer import fit_encoder


class SentenceEncoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Turns each text into the weighted sum of its token vectors.

    The parameters are those of `CBoWClassifier`. A sum of word vectors has length one, unless
    `weighting="mean"`. The "supervised" embedding and "label" weighting need labels in `fit`.
    A text with no known token gets a zero vector.
    """

    def __init__(
        self,
        *,
        tokenizer: Any = None,
        embedding: VectorSource = DEFAULT_BUILDER,
        embedding_params: Mapping[str, Any] | None = None,
        weighting: str | None = None,
        sif_a: float | None = None,
        remove_component: bool = False,
        dim: int | None = None,
        corpus: Any = None,
        trust_pickle: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.tokenizer = tokenizer
        self.embedding = embedding
        self.embedding_params = embedding_params
        self.weighting = weighting
        self.sif_a = sif_a
        self.remove_component = remove_component
        self.dim = dim
        self.corpus = corpus
        self.trust_pickle = trust_pickle
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        check_name("weighting", self.weighting or "mean", [*WEIGHTINGS, "mean"])
        is_mean = self.weighting == "mean"
        params = self.get_params(deep=False) | ({"weighting": "sum"} if is_mean else {})
        recipe = Recipe(**params, pretrained=False)
        if is_mean and (recipe.is_supervised or recipe.fixed_part):
            raise InputError("mean weighting applies to word vectors only.")
        self.encoder_ = fit_encoder(recipe, as_texts(X), y)[0]
        if isinstance(part := self.encoder_.parts[0], WordSum):
            part.mean = is_mean
        self._n_features_out = self.encoder_.dim
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.encoder_.encode(self.encoder_.tokenize(as_texts(X)))[0]

    def __sklearn_tags__(self) -> Tags:
        return take_texts(super().__sklearn_tags__())
