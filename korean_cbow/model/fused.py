"""From texts to labels in a single kernel, for prototypes over n-gram sums of a few labels.

It chains the kernels that other models call one at a time. Between those, Python and NumPy would
take longer than the work itself for one text, and would hold the GIL for many.
"""

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.model.confidence import Confidence, choose, hedge, sigmoids, tempered
from korean_cbow.model.references import Prototypes
from korean_cbow.parallel import core_count, slices, thread_map
from korean_cbow.sentences.joint_sum import JointSum, joint_vectors
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.codes import replace_each
from korean_cbow.text.ngrams import utf_32
from korean_cbow.text.normalize import TEXT_END, normalize_joined
from korean_cbow.text.scopes import mark_scopes

_NO_TOKENS, _NO_SCORES = utf_32(""), np.empty((0, 0))
_TASKS_A_CORE, _LEAST_A_TASK, _MOST_A_TASK = 4, 200, 3_000  # The last two count texts.


class Fused:
    def __init__(
        self, sums: JointSum, prototypes: Prototypes, confidence: Confidence, priors: np.ndarray
    ) -> None:
        slopes, intercepts = prototypes.affine
        planes = np.concatenate([slopes, intercepts[..., None]], axis=2)
        boosts = np.ones(len(priors)) if confidence.boosts is None else confidence.boosts
        by_label, multi_label = np.array([priors, boosts], float), confidence.thresholds is not None
        self._labels, self._needs_tokens = len(priors), sums.sizes.need_tokens
        self._model = (*sums.arrays, planes, by_label, *confidence.held_back, multi_label)

    def probabilities(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        """As `Model.probabilities`."""
        scores = np.empty((len(texts), self._labels + 1))
        self.decide(texts, scores)
        return scores[:, :-1], scores[:, -1]

    def decide(self, texts: Tokenized, scores: np.ndarray = _NO_SCORES) -> np.ndarray:
        """Each text's label number. Any `scores` get its probabilities, then its evidence."""
        chosen = np.empty(count := len(texts.characters), np.intp)
        if count <= _LEAST_A_TASK:
            self._fill(texts, chosen, scores)
        else:  # Few tasks, since each waits for the GIL; but enough that the cores end together.
            size = min(max(count // (_TASKS_A_CORE * core_count()), _LEAST_A_TASK), _MOST_A_TASK)
            tasks = slices(count, size)
            thread_map(lambda rows: self._fill(texts[rows], chosen[rows], scores[rows]), tasks)
        return chosen

    def _fill(self, texts: Tokenized, chosen: np.ndarray, scores: np.ndarray) -> None:
        characters, tokens = texts.characters, _NO_TOKENS
        if texts.tabbed and self._needs_tokens:
            tokens = utf_32(TEXT_END.join([*texts.tabbed, ""]))
        raw = utf_32(TEXT_END.join([*characters, ""]))
        if not _label(raw, False, tokens, chosen, scores, *self._model):
            _label(utf_32(normalize_joined(characters)), True, tokens, chosen, scores, *self._model)


@kernel
def _label(
    characters: bytes,
    is_normalized: bool,
    tokens: bytes,
    chosen: np.ndarray,
    scores: np.ndarray,
    sizes: np.ndarray,
    slots: np.ndarray,
    terms: np.ndarray,
    layout: np.ndarray,
    planes: np.ndarray,
    by_label: np.ndarray,
    gain: float,
    power: float,
    multi_label: bool,
) -> bool:
    """False, if the texts need the whole normaliser first. Returning arrays would cost more."""
    texts, labels, dim = len(chosen), len(planes), planes.shape[2] - 1
    codes = np.frombuffer(characters, np.uint32)[1:].copy()
    if not is_normalized:
        codes = replace_each(codes, texts)
    if not len(codes):
        return False
    if sizes[-1]:
        codes = mark_scopes(codes)
    token_codes = np.frombuffer(tokens, np.uint32)[1:].copy()
    vectors, evidence = joint_vectors(texts, codes, token_codes, sizes, slots, terms, layout)

    logits = np.full((texts, labels), -np.inf)
    for text in range(texts):
        for label in range(labels):
            for other in range(planes.shape[1]):
                score = planes[label, other, dim]
                for axis in range(dim):
                    score += planes[label, other, axis] * vectors[text, axis]
                logits[text, label] = max(logits[text, label], score)
    probabilities = sigmoids(logits) if multi_label else tempered(logits, gain, power, True)
    hedge(probabilities, evidence, by_label[0], multi_label)
    choose(probabilities, evidence, by_label[1], chosen)
    for text in range(len(scores)):
        for label in range(labels):
            scores[text, label] = probabilities[text, label]
        scores[text, labels] = evidence[text]
    return True
