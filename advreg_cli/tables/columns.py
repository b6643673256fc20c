"""Deciding what each column of a training table is: numbers, categories, something to leave out, or a question."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ..array_types import Vector
from ..errors import InputError
from . import cells, identifiers
from .categories import check_count, check_spellings
from .cells import Kind, Labels
from .dates import days
from .inputs import InputKind
from .options import MOST_CATEGORIES, ReadOptions, some
from .sheet import HEADER, Sheet

# A message lists this many problems, and counts the rest.
MOST_PROBLEMS = 30
# In a table this short, even real categories may each occur once.
TINY_TABLE = 4

NOTES = {
    "words": "read the words in {names} as categories",
    "names": "left out {names}: nearly every row has its own text there, as with names, identifiers or comments",
    "identifier": "left out the identifier(s) {names}; to use one as a number, give --keep {first}",
    "empty": "left out {names}, where no row has a value",
    "constant": "left out {names}, where every row has the same text",
    "counter": "{names} counts the rows, and is used as a number; if it is only a row number, give --drop {first}",
    "group": "the identifier(s) {names} repeat, and are used as numbers; for an effect of each, give --encode {first}",
}


@dataclass(frozen=True)
class ReadColumn:
    """The values of the column at `position`: numbers with NaN where one is missing, or else categories."""

    position: int
    kind: InputKind
    values: Vector | Labels


class Problems:
    """Collects what is wrong with each column, so that one run can report it all."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.errors: list[InputError] = []

    @contextmanager
    def collect(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.errors.append(error)

    def raise_any(self) -> None:
        if len(self.errors) == 1:
            raise self.errors[0]
        if self.errors:
            shown = list(enumerate(self.errors[:MOST_PROBLEMS], start=1))
            lines = [f"{self.source}: {len(self.errors)} things need a decision."]
            lines += [f"  ({number}) {error.message.removeprefix(f'{self.source}, ')}" for number, error in shown]
            if len(self.errors) > MOST_PROBLEMS:
                lines.append(f"  ... and {len(self.errors) - MOST_PROBLEMS} more.")
            hints = "\n".join(f"  ({number}) {error.hint}" for number, error in shown if error.hint)
            raise InputError("\n".join(lines), f"For each in turn:\n{hints}")


class InputChooser:
    """Reads the candidate inputs of a training table, and notes what it decided by itself."""

    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        self.sheet = sheet
        self.encoded = {sheet.find(name) for name in options.encode}
        self.kept = {sheet.find(name) for name in options.keep}
        self._noted: dict[str, list[str]] = {topic: [] for topic in NOTES}

    def read(self, positions: Sequence[int], problems: Problems) -> list[ReadColumn]:
        """The columns that become inputs. Those that need a decision go to `problems`."""
        chosen = []
        for position in positions:
            with problems.collect():
                if column := self._read_column(position):
                    chosen.append(column)
        for topic, names in self._noted.items():
            if names:
                note = NOTES[topic].format(names=some(names), first=repr(names[0]))
                self.sheet.notes.append(f"{self.sheet.source}: {note}")
        return chosen

    def _read_column(self, position: int) -> ReadColumn | None:
        kind = cells.contents(self.sheet, position).kind
        if kind is Kind.EMPTY:
            self._note("empty", position)
            return None
        if position in self.encoded or kind is Kind.WORDS:
            return self._read_categories(position)
        if kind is Kind.DATES:
            return self._read_dates(position)
        if kind is Kind.TRUTHS:
            return ReadColumn(position, InputKind.TRUTH, cells.numbers(self.sheet, position))
        return self._read_numbers(position)

    def _read_categories(self, position: int) -> ReadColumn | None:
        sheet, labels = self.sheet, cells.labels(self.sheet, position)
        if position not in self.encoded and position not in self.kept:
            if identifiers.are_names(labels):
                self._note("names", position)
                return None
            if len(labels.texts) == 1 and labels.codes.min() == 0:
                self._note("constant", position)
                return None
            self._note("words", position)
        if len(labels.texts) == sheet.n_rows > TINY_TABLE:
            problem = "every row has its own value, so an indicator for each could predict nothing"
            raise sheet.error(HEADER, position, problem, f"Leave it out with --drop {sheet.names[position]!r}.")
        check_count(sheet, position, labels)
        if position not in self.kept:
            check_spellings(sheet, position, labels)
        return ReadColumn(position, InputKind.CATEGORIES, labels)

    def _read_dates(self, position: int) -> ReadColumn:
        sheet, name = self.sheet, self.sheet.names[position]
        if position in self.kept:
            return ReadColumn(position, InputKind.DATE, days(sheet, position))
        hint = f"Leave it out with --drop {name!r}."
        try:
            days(sheet, position)
            hint += f" For a trend over time, --keep {name!r} uses it as a number of days."
        except InputError:
            hint += " For a trend over time, write it as a number, or as year-month-day."
        labels = cells.labels(sheet, position)
        if len(labels.texts) <= identifiers.FEW_CATEGORIES and not identifiers.are_names(labels):
            hint += f" For an effect of each of its {len(labels.texts)} values, give --encode {name!r}."
        raise sheet.error(HEADER, position, f"it holds dates or times, such as {labels.texts[0]!r}", hint)

    def _read_numbers(self, position: int) -> ReadColumn | None:
        name = self.sheet.names[position]
        try:
            values = cells.numbers(self.sheet, position)
        except InputError as error:  # A stray word is an error, unless these are codes of the rows.
            labels = cells.labels(self.sheet, position)
            if not identifiers.are_names(labels) and len(labels.texts) <= MOST_CATEGORIES:
                hint = f"{error.hint} If it holds categories, give --encode {name!r}."
                raise InputError(error.message, hint) from None
            if position in self.kept or not identifiers.is_named_as_identifier(name):
                raise
            self._note("names", position)
            return None
        if position not in self.kept and identifiers.starts_with_whole_number(values):
            if identifiers.is_identifier(name, values):
                self._note("identifier", position)
                return None
            if identifiers.counts_rows(values):
                self._note("counter", position)
            elif identifiers.is_group_number(name, values):
                self._note("group", position)
        return ReadColumn(position, InputKind.NUMBER, values)

    def _note(self, topic: str, position: int) -> None:
        self._noted[topic].append(self.sheet.names[position])
