"""Lists and ranges, and all of their combinations. A grid knows its size before it builds any point."""

import itertools
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from ..errors import InputError
from ..formulas import Formula
from ..parameters import AsWord, Count, Settings
from ..parsing import is_number, number_text, read_number
from .document import Document, KeyPath
from .validation import keys_of, known_keys, shown, validate

T = TypeVar("T")


def _read_end(value: object) -> float | Formula:
    return Formula(value) if isinstance(value, str) and not is_number(value) else read_number(value)


class Range(Settings):
    """Evenly spaced values, both ends included. They are rounded where a key takes whole numbers."""

    start: Annotated[float | str, BeforeValidator(_read_end)] = Field(alias="from", description="First value.")
    to: Annotated[float | str, BeforeValidator(_read_end)] = Field(description="Last value.")
    points: Count = Field(description="How many values.")
    spacing: Annotated[Literal["linear", "log"], AsWord] = Field("linear", description="Even steps, or even ratios.")

    @model_validator(mode="after")
    def _check_ends(self) -> Self:
        numbers = [end for end in (self.start, self.to) if isinstance(end, float)]
        if not all(abs(end) < 1e300 for end in numbers):
            raise ValueError("a range needs finite ends")
        if self.spacing == "log" and any(end <= 0 for end in numbers):
            raise ValueError("a range with log spacing needs positive ends")
        if self.points == 1 and self.start != self.to:
            raise InputError("a range of one point cannot hold both of its ends", "Give more points, or one value.")
        return self

    def values(self, whole: bool) -> list[str]:
        if isinstance(self.start, str) or isinstance(self.to, str):
            return self._formulas()
        spaced = np.geomspace if self.spacing == "log" else np.linspace
        values = spaced(self.start, self.to, self.points).tolist()
        # Twelve digits make the 0.3 of a range the 0.3 that a list would hold.
        return [number_text(round(value) if whole else float(f"{value:.12g}")) for value in values]

    def _formulas(self) -> list[str]:
        """Between ends that are formulas, each value is a formula too."""
        first, last = (end if isinstance(end, str) else number_text(end) for end in (self.start, self.to))
        pattern = "({})^{:.12g} * ({})^{:.12g}" if self.spacing == "log" else "({}) * {:.12g} + ({}) * {:.12g}"
        shares = np.linspace(0, 1, self.points)[1:-1].tolist()
        return [first, *(pattern.format(first, 1 - share, last, share) for share in shares), last]


class Value(NamedTuple):
    """One value of a key as the config gives it, and where it stands."""

    given: object
    place: KeyPath


class Axis:
    """The values of one key: a value, a range, or a list of values and ranges."""

    def __init__(self, document: Document, path: KeyPath, given: object) -> None:
        self.items: list[tuple[str | Range, KeyPath]] = []
        for place, item in entries(document, path, given):
            if isinstance(item, dict):
                keys = known_keys(document, place, item, keys_of(Range))
                self.items.append((validate(document, place, Range, keys), place))
            elif isinstance(item, str):
                self.items.append((item, place))
            else:
                raise document.error(place, f"expected a value or a range, found {shown(item)}")
        if [item for item, _ in self.items].count("0") > 1:  # YAML reads [0,1, 0,5] as four whole numbers.
            raise document.error(path, "the list has 0 twice", "Write a decimal point: 0.5, not 0,5.")
        self.size = sum(item.points if isinstance(item, Range) else 1 for item, _ in self.items)
        self.longest_text = max(len(item) if isinstance(item, str) else 0 for item, _ in self.items)

    def values(self, whole: bool = False) -> list[Value]:
        """Each distinct value once, in the order given."""
        distinct: dict[tuple[type, str], Value] = {}
        for item, place in self.items:
            for text in item.values(whole) if isinstance(item, Range) else [item]:
                distinct.setdefault((type(text), text), Value(text, place))
        return list(distinct.values())


def entries(document: Document, path: KeyPath, given: object) -> list[tuple[KeyPath, object]]:
    """The items of a list with their places. Anything else is a list of one."""
    if not isinstance(given, list):
        return [(path, given)]
    if not given:
        raise document.error(path, "the list is empty")
    return [((*path, index), item) for index, item in enumerate(given)]


