"""Choosing the text and label columns: the user's, else by name, else by what they hold."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce

from korean_cbow.errors import InputError
from korean_cbow.messages import Message, Option, Term
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.layout import names
from korean_cbow.tables.layout.profile import Profile
from korean_cbow.tables.table import Joined, Table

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
    if isinstance(columns, Iterable) and not isinstance(columns, str):
        return list(columns)
    return [] if columns is None else [columns]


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
        return [Profile(self.sample.values(at)) for at in range(len(self.names))]

    def find(self, column: ColumnName, role: str = "text") -> int:
        found = []
        if isinstance(column, str):
            same = [at for at, name in enumerate(self.names) if names.same_name(name, column)]
            found = [at for at, name in enumerate(self.names) if name == tidy(column)] or same
        if not found and str(column).isdecimal() and 1 <= int(column) <= len(self.names):
            found = [int(column) - 1]
        if len(found) == 1:
            return found[0]
        facts = {"file": self.file, "name": column}
        absent = Message("{file} has no column {name!r}. Give a name, or a number from 1.", **facts)
        repeated = Message("{file} has several columns named {name!r}. Give a number.", **facts)
        raise self.error(repeated if found else absent, role)

    def choose_texts(self, columns: ColumnNames, label: int | None, fix: Message) -> list[int]:
        """The given columns, or else the one likely column. `fix` names the options that choose."""
        if given := as_list(columns):
            return list(map(self.find, given))
        return [self._only(self.likely_texts(label), Term("text"), fix)]

    def likely_texts(self, label: int | None = None) -> list[int]:
        free = [at for at in range(len(self.names)) if at != label]
        if len(free) == 1:
            return free
        free = [at for at in free if not names.is_other_name(self.names[at])]
        free = [at for at in free if names.name_rank(self.names[at], names.LABEL_NAMES[:1]) is None]
        wordy = [at for at in free if self.profiles[at].is_wordy]
        # A column called `review` that holds numbers is not the text, if another holds words.
        found = self._best_named(wordy, names.TEXT_NAMES)
        unlabelled = [
            at for at in wordy if names.name_rank(self.names[at], names.LABEL_NAMES) is None
        ]
        found = found or self._best_named(free, names.TEXT_NAMES[:1]) or unlabelled or wordy
        found = [at for at in found if not self.profiles[at].is_tag] or found
        # Korean goes before other languages. The share is low, for columns that mix them.
        korean = [at for at in unlabelled if self.profiles[at].hangul > 0.3]
        if set(found) & set(korean):
            found = [at for at in found if at in korean]
        elif translations := [at for at in korean if self.profiles[at].has_sentences]:
            return sorted(found + translations)
        rivals = found[:_LISTED_COLUMNS]  # Comparing all pairs would be quadratic in the width.
        return [at for at in found if not any(self._dominates(other, at) for other in rivals)]

    def choose_label(self, texts: Sequence[int], *, wants_ratings: bool) -> int:
        free = [at for at in range(len(self.names)) if at not in texts]
        ranked = [names.RATING_NAMES] * wants_ratings + names.LABEL_NAMES
        found = self._best_named(free, ranked) or self._likely_labels(free, texts[0])
        at = self._only(found, Term("label"), Option("label_column"))
        if names.are_predictions(self.names[at : at + 2]):
            problem = Message(
                "{file} looks like the output of predict: {column} holds a model's answers. Name "
                "the column of true labels with {option.label_column}, even if it is that.",
                file=self.file,
                column=self.title(at),
            )
            raise self.error(problem, "label")
        return at

    def error(self, problem: Message, role: str = "text") -> ColumnError:
        """The problem, followed by a list of the columns."""
        positions = range(len(self.names))
        entries = list(map(self._entry, positions[:_LISTED_COLUMNS]))
        listing = Joined(", ", items=entries + ["..."] * (len(positions) > _LISTED_COLUMNS))
        error = ColumnError("{problem} Its columns: {columns}.", problem=problem, columns=listing)
        error.role, error.choices = role, list(map(self._choice, positions[:_MAX_CHOICES]))
        return error

    def _likely_labels(self, free: list[int], text: int) -> list[int]:
        profiles = self.profiles
        found = [at for at in free if profiles[at].filled and profiles[at].dates < 0.5]
        found = [at for at in found if not names.is_other_name(self.names[at])]
        found = [at for at in found if names.name_rank(self.names[at], names.TEXT_NAMES) is None]
        # Each step narrows the choice only if it leaves something.
        found = [at for at in found if profiles[at].filled * 2 > profiles[text].filled] or found
        found = [at for at in found if profiles[at].distinct > 1] or found
        return [at for at in found if _may_be_label(profiles[at])] or found

    def _dominates(self, first: int, second: int) -> bool:
        """Whether one column holds the texts, and the other only names or a few remarks."""
        major, minor = self.profiles[first], self.profiles[second]
        if major.distinct > 2 * minor.distinct:
            return minor.is_category or major.filled > 2 * minor.filled
        is_longer = major.length > 1.5 * minor.length and major.distinct >= 0.7 * minor.distinct
        return is_longer and not minor.has_sentences

    def _best_named(self, positions: list[int], ranked: Sequence[re.Pattern[str]]) -> list[int]:
        ranks = {at: names.name_rank(self.names[at], ranked) for at in positions}
        best = min((rank for rank in ranks.values() if rank is not None), default=-1)
        return [at for at in positions if ranks[at] == best]

    def _only(self, found: list[int], role: Term, fix: Message) -> int:
        """The one candidate for a role, or an error if there is none or several."""
        if len(found) == 1:
            return found[0]
        facts = {"file": self.file, "role": role, "fix": fix}
        problem = Message(
            "{file} has no column that looks like a {role}. Add one, or use {fix}.", **facts
        )
        if titles := list(map(self.title, found[:_LISTED_COLUMNS])):
            facts["list"] = reduce(lambda a, b: Message("{a} or {b}", a=a, b=b), titles)
            problem = Message("{file} could have its {role} in {list}. Choose with {fix}.", **facts)
        raise self.error(problem, role.template)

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


def _may_be_label(column: Profile) -> bool:
    """Whether values recur, or are lists of labels, whose combinations need not."""
    is_listing = column.lists > 0.3 and (column.spaced < 0.5 or not column.is_wordy)
    return column.distinct <= 0.9 * column.filled or is_listing
