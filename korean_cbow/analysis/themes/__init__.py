"""What the texts of each label are about.

Phrases that mark a label are the seeds. Those whose clauses are alike in the pretrained vectors
join into one theme, which the commonest names. Each clause then takes the nearest theme, or none.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from korean_cbow.analysis.themes.clauses import Clauses
from korean_cbow.parallel import slices
from korean_cbow.search.exact import unit_rows
from korean_cbow.sentences.centring import Centred
from korean_cbow.sentences.parts.pretrained_sum import table_vectors
from korean_cbow.text.phrases import Phrase, Wording, marking_scores, named_phrases, usual_wording

OTHER = "other"
_READ_A_LABEL = 15_000  # Clauses to tag. A theme of one in a thousand still has 15 among them.
_MOST_SEEDS, _MOST_THEMES, _LEAST_CLAUSES = 400, 60, 3
# The rest were chosen by reading the themes of books, games and shopping reviews.
# How many times as common a phrase must be under its label; more, if it may be no opinion at all.
_LIFT, _PLAIN_LIFT = 1.5, 5
_SAME_THEME, _SAME_SUBJECT = 0.7, 0.2  # Cosines; the second is added for a shared noun.
_NEAR, _HOLDS_SUBJECT = 0.62, 0.27  # A clause's least cosine, and its bonus for the theme's noun.
_QUOTES, _QUOTE_LENGTH, _QUOTE_CHOICES = 3, 20, 300
_AT_ONCE = 50_000  # Clauses whose vectors are in memory together.


@dataclass
class Theme:
    label: Any
    name: str  # OTHER, for the rows of the label that fit no theme.
    quotes: list[str]
    members: np.ndarray = field(repr=False)  # The positions of its rows.
    is_other: bool = False

    @property
    def rows(self) -> int:
        return len(self.members)


class _Seed(NamedTuple):
    name: str
    subjects: list[str]
    centre: np.ndarray
    clauses: list[int]  # Those that hold its phrase.


class _LabelSpace:
    """Clauses' vectors, less what a label's sample of them shares, such as being a complaint."""

    def __init__(self, clauses: Clauses, sample: list[int]) -> None:
        self._texts, self._sample = clauses.texts, np.array(sample, int)  # In ascending order.
        self._centred = Centred(table_vectors([self._texts[at] for at in sample]), _MOST_THEMES)
        self.sample_vectors = self._centred.vectors

    def vectors(self, positions: np.ndarray) -> np.ndarray:
        is_new = ~np.isin(positions, self._sample)
        vectors = np.empty((len(positions), self.sample_vectors.shape[1]), np.float32)
        vectors[~is_new] = self.sample_vectors[np.searchsorted(self._sample, positions[~is_new])]
        texts = [self._texts[at] for at in positions[is_new].tolist()]
        vectors[is_new] = self._centred.transform(table_vectors(texts))
        return vectors


def find_themes(
    clauses: Clauses,
    by_label: Mapping[Any, np.ndarray],
    keywords: Mapping[str, Sequence[str]] | None = None,
) -> list[Theme]:
    """Each label's themes, the largest first. `by_label` has the positions of its clauses."""
    rng = np.random.default_rng(0)
    most = _READ_A_LABEL * 3 // max(len(by_label), 3)
    drawn = [np.sort(rng.permutation(own)[:most]).tolist() for own in by_label.values()]
    read = [clauses.texts[at] for own in drawn for at in own]
    if not read:
        return []
    held = [] if keywords else list(map(named_phrases, read))
    ranked = [] if keywords else marking_phrases(held, list(map(len, drawn)))
    themes, start = [], 0
    for number, (label, own) in enumerate(by_label.items()):
        sample, start = drawn[number], start + len(drawn[number])
        space = _LabelSpace(clauses, sample)
        if keywords:
            seeds = _given_seeds(keywords, read[start - len(sample) : start], space.sample_vectors)
        else:
            sample_phrases = held[start - len(sample) : start]
            seeds = _found_seeds(ranked[number], sample_phrases, space.sample_vectors)
        seeds = [seed._replace(clauses=[sample[at] for at in seed.clauses]) for seed in seeds]
        found = _gather(label, seeds, clauses, own, space, is_given=bool(keywords))
        themes += sorted(found, key=lambda theme: -theme.rows)
    return themes


def group_matrix(sizes: Sequence[int]) -> sparse.csr_array:
    """(texts, groups), for texts that come a group at a time."""
    groups, total = np.repeat(np.arange(len(sizes)), sizes), sum(sizes)
    return sparse.csr_array((np.ones(total), groups, np.arange(total + 1)), (total, len(sizes)))


def marking_phrases(held: list[dict[Phrase, Wording]], sizes: list[int]) -> list[list[Phrase]]:
    """For each group, the phrases that it has clearly more of than the others do."""
    # Beside texts with no phrase, a group that has no rival ranks its phrases by their counts.
    blanks, totals = len(held) // 2 + 1, Counter(chain.from_iterable(held))
    scored = marking_scores([*held, *[()] * blanks], group_matrix([*sizes, blanks]), _LEAST_CLAUSES)
    found = []
    for size, end, ranked in zip(sizes, np.cumsum(sizes), scored, strict=False):
        own, others = held[end - size : end], max(len(held) - size, 1)
        counts, judging = Counter(chain.from_iterable(own)), _judging(own)
        marking = []
        for phrase, _ in ranked:
            lift = _LIFT if phrase in judging else _PLAIN_LIFT
            if counts[phrase] * others > lift * (totals[phrase] - counts[phrase]) * size:
                marking.append(phrase)
        found.append(marking[:_MOST_SEEDS])
    return found


