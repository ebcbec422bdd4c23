"""Splitting a text's score among its words."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from korean_cbow.model.model import Model
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.sentences.texts import Tokenized, as_texts
from korean_cbow.text.alignment import token_starts
from korean_cbow.text.normalize import normalize

TOP_PHRASES = 10
_NEIGHBOURS = 5
_LONG_WORD = 8  # A longer run without spaces is split where its evidence changes sides.


@dataclass(frozen=True)
class Part:
    text: str
    start: int
    end: int
    contribution: float  # Above zero it pushed toward the label, below zero toward the rival.


@dataclass(frozen=True)
class Neighbour:
    text: str
    label: Any
    cosine: float


@dataclass(frozen=True)
class Explanation:
    """`baseline` and the parts' contributions add up to `score`."""

    text: str  # Normalised; the parts' positions count its characters.
    label: Any  # None when the text gave no evidence.
    probability: float | None
    rival: Any  # The likeliest other label; None in a multi-label model.
    score: float
    baseline: float
    parts: list[Part]
    neighbours: list[Neighbour]


def explain(model: Model, text: str, label: Any = None) -> Explanation:
    """The evidence for `label`, by default the one given, against its closest rival."""
    text = normalize(as_texts([text])[0])
    tokenized = model.encoder.tokenize([text])
    (probabilities,), evidence = model.probabilities(tokenized)
    if not evidence[0]:
        return Explanation(text, None, None, None, 0.0, 0.0, _parts(text, np.zeros(len(text))), [])

    ranked = np.argsort(-probabilities, kind="stable").tolist()
    given = int(model.confidence.choose(probabilities[None], evidence)[0])
    chosen = given if label is None else model.label_number(label)
    rival = None if model.multi_label else next(other for other in ranked if other != chosen)
    vector = model.encoder.encode(tokenized)[0][0]
    plane = model.contrast(vector, chosen, rival)
    return Explanation(
        text=text,
        label=model.labels[chosen],
        probability=round(float(probabilities[chosen]), 6),
        rival=None if rival is None else model.labels[rival],
        score=float(vector @ plane[:-1] + plane[-1]),
        baseline=float(plane[-1]),
        parts=_parts(text, _by_character(model.encoder, text, tokenized, plane[:-1])),
        neighbours=_nearest_kept(model, tokenized),
    )


def marking_phrases(
    model: Model, top: int, label: Any = None
) -> dict[Any, list[tuple[str, float]]]:
    """For each label, or the one given, the phrases that most mark it, with z-scores."""
    numbers = range(len(model.labels)) if label is None else [model.label_number(label)]
    return {model.labels[number]: model.phrases[number][: max(top, 0)] for number in numbers}


def _nearest_kept(model: Model, text: Tokenized) -> list[Neighbour]:
    """The kept training sentences that are most like the text, as the first part sees it."""
    if not model.kept_texts:
        return []
    if model.kept_search is None:
        kept = model.encoder.tokenize(model.kept_texts)
        model.kept_search = model.encoder.parts[0].similarity_to(kept)
    cosines = model.kept_search(text)
    return [
        Neighbour(model.kept_texts[row], model.kept_labels[row], round(float(cosines[row]), 6))
        for row in np.argsort(-cosines, kind="stable")[:_NEIGHBOURS].tolist()
        if cosines[row] > 0
    ]


def _by_character(
    encoder: Encoder, text: str, tokenized: Tokenized, direction: np.ndarray
) -> np.ndarray:
    """Each character's share of the text's vector along `direction`."""
    tabbed = tokenized.tabbed[0] if tokenized.tabbed else ""
    on_text, on_tokens = np.zeros(len(text)), np.zeros(len(tabbed))
    for part in encoder.parts:
        spans, among_tokens, shares = part.attribute(tokenized, direction[: part.dim])
        among_tokens |= tokenized.characters[0] != text
        direction = direction[part.dim :]
        # Half goes to each end: of a pair of tokens, what lies between had no part in it.
        for totals, chosen in ((on_text, ~among_tokens), (on_tokens, among_tokens)):
            np.add.at(totals, spans[chosen].ravel(), np.repeat(shares[chosen] / 2, 2))

    tokens = list(re.finditer("[^\t]+", tabbed))
    for token, start in zip(tokens, token_starts(text, [it[0] for it in tokens]), strict=True):
        on_text[start] += on_tokens[token.start() : token.end()].sum()
    for space in re.finditer(" ", text):  # The word before takes a space's share.
        on_text[space.start() - 1] += on_text[space.start()]
    return on_text


def _parts(text: str, shares: np.ndarray) -> list[Part]:
    parts = []
    for word in re.finditer("[^ ]+", text):
        is_long = len(word[0]) > _LONG_WORD
        for _, run in groupby(range(*word.span()), lambda at: is_long and shares[at] < 0):  # noqa: B023
            places = list(run)
            start, end = places[0], places[-1] + 1
            parts.append(Part(text[start:end], start, end, float(shares[start:end].sum())))
    return parts
