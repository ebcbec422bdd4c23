"""One file being labelled."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from threading import RLock
from typing import Any, NamedTuple, Self

import numpy as np

from korean_cbow.atomic import FilePath
from korean_cbow.errors import ConflictError, InputError, check_name
from korean_cbow.labelling.assessment import Assessment, assess, fit_answers
from korean_cbow.labelling.choosing import POOL_TEXTS, Pool
from korean_cbow.labelling.record import Answer, Record
from korean_cbow.model.explain import Explanation, explain
from korean_cbow.model.model import Model
from korean_cbow.search.exact import unit_rows
from korean_cbow.sentences.parts.pretrained_sum import table_vectors
from korean_cbow.sentences.texts import as_texts
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.keywords import Keywords, read_keywords
from korean_cbow.tables.layout.names import BY_MODEL, BY_USER, LABELLED_BY
from korean_cbow.text.copies import copy_keys, near_copy_groups
from korean_cbow.training.keywords import fit_from_keywords
from korean_cbow.training.recipe import Recipe

CHECK_EVERY = 5
MOST_LABELS, LONGEST_LABEL = 200, 100
_QUEUED, _FOUND = 30, 20
_ANY: Any = object()


class Question(NamedTuple):
    row: int
    text: str
    is_check: bool  # Drawn at random to measure accuracy, so it comes with no suggestion.
    suggested: list[str]
    evidence: Explanation | None


class Labelling:
    """Asks about the texts, keeps the answers in the file `record`, and learns from them.

    `labels` are names, or names with keywords. `given` has each text's list of labels, or None,
    from the file itself. Only `refit` and `assess` take long; another thread may run them.
    """

    def __init__(
        self,
        texts: Any,
        record: FilePath | None = None,
        labels: Keywords | None = None,
        *,
        given: Sequence[Sequence[str] | None] = (),
        multi_label: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.texts = as_texts(texts)
        self._keys = copy_keys(self.texts)
        if not any(self._keys):
            raise InputError("There are no texts to label.")
        named = {} if labels is None else read_keywords(labels)
        self._groups, self._lock = near_copy_groups(self.texts), RLock()
        self._is_blank = np.array([not key for key in self._keys])
        self._row_of = dict(zip(self._keys[::-1], range(len(self.texts))[::-1], strict=True))
        self._given = {
            row: list(own) for row, own in enumerate(given) if own is not None and self._keys[row]
        }
        self._drawn = np.random.default_rng(random_state or 0).permutation(len(self.texts))
        self._pool: Pool | None = None
        self._pooled, self._queue = np.zeros(0, int), list[int]()
        self._checks: set[int] = set()
        self.model: Model | None = None
        self.assessment = Assessment()
        self._record = Record(record)
        try:
            self._start(named, multi_label)
        except BaseException:
            self.close()
            raise

    def _start(self, named: dict[str, list[str]], multi_label: bool) -> None:
        """What is in the record comes first, so the same command resumes after a renaming."""
        old: dict[str, Any] = {"labels": {}, "renamed": {}, "multi_label": False}
        old |= self._record.settings
        labels = dict(old["labels"])
        found = {label: list[str]() for own in self._given.values() for label in own}
        for name, words in (*named.items(), *found.items()):
            own = labels.setdefault(old["renamed"].get(name, name), [])
            own += [word for word in words if word not in own]
        several = any(len(own) != 1 for own in self._given.values())
        is_multi = old["multi_label"] or multi_label or several
        self._record.change(
            {}, labels=_checked(labels), renamed=old["renamed"], multi_label=is_multi
        )

    @property
    def labels(self) -> list[str]:
        return list(self._record.settings["labels"])

    @property
    def multi_label(self) -> bool:
        return self._record.settings["multi_label"]

    def answers(self) -> dict[int, Answer]:
        """By row: the file's own labels, then yours, oldest first. Skipped texts are left out."""
        with self._lock:
            renamed, recorded = self._record.settings["renamed"], self._record.answers
            found = {
                row: Answer(self.texts[row], _renamed(labels, renamed))
                for row, labels in self._given.items()
                if self._keys[row] not in recorded
            }
            own = (
                (self._row_of.get(key), it) for key, it in recorded.items() if it.labels is not None
            )
            return found | {row: answer for row, answer in own if row is not None}

    def labels_of(self, row: int) -> list[str] | None:
        with self._lock:
            if answer := self._record.answers.get(self._keys[row]):
                return answer.labels
            given = self._given.get(row)
            return given and _renamed(given, self._record.settings["renamed"])

    def counts(self) -> dict[str, int]:
        counted = Counter(label for each in self.answers().values() for label in each.labels or ())
        return {label: counted[label] for label in self.labels}

    def next(self) -> Question | None:
        """The same one until it is answered or skipped; None once every text is."""
        with self._lock:
            is_open = self._open()
            if not len(left := self._as_drawn(is_open)):
                return None
            if len(self._record.answers) % CHECK_EVERY == CHECK_EVERY - 1:
                self._checks.add(row := int(left[0]))
                return Question(row, self.texts[row], True, [], None)
            if self._pool is None:
                self._queue = self._chosen(None)
            # Answers can outrun the refits. Checks take the first rows, so then take the last.
            self._queue = [row for row in self._queue if is_open[row]] or [int(left[-1])]
            return self.question(self._queue[0])

    def question(self, row: int) -> Question:
        """With the latest model's suggestion."""
        text, model = self.texts[row], self.model
        self._checks.discard(row)
        if model is None or not set(model.labels) <= set(self.labels):
            return Question(row, text, False, [], None)
        (found,), *_ = model.classify([text]).values()
        suggested = found if model.multi_label else [found] * (found is not None)
        return Question(row, text, False, suggested, explain(model, text))

    def answer(self, row: int, labels: str | Sequence[str] | None, previous: Any = _ANY) -> None:
        """Give or correct a text's labels; None skips it. It is on disk when this returns.

        With `previous`, what the caller last saw, another answer in between is never replaced.
        """
        own = [labels] if isinstance(labels, str) else labels and list(dict.fromkeys(labels))
        with self._lock:
            key = self._key(row, previous)
            for label in own or ():
                check_name("label", label, self.labels)
            if own is not None and len(own) != 1 and not self.multi_label:
                raise InputError("This model takes one label for each text.")
            old = self._record.answers.get(key)
            is_check = old.is_check if old else row in self._checks
            self._record.change(
                {key: Answer(self.texts[row], None if own is None else list(own), is_check)}
            )

    def undo(self, row: int, previous: Any = _ANY) -> None:
        """Take back a text's answer or skip, so that it is asked about next."""
        with self._lock:
            self._record.change({self._key(row, previous): None})
            self._queue = [row, *self._queue] if row not in self._checks else self._queue

    def add_label(self, name: str, keywords: Sequence[str] = ()) -> None:
        with self._lock:
            labels = self._record.settings["labels"]
            renamed = {k: v for k, v in self._record.settings["renamed"].items() if k != tidy(name)}
            added = {tidy(name): [*labels.get(tidy(name), ()), *keywords]}
            self._record.change({}, labels=_checked(labels | added), renamed=renamed)

    def rename(self, old: str, new: str) -> None:
        """To the name of another label, this merges the two."""
        with self._lock:
            check_name("label", old, self.labels)
            change, settings = {old: tidy(new)}, self._record.settings
            labels: dict[str, list[str]] = {}
            for name, words in settings["labels"].items():
                labels.setdefault(change.get(name, name), []).extend(words)
            renamed = change | {k: change.get(v, v) for k, v in settings["renamed"].items()}
            answers = {
                key: each._replace(labels=_renamed(each.labels, change))
                for key, each in self._record.answers.items()
                if each.labels and old in each.labels
            }
            self._record.change(answers, labels=_checked(labels), renamed=renamed)

    def search(self, query: str) -> list[int]:
        """Open rows that hold all the words, then others that are alike in meaning."""
        words, is_open = copy_keys(query.split()), self._open()
        holding = (row for row in self._drawn.tolist() if all(w in self._keys[row] for w in words))
        found = list(islice(filter(is_open.__getitem__, holding), 5 * _FOUND)) if words else []
        if words and len(found) < _FOUND:
            rows = self._as_drawn(is_open)[: 3 * POOL_TEXTS]
            vectors = unit_rows(table_vectors([query, *(self.texts[row] for row in rows)]))
            found += rows[np.argsort(-(vectors[1:] @ vectors[0]))[: 2 * _FOUND]].tolist()
        return list({self._groups[row]: row for row in found}.values())[:_FOUND]

    def slips_first(self) -> list[tuple[int, list[str] | None]]:
        """Each answered row with a second opinion, where it differs; the most doubted first."""
        opinions, rows = self.assessment.second_opinions, []
        for row, answer in reversed(self.answers().items()):
            other, belief = opinions.get(answer.text, (answer.labels or [], 1.0))
            is_doubted = set(other) != set(answer.labels or ()) and set(other) <= set(self.labels)
            rows.append((belief if is_doubted else 1, row, other if is_doubted else None))
        return [(row, other) for _, row, other in sorted(rows, key=lambda it: it[0])]

    def refit(self) -> None:
        """Learn from the answers so far, and choose what to ask next."""
        answers = list(self.answers().values())
        model = fit_answers(answers, self.multi_label) or self._from_keywords()
        queue = self._chosen(model)
        if model and queue:  # The first use builds indexes, which no question should wait for.
            explain(model, self.texts[queue[0]])
        with self._lock:  # The text on the user's screen stays.
            self.model = model
            self._queue = list(dict.fromkeys(self._queue[:1] + queue))

    def assess(self, between_fits: Callable[[], None] = lambda: None) -> Assessment:
        self.assessment = assess(list(self.answers().values()), self.multi_label, between_fits)
        return self.assessment

    def final_model(self) -> Model:
        if model := fit_answers(list(self.answers().values()), self.multi_label):
            return model
        raise InputError("A model needs answers with two different labels. Answer a few more.")

    def results(self) -> dict[str, list[Any]]:
        """Each row's `label`, who gave it, and a model's `probability` for its own."""
        own = [self.labels_of(row) for row in range(len(self.texts))]
        found: list[Any] = [None] * len(own)
        chances = list(found)
        with suppress(InputError):  # With too few answers, the other rows stay blank.
            found, chances, _ = self.final_model().classify(self.texts).values()
        labels, sources = [], []
        for mine, its in zip(own, found, strict=True):
            labels.append(its if mine is None else mine if self.multi_label else mine[0])
            sources.append(BY_USER if mine is not None else None if its is None else BY_MODEL)
        chances = [
            it if source == BY_MODEL else None for it, source in zip(chances, sources, strict=True)
        ]
        names = ("labels", "probabilities") if self.multi_label else ("label", "probability")
        return {names[0]: labels, LABELLED_BY: sources, names[1]: chances}

    def close(self) -> None:
        with self._lock:
            self._record.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _key(self, row: int, previous: Any) -> str:
        if not (0 <= row < len(self.texts) and self._keys[row]):
            raise InputError("Row {row} has no text to label.", row=row)
        if previous is not _ANY and self.labels_of(row) != previous:
            raise ConflictError(
                "That text was answered elsewhere in the meantime, and keeps that answer."
            )
        return self._keys[row]

    def _open(self) -> np.ndarray:
        """Which rows have a text, and no near copy that is answered or skipped."""
        with self._lock:
            rows = [self._row_of.get(key) for key in self._record.answers]
        is_done = self._is_blank.copy()
        is_done[self._groups[[row for row in rows if row is not None] + list(self._given)]] = True
        return ~is_done[self._groups]

    def _as_drawn(self, is_wanted: np.ndarray) -> np.ndarray:
        """The wanted rows, in the session's random order."""
        return self._drawn[is_wanted[self._drawn]]

    def _chosen(self, model: Model | None) -> list[int]:
        is_open, pool, rows = self._open(), self._pool, self._pooled
        if pool is None or 2 * is_open[rows].sum() < min(len(rows), is_open.sum()):
            # From the end of the random order, since the checks come from its start.
            left = self._as_drawn(is_open)[::-1]
            rows = left[np.sort(np.unique(self._groups[left], return_index=True)[1])][:POOL_TEXTS]
            if not len(rows):
                return []
            self._pool, self._pooled = pool, rows = Pool([self.texts[row] for row in rows]), rows
        answered = [each.text for each in self.answers().values()]
        return rows[pool.choose(_QUEUED, is_open[rows], answered, model)].tolist()

    def _from_keywords(self) -> Model | None:
        if len(keywords := self._record.settings["labels"]) < 2:
            return None
        return fit_from_keywords(
            keywords, [self.texts[row] for row in self._drawn[:POOL_TEXTS]], Recipe()
        )


def _renamed(labels: Sequence[str], names: dict[str, str]) -> list[str]:
    return list(dict.fromkeys(names.get(label, label) for label in labels))


def _checked(labels: dict[str, list[str]]) -> dict[str, list[str]]:
    if len(labels) > MOST_LABELS or not all(0 < len(name) <= LONGEST_LABEL for name in labels):
        raise InputError(
            "There can be {most} labels, each named in 1 to {longest} characters.",
            most=MOST_LABELS,
            longest=LONGEST_LABEL,
        )
    return labels
