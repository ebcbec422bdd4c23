"""The fitted model: the one path from texts to labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np

from korean_cbow.errors import InputError, check_name
from korean_cbow.kernels import PlainBudget
from korean_cbow.model.confidence import Confidence, hedge
from korean_cbow.model.fused import Fused
from korean_cbow.model.labels import label_finder
from korean_cbow.model.ranking import check_top, nested_ranks, ranked_columns
from korean_cbow.model.references import Prototypes, Vote
from korean_cbow.parallel import Result, slices
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.sentences.joint_sum import JointSum
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.copies import fingerprints
from korean_cbow.text.stream import Columns

NO_EVIDENCE = "no known token"
UNSURE = "low probability"
_CELLS_AT_ONCE = 8_000_000  # 64 MB of float64 scores.
_TEXTS_AT_ONCE = 250_000  # Where no scores are kept, this bounds the tokens.
_CHARACTERS_A_TEXT, _REFERENCES_A_CHARACTER = 10, 200  # What a text costs besides its characters.
_NONE = np.array(None)

# In characters. Uncompiled, they take about as long as loading the compiled kernels does.
plain_budget = PlainBudget(1_000)

Texts = Sequence[str] | Tokenized


@dataclass
class Model:
    encoder: Encoder
    references: Prototypes | Vote
    confidence: Confidence
    labels: list[Any]
    priors: np.ndarray  # (labels,): each label's share of the training texts
    choices: dict[str, Any]  # For people: the choices that it ended up with.
    given: dict[str, Any]  # The recipe as the user gave it.
    text_count: int
    phrases: list[list[tuple[str, float]]]  # For each label, those that most mark it.
    takes_matrix: bool = False  # Labels came as zeros and ones, so predictions go back that way.
    # The labels that a vote was given after training, by the fingerprints of their texts.
    corrections: dict[str, Any] = field(default_factory=dict)
    kept_texts: list[str] = field(default_factory=list)  # Only if the user asked.
    kept_labels: list[Any] = field(default_factory=list)
    kept_search: Callable[[Tokenized], np.ndarray] | None = field(default=None, init=False)
    is_bundled: bool = field(default=False, init=False)  # As shipped, with nothing added.
    # Its score in training. `replace` does not copy this, so no changed model claims it.
    held_out: dict[str, Any] | None = field(default=None, init=False)

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k != "fused"} | {"kept_search": None}

    @property
    def recipe(self) -> dict[str, Any]:
        return self.choices | {"texts": self.text_count}

    @property
    def multi_label(self) -> bool:
        return self.confidence.thresholds is not None

    @property
    def is_calibrated(self) -> bool:
        return self.choices.get("calibrated", True)

    def label_number(self, label: Any) -> int:
        """A command line can only give the label's name, so that will do."""
        name, names = str(label_finder(self.labels)(str(label))), list(map(str, self.labels))
        check_name("label", name, names)
        return names.index(name)

    def contrast(self, vector: np.ndarray, label: int, rival: int | None) -> np.ndarray:
        """The direction, then the constant, that set the label against its rival."""
        return self.references.contrast(vector, label, rival)

    def probabilities(self, texts: Texts) -> tuple[np.ndarray, np.ndarray]:
        """A column for each label, and each text's evidence; with none, it gets the priors."""
        probabilities, evidence = np.empty((len(texts), len(self.labels))), np.empty(len(texts))
        for rows in self._batches(texts):
            probabilities[rows], evidence[rows] = self._probabilities(texts[rows])
        return probabilities, evidence

    def decide(self, texts: Texts) -> np.ndarray:
        """Each text's label number, or for a multi-label model whether it has each label."""
        if self.fused and self.confidence.thresholds is None and len(texts) < _TEXTS_AT_ONCE:
            return self._run(self.fused.decide, texts)
        batches = (self._probabilities(texts[rows]) for rows in self._batches(texts))
        return np.concatenate([self.confidence.decide(*batch) for batch in batches])

    def classify(
        self, texts: Texts, min_probability: float = 0.0, top: int | None = None
    ) -> Columns:
        """Columns `label`, `probability` and the `reason` for any label being None.

        A multi-label model gives lists under `labels` and `probabilities`, likeliest first.
        `top` adds the columns of that many likeliest labels, whatever the answer is.
        """
        check_min_probability(min_probability)
        check_top(top)
        columns: Columns = {}
        for rows in self._batches(texts):
            for name, values in self._classify(texts[rows], min_probability, top).items():
                columns.setdefault(name, []).extend(values)
        return columns

    def prepared(self) -> Self:
        """With its tables built, which would otherwise hold up the first texts."""
        _ = self.fused
        return self

    @cached_property
    def fused(self) -> Fused | None:
        if self.corrections or not isinstance(self.references, Prototypes):
            return None
        sums = JointSum.of(self.encoder.parts)
        return Fused(sums, self.references, self.confidence, self.priors) if sums else None

    @property
    def is_quick(self) -> bool:
        """Whether it takes microseconds a text, nearly all of them without the GIL."""
        return bool(self.fused) and self.encoder.tokenizer.keeps_characters

    def _batches(self, texts: Texts) -> list[slice]:
        """Few enough texts at a time that memory does not grow with texts times labels."""
        at_once = _CELLS_AT_ONCE // (self.encoder.dim + len(self.labels) + 30)
        return slices(len(texts), at_once) if len(texts) > at_once else [slice(None)]

    def _probabilities(self, texts: Texts) -> tuple[np.ndarray, np.ndarray]:
        return self._run(self.fused.probabilities if self.fused else self._step_by_step, texts)

    def _run(self, work: Callable[[Tokenized], Result], texts: Texts) -> Result:
        tokenized = texts if isinstance(texts, Tokenized) else self.encoder.tokenize(texts)
        if plain_budget.left <= 0:
            return work(tokenized)
        a_text = _CHARACTERS_A_TEXT + len(self.references.vectors) // _REFERENCES_A_CHARACTER
        characters = sum(map(len, tokenized.characters)) + a_text * len(tokenized)
        return plain_budget.run(characters, work, tokenized)

    def _step_by_step(self, tokenized: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        vectors, evidence = self.encoder.encode(tokenized)
        probabilities = self.confidence.probabilities(self.references.logits(vectors))
        evidence = evidence.astype(float)
        hedge(probabilities, evidence, self.priors.astype(float), self.multi_label)
        for keep_case in (True, False) if self.corrections else ():  # Format 1 kept the case.
            for row, key in enumerate(fingerprints(tokenized.characters, keep_case)):
                if key in self.corrections:
                    given = self.corrections[key] if self.multi_label else [self.corrections[key]]
                    probabilities[row], evidence[row] = [label in given for label in self.labels], 1
        return probabilities, evidence

    def _classify(self, texts: Texts, min_probability: float, top: int | None) -> Columns:
        probabilities, evidence = self._probabilities(texts)
        labels, known = np.array(self.labels, object), evidence > 0
        if (thresholds := self.confidence.thresholds) is None:
            best = self.confidence.choose(probabilities, evidence)
            chosen = probabilities[np.arange(len(best)), best]
            answered = known & (chosen >= min_probability)
            columns = {
                "label": np.where(answered, labels[best], _NONE).tolist(),
                "probability": np.where(known, chosen.round(6), _NONE).tolist(),
            }
        else:
            held = (probabilities >= np.maximum(thresholds, min_probability)) & known[:, None]
            ranked = np.argsort(-np.where(held, probabilities, -1), axis=1, kind="stable")
            picks = [row[:count] for row, count in zip(ranked, held.sum(axis=1), strict=True)]
            rounded = zip(probabilities.round(6), picks, strict=True)
            answered = held.any(axis=1)
            columns = {
                "labels": [labels[pick].tolist() for pick in picks],
                "probabilities": [row[pick].tolist() for row, pick in rounded],
            }
        reasons = np.array([NO_EVIDENCE, UNSURE, None])[known.astype(np.intp) + answered]
        columns["reason"] = reasons.tolist()
        return columns | ranked_columns(labels, probabilities, known, top) if top else columns


def as_fitted(model: Any) -> Model:
    """The model itself, or that of a fitted classifier."""
    fitted = getattr(model, "model_", model)
    if not isinstance(fitted, Model):
        raise InputError(
            "Expected a fitted CBoWClassifier, not {found:.60}. Fit it, or load a saved one with "
            "CBoWClassifier.load.",
            found=repr(model),
        )
    return fitted


def check_min_probability(value: float) -> None:
    if not (isinstance(value, Real) and 0 <= value <= 1):
        raise InputError("{option.min_probability} must be from 0 to 1, not {x!r}.", x=value)


def as_records(texts: Sequence[str], columns: Columns) -> list[dict[str, Any]]:
    """What `classify` gave, as one JSON object for each text."""
    columns = nested_ranks(columns)
    names = ["text", *columns]
    return [
        dict(zip(names, row, strict=True)) for row in zip(texts, *columns.values(), strict=True)
    ]
