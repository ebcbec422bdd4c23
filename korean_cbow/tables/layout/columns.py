"""Choosing the text and label columns: the user's, else by name, else by what they hold."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce

from korean_cbow.messages import Joined, Message, Option, Term
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.dates import read_date
from korean_cbow.tables.layout import names
from korean_cbow.tables.layout.nested import find_paths, with_paths
from korean_cbow.tables.layout.profile import Profile
from korean_cbow.tables.layout.ratings import RatingScale
from korean_cbow.tables.layout.text_columns import TextColumns
from korean_cbow.tables.layout.ticks import TICKS, ticked_names
from korean_cbow.tables.table import Batch, ChoiceError, Table

ColumnName = str | int  # A name, or a number from 1.
ColumnNames = ColumnName | Sequence[ColumnName] | None
# These keep a message, and a menu of columns, short enough to read.
_LISTED_COLUMNS = 30
_MAX_CHOICES = 100
_TITLE_CHARACTERS = 40
_FULL_DATE = re.compile(r"^(?:19|20)\d\d(?:\D.{,30}|[01]\d[0-3]\d)$|, \d{4}")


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
        self.table, self.file, self._width = table, table.name, len(table.names)
        self._paths = find_paths(table.first) if table.may_nest else []
        self.sample = self.view(table.first)
        self.names = [tidy(name) if table.has_names else "" for name in self.sample.names]

    def view(self, batch: Batch) -> Batch:
        """The batch with these columns, which include the paths into its nested cells."""
        return with_paths(batch, self._width, self._paths) if self._paths else batch

    def title(self, at: int) -> Message:
        if name := self.names[at]:
            return Message("column {name!r}", name=name)
        return Message("column {number}", number=at + 1)

    def describe(self, texts: Sequence[int], labels: Sequence[int] = ()) -> Message:
        """Say which columns were taken, where the header is, and what else was plausible."""
        table, file = self.table, self.file
        text, label = (Joined(" + ", items=list(map(self.title, it))) for it in (texts, labels))
        if table.sheet:
            file = Message("{file}, sheet {sheet!r}", file=file, sheet=table.sheet)
        note = Message("{file}: text from {text}.", file=file, text=text)
        if labels:
            note = Message(
                "{file}: text from {text}, label from {label}.", **note.fields, label=label
            )
        if table.header_line:
            note = Message("{note} The header is on line {n}.", note=note, n=table.header_line)
        elif not table.has_names:
            note = Message("{note} There is no header.", note=note)
        if others := table.passed_over[:_LISTED_COLUMNS]:
            note = Message(
                "{note} Passed over: {others}.", note=note, others=Joined(", ", items=others)
            )
        return note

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
        at = self._only(self.likely_texts(label), Term("text"), fix)
        if len(self.names) > 1:
            texts = TextColumns(self.names, self.profiles, self._other_than(label))
            self._pass_over(texts.plausible, at)
        return [at]

    def likely_texts(self, label: int | None = None) -> list[int]:
        if len(free := self._other_than(label)) == 1:
            return free
        return TextColumns(self.names, self.profiles, free).likely()

    def _other_than(self, taken: int | None) -> list[int]:
        return [at for at in range(len(self.names)) if at != taken]

    def choose_labels(
        self, texts: Sequence[int], scale: RatingScale | None, multi_label: bool
    ) -> list[int]:
        """One column of labels, or a column of ticks for each label."""
        if (answered := self._before_labelled_by()) is not None:
            return [answered]
        free = [at for at in range(len(self.names)) if at not in texts]
        likely = self._likely_labels(free, texts[0])
        ranked = [names.RATING_NAMES] * bool(scale) + names.LABEL_NAMES
        # A weak name counts for a column that can tell texts apart, or where none can.
        telling = [at for at in free if self.profiles[at].distinct > 1]
        sure = names.best_named(self.names, free, names.LABEL_NAMES[:2])
        named = names.best_named(
            self.names, sorted({*telling, *sure}) if set(telling) & set(likely) else free, ranked
        )
        if not named and not scale and (ticks := self._ticks(free, multi_label)):
            return ticks
        if scale:
            rated = [at for at in likely if any(map(scale.label, self.profiles[at].cells))]
            named, likely = [at for at in named if at in rated or not rated], rated or likely
        ending = [
            at
            for at in likely
            if at in telling
            and names.name_rank(names.last_word(self.names[at]), ranked) is not None
        ]
        at = self._only(named or ending or likely, Term("label"), Option("label_column"))
        if names.are_predictions(self.names[at : at + 2]):
            problem = Message(
                "{file} looks like the output of predict: {column} holds a model's answers. Name "
                "the column of true labels with {option.label_column}, even if it is that.",
                file=self.file,
                column=self.title(at),
            )
            raise self.error(problem, "label")
        self._pass_over(
            [it for it in likely if it in telling and self.profiles[it].is_category], at
        )
        return [at]

    def sure_label(self) -> int | None:
        """For a file that may have no labels: the one column that is plainly called theirs."""
        if (answered := self._before_labelled_by()) is not None:
            return answered
        found = names.best_named(self.names, range(len(self.names)), names.LABEL_NAMES[:2])
        found = [at for at in found if not names.are_predictions(self.names[at : at + 2])]
        return self._only(found, Term("label"), Option("label_column")) if found else None

    def _before_labelled_by(self) -> int | None:
        marks = [at for at, name in enumerate(self.names) if at and names.is_labelled_by(name)]
        return marks[-1] - 1 if marks else None

    def choose_date(self, column: ColumnName | None) -> int | None:
        """The given column, or else the first of those with the most dates, if any has them."""
        if column is not None:
            return self.find(column, "date")

        def dated_rows(at: int) -> float:
            cells, is_named = self.profiles[at].cells, names.is_date_name(self.names[at])
            # Unless the name says so, 45296 is a price and 24.1.5 a version.
            dates = [it for it in cells if (is_named or _FULL_DATE.search(it)) and read_date(it)]
            return self.profiles[at].filled * (len(dates) > len(cells) * (0.3 if is_named else 0.8))

        best = max(range(len(self.names)), key=dated_rows)
        return best if dated_rows(best) else None

    def _ticks(self, free: list[int], multi_label: bool) -> list[int]:
        """The columns of zeros and ones, if they are the labels."""
        free = [at for at in free if self.names[at] and not names.is_other_name(self.names[at])]
        cells = {at: {it.lower() for it in self.profiles[at].cells} for at in free}
        found = [at for at in free if cells[at] and cells[at] <= TICKS.keys()]
        varied = [at for at in free if len(cells[at]) > 1]
        if len(set(found) & set(varied)) < 2 and not (multi_label and found[1:]):
            return []
        if multi_label:
            return found
        if any(self.profiles[at].is_tag for at in set(varied) - set(found)):
            return []
        counts = set(map(len, ticked_names(self.sample, found)))
        if counts <= {0, 1}:
            return found
        problem = Message(
            "{file} has several columns of zeros and ones. If each is a label, read it with "
            "{option.multi_label}. Otherwise choose one with {option.label_column}.",
            file=self.file,
        )
        raise self.error(problem, "label")

    def _pass_over(self, plausible: list[int], chosen: int) -> None:
        self.table.passed_over += [self.title(at) for at in plausible if at != chosen]

    def error(self, problem: Message, role: str = "text") -> ChoiceError:
        """The problem, followed by a list of the columns."""
        positions = range(len(self.names))
        entries = list(map(self._entry, positions[:_LISTED_COLUMNS]))
        listing = Joined(", ", items=entries + ["..."] * (len(positions) > _LISTED_COLUMNS))
        listed = Message("{problem} Its columns: {columns}.", problem=problem, columns=listing)
        return ChoiceError.of(
            listed, f"{role}_column", list(map(self._choice, positions[:_MAX_CHOICES]))
        )

    def _likely_labels(self, free: list[int], text: int) -> list[int]:
        profiles = self.profiles
        found = [at for at in free if profiles[at].filled and profiles[at].dates < 0.5]
        found = [at for at in found if not names.is_other_name(self.names[at])]
        found = [at for at in found if names.name_rank(self.names[at], names.TEXT_NAMES) is None]
        # Each step narrows the choice only if it leaves something.
        found = [at for at in found if profiles[at].filled * 2 > profiles[text].filled] or found
        found = [at for at in found if profiles[at].distinct > 1] or found
        found = [at for at in found if not profiles[at].is_nested] or found
        return [at for at in found if _may_be_label(profiles[at])] or found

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
