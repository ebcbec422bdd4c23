"""Choosing the text and label columns: the user's, else by name, else by what they hold."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce

from korean_cbow.errors import InputError
from korean_cbow.messages import Message, Option
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.layout.names import (
    LABEL_NAMES,
    PREDICTED_LABEL,
    PREDICTED_PROBABILITY,
    RATING_NAMES,
    TEXT_NAMES,
    is_other_name,
    name_key,
    name_rank,
    same_name,
)
from korean_cbow.tables.layout.profile import Profile, profile
from korean_cbow.tables.table import Table

ColumnName = str | int  # A name, or a number from 1.
ColumnNames = ColumnName | Sequence[ColumnName] | None
# These keep a message, and a menu of columns, short enough to read.
_LISTED_COLUMNS = 30
_MAX_CHOICES = 100
_TITLE_CHARACTERS = 40


class ColumnError(InputError):
    """The text or label column is not found, or is ambiguous. A front end can offer `choices`."""

    role: str  # "text" or "label".
    choices: list[tuple[str, str]]  # The value that chooses each column, and its title.


def as_list(columns: ColumnNames) -> list[ColumnName]:
    if columns is None:
        return []
    if isinstance(columns, str) or not isinstance(columns, Iterable):
        return [columns]
    return list(columns)


def given_names(*options: ColumnNames) -> list[str]:
    """The columns that the user gave by name."""
    columns = (str(column) for option in options for column in as_list(option))
    return [column for column in columns if not column.isdecimal()]


class Columns:
    """The columns of a table, judged by its first batch. Positions count from 0."""

    def __init__(self, table: Table) -> None:
        self.file, self.sample, self.title = table.name, table.first, table.title
        self.names = [tidy(name) if table.has_names else "" for name in table.names]

    @cached_property
    def profiles(self) -> list[Profile]:
        return [profile(self.sample.values(at)) for at in range(len(self.names))]

    def find(self, column: ColumnName, role: str = "text") -> int:
        facts = {"file": self.file, "column": column}
        if isinstance(column, str):
            exact = [at for at, name in enumerate(self.names) if name == tidy(column)]
            found = exact or [at for at, name in enumerate(self.names) if same_name(name, column)]
            if len(found) == 1:
                return found[0]
            if found:
                problem = Message(
                    "{file} has several columns named {column!r}. Give a number instead.", **facts
                )
                raise self.error(problem, role)
        if str(column).isdecimal() and 1 <= int(column) <= len(self.names):
            return int(column) - 1
        problem = Message(
            "{file} has no column {column!r}. Give a name, or a number from 1.", **facts
        )
        raise self.error(problem, role)

    def choose_texts(self, columns: ColumnNames, label: int | None, fix: Message) -> list[int]:
        """The given columns, or else the one likely column. `fix` names the options that choose."""
        if given := as_list(columns):
            return list(map(self.find, given))
        if len(found := self.likely_texts(label)) == 1:
            return found
        raise self._ambiguous("text", Message("text"), found, fix)

    def likely_texts(self, label: int | None = None) -> list[int]:
        free = [at for at in range(len(self.names)) if at != label]
        if len(free) == 1:
            return free
        free = [at for at in free if not is_other_name(self.names[at])]
        free = [at for at in free if name_rank(self.names[at], LABEL_NAMES[:1]) is None]
        wordy = [at for at in free if self.profiles[at].is_wordy]
        # A column called `review` that holds numbers is not the text, if another holds words.
        found = self._best_named(wordy, TEXT_NAMES)
        unlabelled = [at for at in wordy if name_rank(self.names[at], LABEL_NAMES) is None]
        found = found or self._best_named(free, TEXT_NAMES[:1]) or unlabelled or wordy
        found = [at for at in found if not self._is_tag(at)] or found
        korean = [at for at in unlabelled if self.profiles[at].hangul > 0.3]
        if set(found) & set(korean):
            found = [at for at in found if at in korean]
        elif translations := [at for at in korean if self._holds_sentences(at)]:
            return sorted(found + translations)
        rivals = found[:_LISTED_COLUMNS]
        return [at for at in found if not any(self._dwarfs(other, at) for other in rivals)]

    def choose_label(self, texts: Sequence[int], *, wants_ratings: bool) -> int:
        free = [at for at in range(len(self.names)) if at not in texts]
        ranked = [RATING_NAMES] * wants_ratings + LABEL_NAMES
        found = self._best_named(free, ranked) or self._likely_labels(free, texts[0])
        if len(found) != 1:
            raise self._ambiguous("label", Message("label"), found, Option("label_column"))
        if self._holds_predictions(found[0]):
            problem = Message(
                "{file} looks like the output of predict: {column} holds a model's answers. Name "
                "the column of true labels with {option.label_column}, even if it is that.",
                file=self.file,
                column=self.title(found[0]),
            )
            raise self.error(problem, "label")
        return found[0]

    def error(self, problem: Message, role: str = "text") -> ColumnError:
        """The problem, followed by a list of the columns."""
        positions = range(len(self.names))
        entries = list(map(self._entry, positions[:_LISTED_COLUMNS]))
        entries += ["..."] * (len(positions) > _LISTED_COLUMNS)
        listing = reduce(lambda a, b: Message("{a}, {b}", a=a, b=b), entries or [""])
        error = ColumnError("{problem} Its columns: {columns}.", problem=problem, columns=listing)
        error.role, error.choices = role, list(map(self._choice, positions[:_MAX_CHOICES]))
        return error

    def _likely_labels(self, free: list[int], text: int) -> list[int]:
        profiles = self.profiles
        found = [at for at in free if profiles[at].filled and profiles[at].dates < 0.5]
        found = [at for at in found if not is_other_name(self.names[at])]
        found = [at for at in found if name_rank(self.names[at], TEXT_NAMES) is None]
        # Each step narrows the choice only if it leaves something.
        found = [at for at in found if profiles[at].filled * 2 > profiles[text].filled] or found
        found = [at for at in found if profiles[at].distinct > 1] or found
        return [at for at in found if self._may_be_label(profiles[at])] or found

    @staticmethod
    def _may_be_label(column: Profile) -> bool:
        is_listing = column.lists > 0.3 and (column.spaced < 0.5 or not column.is_wordy)
        return column.distinct <= 0.9 * column.filled or is_listing

    def _holds_predictions(self, at: int) -> bool:
        own, following = map(name_key, [*self.names, ""][at : at + 2])
        return bool(PREDICTED_LABEL.fullmatch(own) and PREDICTED_PROBABILITY.fullmatch(following))

    def _is_tag(self, at: int) -> bool:
        return self.profiles[at].is_category and self.profiles[at].spaced < 0.5

    def _holds_sentences(self, at: int) -> bool:
        return self.profiles[at].spaced >= 0.5 and not self.profiles[at].is_category

    def _dwarfs(self, first: int, second: int) -> bool:
        """Whether one column holds the texts, and the other only names or a few remarks."""
        major, minor = self.profiles[first], self.profiles[second]
        if major.distinct > 2 * minor.distinct:
            return minor.is_category or major.filled > 2 * minor.filled
        is_longer = major.length > 1.5 * minor.length and major.distinct >= 0.7 * minor.distinct
        return is_longer and not self._holds_sentences(second)

    def _best_named(self, positions: list[int], ranked: Sequence[re.Pattern[str]]) -> list[int]:
        ranks = {at: name_rank(self.names[at], ranked) for at in positions}
        best = min((rank for rank in ranks.values() if rank is not None), default=-1)
        return [at for at in positions if ranks[at] == best]

    def _ambiguous(self, role: str, noun: Message, found: list[int], fix: Message) -> ColumnError:
        facts = {"file": self.file, "role": noun, "fix": fix}
        problem = Message(
            "{file} has no column that looks like a {role}. Add one, or use {fix}.", **facts
        )
        if titles := list(map(self.title, found[:_LISTED_COLUMNS])):
            facts["columns"] = reduce(lambda a, b: Message("{a} or {b}", a=a, b=b), titles)
            problem = Message(
                "{file} could have its {role} in {columns}. Choose with {fix}.", **facts
            )
        return self.error(problem, role)

    def _entry(self, at: int) -> Message | str:
        if name := self.names[at]:
            return f"{at + 1} {name[:_TITLE_CHARACTERS]!r}"
        return Message("{n} (unnamed, e.g. {cell!r})", n=at + 1, cell=self._first_cell(at)[:20])

    def _choice(self, at: int) -> tuple[str, str]:
        name, number = self.names[at], str(at + 1)
        value = name if name and self.names.count(name) == 1 else number
        return value, (name or self._first_cell(at) or number)[:_TITLE_CHARACTERS]

    def _first_cell(self, at: int) -> str:
        return next(filter(None, map(tidy, self.sample.values(at))), "")
