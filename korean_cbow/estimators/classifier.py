"""The scikit-learn classifier."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from korean_cbow.model.explain import TOP_PHRASES, Explanation, explain, marking_phrases
from korean_cbow.model.file import load_model, save_model
from korean_cbow.model.info import model_info
from korean_cbow.model.model import Model
from korean_cbow.model.restricted import Only, label_numbers, restricted
from korean_cbow.sentences.parts import WordSum
from korean_cbow.sentences.texts import as_texts
from korean_cbow.tables.keywords import Keywords, read_keywords
from korean_cbow.text.taggers.function import SplitFunction
from korean_cbow.training.keywords import fit_from_keywords
from korean_cbow.training.recipe import EMBEDDINGS, Recipe, VectorSource
from korean_cbow.training.targets import pairs_as_sets, weighted_examples
from korean_cbow.training.trainer import Trainer
from korean_cbow.training.update import updated


class CBoWClassifier(ClassifierMixin, BaseEstimator):
    """Labels a text by the labelled vectors nearest to the weighted sum of its token vectors.

    A choice left at None takes what suits the other choices and the data.

    Parameters
    ----------
    preset : "fast" keeps to syllables; "standard" adds jamo; "accurate" adds morphemes too.
    tokenizer : A name, a `get_tokenizer` result, or a function from a text to its tokens.
    embedding : "supervised" (the default), "pretrained", a builder, a file, or `WordVectors`.
    embedding_params : The embedding's own parameters.
    pretrained : Join the pretrained table to the supervised embedding; by default, yes, unless
        there are so many labelled texts that it would only cost time.
    weighting : "label", "sif" or "sum".
    sif_a : The `a` of SIF's a / (a + p).
    remove_component : Take the common component out of sums of word vectors.
    references : "prototypes", or "sentences" for a vote of the nearest training sentences.
    n_neighbors : How many sentences vote.
    dim : The size of word vectors.
    corpus : Unlabelled text for word vectors: files, or a list of texts.
    vectors : Word vectors to add to the supervised ones: a builder's name, a file or a table.
    trust_pickle : Allow a gensim pickle as a vector file. Loading one can run any code.
    class_weight : "balanced" to find more of the rarer labels, or a weight for each label.
    keep_sentences : Keep the training texts in the model, for `explain` to show.
    random_state : The seed. Setting one also makes Word2Vec and FastText repeatable, and slower.
    """

    model_: Model
    classes_: np.ndarray

    def __init__(
        self,
        *,
        preset: str | None = None,
        tokenizer: Any = None,
        embedding: VectorSource | None = None,
        embedding_params: Mapping[str, Any] | None = None,
        pretrained: bool | None = None,
        weighting: str | None = None,
        sif_a: float | None = None,
        remove_component: bool = False,
        references: str | None = None,
        n_neighbors: int | None = None,
        dim: int | None = None,
        corpus: Any = None,
        vectors: VectorSource | None = None,
        trust_pickle: bool = False,
        class_weight: str | Mapping[Any, float] | None = None,
        keep_sentences: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.preset = preset
        self.tokenizer = tokenizer
        self.embedding = embedding
        self.embedding_params = embedding_params
        self.pretrained = pretrained
        self.weighting = weighting
        self.sif_a = sif_a
        self.remove_component = remove_component
        self.references = references
        self.n_neighbors = n_neighbors
        self.dim = dim
        self.corpus = corpus
        self.vectors = vectors
        self.trust_pickle = trust_pickle
        self.class_weight = class_weight
        self.keep_sentences = keep_sentences
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`y` has a label for each text, a list of labels for each, or a 0/1 column a label.

        Texts whose label is None or NaN are learned from as a corpus, where that helps.
        """
        return self._start(X, y, sample_weight, ())

    @classmethod
    def from_keywords(cls, keywords: Keywords, texts: Any = (), **params: Any) -> Self:
        """A model from no labels: a dict from each label to its keywords, a list of labels or a
        file of them, and unlabelled `texts`. Its probabilities are not calibrated."""
        classifier = cls(**params)
        recipe = Recipe(**classifier.get_params(deep=False))
        return classifier._adopt(
            fit_from_keywords(read_keywords(keywords), as_texts(texts), recipe)
        )

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn more examples, also of new labels. `classes` names labels that are yet to come."""
        known = () if classes is None else list(classes)
        if not hasattr(self, "model_"):
            return self._start(X, y, sample_weight, known)
        return self._adopt(updated(self.model_, X, self._as_meant(y), sample_weight, known), y)

    def predict(self, X: Any, only: Only = None) -> np.ndarray:
        """Always one of `classes_`: by the priors, if a text gives no evidence. See `classify`.

        Here and in the other methods, `only` names the labels that may be given.
        """
        model, classes = self._model, self.classes_
        if only is not None:
            model, classes = restricted(model, only), classes[sorted(label_numbers(model, only))]
        decided = model.decide(as_texts(X))
        if decided.ndim == 1:
            return classes[decided]
        if self.model_.takes_matrix:
            return decided.astype(int)
        return np.fromiter((classes[row].tolist() for row in decided), object, len(decided))

    def predict_proba(self, X: Any, only: Only = None) -> np.ndarray:
        """A column for each of `classes_`, or of `only`; the priors for a text with no evidence."""
        model = restricted(self._model, only)
        probabilities = model.probabilities(as_texts(X))[0]
        return probabilities if only is None else probabilities[:, label_numbers(model, only)]

    def classify(
        self, X: Any, min_probability: float = 0.0, only: Only = None, top: int | None = None
    ) -> pd.DataFrame:
        """A table of `text`, `label`, `probability` and the `reason` for any missing label.

        `top` adds that many likeliest labels, as `top_1_label`, `top_1_probability` and so on.
        """
        texts, model = as_texts(X), restricted(self._model, only)
        columns = {"text": texts, **model.classify(texts, min_probability, top)}
        table = pd.DataFrame(
            columns, X.index if isinstance(X, pd.Series | pd.DataFrame) else None, dtype=object
        )
        return table.astype({name: float for name in columns if name.endswith("probability")})

    def score(self, X: Any, y: Any, sample_weight: Any = None, only: Only = None) -> float:
        """Accuracy; with several labels a text, the share of texts that get exactly theirs."""
        model = restricted(self._model, only)
        texts, truth, _ = weighted_examples(X, self._as_meant(y), sample_weight, model.labels)
        return truth.accuracy(model.decide(texts), model.labels)

    def explain(self, text: str, label: Any = None, only: Only = None) -> Explanation:
        """Which parts of the text pushed toward `label` (by default the one it gets), or away."""
        return explain(restricted(self._model, only), text, label)

    def phrases(self, top: int = TOP_PHRASES) -> dict[Any, list[tuple[str, float]]]:
        """For each label, the phrases that most mark it."""
        return marking_phrases(self._model, top)

    def info(self) -> dict[str, Any]:
        """Its `labels`, `recipe`, `rows`, `held_out` score and `fingerprint`, among others."""
        return model_info(self._model)

    def save(self, path: str | os.PathLike[str], quantize: bool = False) -> None:
        """Write one file, atomically. `quantize` stores vectors in one byte a number."""
        save_model(self._model, path, quantize)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str] | None = None,
        tokenizer: SplitFunction | None = None,
        only: Only = None,
    ) -> Self:
        """Read a model; with no path, the bundled sentiment model.

        A model made with a tokenizer function needs that function again. With `only`, the model
        has just those labels.
        """
        model = restricted(load_model(path, tokenizer), only)
        params, encoder = asdict(Recipe.from_described(model.given)), model.encoder
        if encoder.tokenizer.function or encoder.tokenizer.config()["options"]:
            params["tokenizer"] = encoder.tokenizer
        for name in ("embedding", "vectors"):  # The file is gone, but the model has its vectors.
            if params[name] not in (None, *EMBEDDINGS):
                tables = (part.vectors for part in encoder.parts if isinstance(part, WordSum))
                params[name] = next(tables, params[name])
        return cls(**params)._adopt(model.prepared())

    @property
    def recipe_(self) -> dict[str, Any]:
        """The choices that the fitted model ended up with."""
        return self._model.recipe

    @property
    def _model(self) -> Model:
        if "model_" not in self.__dict__:  # The full check costs as much as labelling a text.
            check_is_fitted(self)
        return self.model_

    def _start(self, X: Any, y: Any, sample_weight: Any, known: Any) -> Self:
        trainer = Trainer(X, y, sample_weight, known)
        model = trainer.fit(Recipe(**self.get_params(deep=False)))
        model.takes_matrix = trainer.targets.from_matrix
        return self._adopt(model.prepared(), y)

    def _as_meant(self, y: Any) -> Any:
        takes_lists = self.model_.multi_label and not self.model_.takes_matrix
        return pairs_as_sets(y) if takes_lists else y

    def _adopt(self, model: Model, y: Any = None) -> Self:
        self.model_ = model
        self.classes_ = np.array(model.labels, object if isinstance(model.labels[0], str) else None)
        dtype = getattr(y, "dtype", None)
        if isinstance(dtype, np.dtype) and {dtype.kind, self.classes_.dtype.kind} <= set("iuf"):
            narrowed = self.classes_.astype(dtype)
            self.classes_ = narrowed if (narrowed == self.classes_).all() else self.classes_
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = take_texts(super().__sklearn_tags__())
        tags.classifier_tags.multi_label = True
        return tags


def take_texts(tags: Tags) -> Tags:
    tags.input_tags.string = tags.input_tags.one_d_array = True
    tags.input_tags.two_d_array = False
    return tags