@dataclass(frozen=True)
class Kind(Generic[T]):
    """Something that a config can name: its keys, and how to build it from one value for each."""

    keys: Collection[str]
    build: Callable[[dict[str, object]], T]
    # Given a key, its text and the names of the data point's keys: whether that text is meant as a formula.
    is_formula: Callable[[str, str, Collection[str]], bool]
    whole_keys: Collection[str] = ()
    # These take a list, or a text, as their one value.
    unswept_keys: Collection[str] = ()


@dataclass(frozen=True)
class Point(Generic[T]):
    """One value for each key of a kind. Some may be formulas, which wait for a data point."""

    grid: "Grid[T]"
    values: dict[str, Value]

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        """The keys whose values depend on the data point. A formula such as 1/3 is just a number."""
        return {key: formula for key, formula in self._arithmetic().items() if formula.names}

    def _arithmetic(self) -> dict[str, Formula]:
        return {key: value.given for key, value in self.values.items() if isinstance(value.given, Formula)}

    def build(self, variables: Mapping[str, float]) -> T:
        """The thing itself, with each formula evaluated at the data point that `variables` describe."""
        given, formulas = {key: value.given for key, value in self.values.items()}, self._arithmetic()
        results = {key: self._evaluate(key, formula, variables) for key, formula in formulas.items()}
        try:
            return self.grid.kind.build(given | results)
        except InputError as error:
            if not results:
                raise
            found = [_outcome(formula, results[key], variables) for key, formula in formulas.items()]
            raise InputError(error.message, f"The formula {'; '.join(found)}. {error.hint}".strip()) from None

    def _evaluate(self, key: str, formula: Formula, variables: Mapping[str, float]) -> str:
        document, place = self.grid.document, self.values[key].place
        try:
            number = float(formula.require_names(variables).evaluate(variables))
        except InputError as error:
            raise document.error(place, error.message, error.hint) from None
        if not math.isfinite(number):
            raise document.error(place, f"expected a finite number, but {_outcome(formula, str(number), variables)}")
        return number_text(number)


def _outcome(formula: Formula, result: str, variables: Mapping[str, float]) -> str:
    where = ", ".join(f"{name} = {variables[name]:g}" for name in formula.names)
    return f"{formula} is {result} at {where}" if where else f"{formula} is {result}"


class Grid(Generic[T]):
    """Every combination of the values given for a kind."""

    def __init__(self, document: Document, path: KeyPath, kind: Kind[T], given: Mapping[str, object]) -> None:
        self.document, self.path, self.kind = document, path, kind
        # The order of the keys in the file has no bearing on the order of the rows.
        self.given = {key: given[key] for key in kind.keys if key in given}
        self.axes = {
            key: Axis(document, (*path, key), value)
            for key, value in self.given.items()
            if key not in kind.unswept_keys
        }
        self.size = math.prod(axis.size for axis in self.axes.values())

    @property
    def largest_axis(self) -> KeyPath:
        """The place to blame for the size of the grid."""
        if not self.axes:
            return self.path
        return (*self.path, max(self.axes, key=lambda key: self.axes[key].size))

    def longest_texts(self) -> dict[str, int]:
        """For each key, the number of characters in its longest value."""
        return {
            key: self.axes[key].longest_text if key in self.axes else len(str(self.given[key])) for key in self.given
        }

    def points(self, names: Collection[str] = ()) -> Iterator[Point[T]]:
        """`names` are the keys of the data points, which formulas may use."""
        choices = []
        for key, given in self.given.items():
            if key in self.axes:
                values = self.axes[key].values(whole=key in self.kind.whole_keys)
                choices.append([self._with_formula(key, value, names) for value in values])
            else:
                choices.append([Value(given, (*self.path, key))])
        for combination in itertools.product(*choices):
            yield Point(self, dict(zip(self.given, combination, strict=True)))

    def _with_formula(self, key: str, value: Value, names: Collection[str]) -> Value:
        text = value.given
        if not isinstance(text, str) or is_number(text) or not self.kind.is_formula(key, text, names):
            return value
        try:
            return Value(Formula(text).require_names(names), value.place)
        except InputError as error:
            raise self.document.error(value.place, f"{error.message}, in {shown(text)}", error.hint) from None