def _judging(held: list[dict[Phrase, Wording]]) -> set[Phrase]:
    return {phrase for own in held for phrase, wording in own.items() if wording.judges}


def name_of(phrase: Phrase, held: Iterable[dict[Phrase, Wording]]) -> str:
    return usual_wording([own[phrase] for own in held if phrase in own]).text


def _found_seeds(
    phrases: list[Phrase], held: list[dict[Phrase, Wording]], vectors: np.ndarray
) -> list[_Seed]:
    holders = defaultdict(list)
    for at, found in enumerate(held):
        for phrase in found:
            holders[phrase].append(at)
    names = {phrase: name_of(phrase, (held[at] for at in holders[phrase])) for phrase in phrases}
    seeds: list[_Seed] = []
    leaders: list[np.ndarray] = []  # Each theme's first centre, so that it cannot drift.
    # A name with a noun says more, so it goes first unless it is far rarer.
    for phrase in sorted(phrases, key=lambda it: -len(holders[it]) * (1 + 2 * (" " in names[it]))):
        if len(own := holders[phrase]) < _LEAST_CLAUSES:
            continue
        total = vectors[own].sum(axis=0)
        shared = [phrase.subject == seed.subjects[0] for seed in seeds]
        likeness = np.reshape(leaders, (-1, len(total))) @ unit_rows(total)
        likeness += _SAME_SUBJECT * np.array(shared)
        if seeds and likeness.max() >= _SAME_THEME:
            nearest = seeds[likeness.argmax()]
            nearest.centre[:] += total
            nearest.subjects.append(phrase.subject)
        else:
            seeds.append(_Seed(names[phrase], [phrase.subject], total, own))
            leaders.append(unit_rows(total))
    return sorted(seeds, key=lambda seed: -np.linalg.norm(seed.centre))[:_MOST_THEMES]


def _given_seeds(
    keywords: Mapping[str, Sequence[str]], texts: list[str], vectors: np.ndarray
) -> list[_Seed]:
    seeds = []
    for name, given in keywords.items():
        words = [word.casefold() for word in (name, *given)]
        own = [at for at, text in enumerate(texts) if _holds(text, words)]
        centre = vectors[own].sum(axis=0) + unit_rows(table_vectors(words)).sum(axis=0)
        seeds.append(_Seed(name, words, centre, own))
    return seeds


def _holds(text: str, words: Sequence[str]) -> bool:
    return any(map(text.casefold().__contains__, words))


def _gather(
    label: Any,
    seeds: list[_Seed],
    clauses: Clauses,
    own: np.ndarray,
    space: _LabelSpace,
    is_given: bool,
) -> list[Theme]:
    """Give each of the label's clauses its theme. A user's keyword decides by itself."""
    if not seeds:
        return []
    centres = unit_rows(np.array([seed.centre for seed in seeds]))
    nearest, cosines = np.zeros(len(own), int), np.zeros(len(own))
    for part in slices(len(own), _AT_ONCE):
        scores = space.vectors(own[part]) @ centres.T
        nearest[part], cosines[part] = scores.argmax(axis=1), scores.max(axis=1)
    subjects = [[word.casefold() for word in dict.fromkeys(seed.subjects)] for seed in seeds]
    pairs = zip(own.tolist(), nearest.tolist(), strict=True)
    holds = np.array([_holds(clauses.texts[at], subjects[number]) for at, number in pairs])
    nearest[cosines + _HOLDS_SUBJECT * holds < _NEAR] = -1
    closeness, themes = dict(zip(own.tolist(), cosines.tolist(), strict=True)), []
    for number, seed in enumerate(seeds):
        members = own[nearest == number].tolist()
        # A clause that spells the theme out shows it best.
        shown = seed.clauses if is_given else sorted(set(seed.clauses) & set(members))
        if is_given:
            members += [at for at in own.tolist() if _holds(clauses.texts[at], subjects[number])]
        rows = np.unique(clauses.rows[members])
        if len(rows) >= (1 if is_given else _LEAST_CLAUSES) and (shown or is_given):
            quotes = _quotes([shown, members], clauses.texts, closeness)
            themes.append(Theme(label, seed.name, quotes, rows))
    return themes


def _quotes(choices: list[list[int]], texts: list[str], closeness: dict[int, float]) -> list[str]:
    """Typical clauses, long enough to say something, and no two nearly the same."""

    def merit(at: int) -> float:
        return closeness[at] * min(len(texts[at]) / _QUOTE_LENGTH, 1)

    best = (sorted(each[:_QUOTE_CHOICES], key=merit, reverse=True) for each in choices)
    different = {"".join(texts[at].split())[:_QUOTE_LENGTH]: texts[at] for it in best for at in it}
    return list(different.values())[:_QUOTES]
