"""Choosing rows of the table, splitting them into curves, and summarising the realizations."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..array_types import Column, Vector
from ..parsing import read_number, read_word
from .columns import ATTACK, THEORY
from .quantities import DERIVED, depends_on_attack, is_predicted
from .selection import Interval


class Summary(NamedTuple):
    """For each value of the key along a curve, in rising order: the quartiles over the realizations."""

    along: Column
    low: Vector
    median: Vector
    high: Vector


def group_numbers(columns: Iterable[Column], length: int) -> Column:
    """A number for each row, equal where all the columns are. NaN equals NaN."""
    numbers = np.zeros(length, dtype=np.intp)
    for column in columns:
        values, codes = np.unique(column, return_inverse=True)
        if len(values) > 1:
            numbers = np.unique(numbers * len(values) + codes, return_inverse=True)[1]
    return numbers


def is_absent(value: Any) -> bool:
    """Whether a key does not apply to a row, as `penalty` to the minimum-norm estimator."""
    return value == "" or value != value


class Rows:
    """Some rows of a table. Indexing gives a column or a derived quantity; NaN if there is none."""

    def __init__(self, table: Mapping[str, Column], index: Column | None = None) -> None:
        self.table, self.index = table, np.arange(len(table["realization"])) if index is None else index
        names = list(table)
        self.keys = names[: names.index("realization")]

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, name: str) -> Column:
        if name in self.table:
            return self.table[name][self.index]
        if name in DERIVED:
            with np.errstate(all="ignore"):
                return DERIVED[name].compute(self.__getitem__)
        return np.full(len(self), math.nan)

    def subset(self, chosen: Column) -> Self:
        return type(self)(self.table, self.index[chosen])

    def first(self, key: str) -> Any:
        return self.table[key][self.index[0]].item() if key in self.table else math.nan

    def distinct(self, key: str) -> list[Any]:
        """The values that a key takes, in the order of the rows."""
        column = self[key]
        values = column[np.sort(np.unique(column, return_index=True)[1])].tolist()
        return [value for value in values if not is_absent(value)]

    def where(self, conditions: Mapping[str, Sequence[str | Interval]]) -> Self:
        rows = self
        for key, choices in conditions.items():
            rows = rows.subset(
                np.logical_or.reduce([np.zeros(len(rows), bool), *(rows.matches(key, c) for c in choices)])
            )
        return rows

    def matches(self, key: str, choice: str | Interval) -> Column:
        column = self[key]
        if column.dtype.kind == "U":
            names = [value for value in np.unique(column).tolist() if read_word(value) == read_word(choice)]
            return np.isin(column, names)
        if isinstance(choice, Interval):
            return (column >= choice.start - 1e-9 * abs(choice.start)) & (column <= choice.to + 1e-9 * abs(choice.to))
        with suppress(ValueError):
            found = np.isclose(column, read_number(choice), rtol=1e-9, atol=0)
            return found | self.matches("asked_ratio", choice) if key == "ratio" else found
        return np.zeros(len(self), bool)

    def holding(self, names: Iterable[str]) -> Self:
        """Without the rows of theory alone, unless theory is all that these quantities need."""
        return self.simulated if any(name not in self.keys and not is_predicted(name) for name in names) else self

    @cached_property
    def simulated(self) -> Self:
        return self.subset(self["realization"] != THEORY)

    def swept_keys(self) -> list[str]:
        """The keys that vary. Of m, ratio and asked_ratio, the one that was chosen stands for all."""
        by_ratio = bool(len(self)) and bool(np.isfinite(self["asked_ratio"]).all())
        implied = ("ratio", "m" if by_ratio else "asked_ratio")
        return [key for key in self.keys if key not in implied and len(np.unique(self[key])) > 1]

    def curve_keys(self, along: str, names: Iterable[str]) -> list[str]:
        """The keys that tell one curve of these quantities from another."""
        keys = self.swept_keys()
        if not any(map(depends_on_attack, [along, *names])):
            keys = [key for key in keys if key not in ATTACK]
        if along in ("m", "ratio", "asked_ratio"):
            along = next((key for key in ("asked_ratio", "m", "n") if key in keys), along)
        # `attack: {delta: train}` ties two keys together.
        if {"delta", "train_delta"} <= {*keys} and np.array_equal(self["delta"], np.nan_to_num(self["train_delta"])):
            keys.remove("train_delta" if along == "delta" else "delta")
        return [key for key in keys if key != along]

    def split(self, keys: Iterable[str]) -> list[Self]:
        """A group for each combination of the keys' values, in the order of the rows."""
        if not len(self):
            return []
        numbers = group_numbers((self[key] for key in keys), len(self))
        order = np.argsort(numbers, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)
        return [self.subset(group) for group in sorted(groups, key=lambda group: group[0])]

    def summarise(self, values: Column, along: str) -> Summary:
        """NaN values are left out; a point with none left is NaN."""
        # Each realization counts once, however many attacks repeat it.
        points, numbers = np.unique(self[along], return_inverse=True)
        realizations = self["realization"] - THEORY
        once = np.unique(numbers * (realizations.max(initial=0) + 1) + realizations, return_index=True)[1]
        values, numbers = np.asarray(values, dtype=float)[once], numbers[once]
        ordered = values[np.lexsort((values, numbers))]
        sizes = np.bincount(numbers, minlength=len(points))
        counts = np.bincount(numbers[~np.isnan(values)], minlength=len(points))
        positions = np.cumsum(sizes) - sizes + np.outer((0.25, 0.5, 0.75), np.maximum(counts - 1, 0))
        below, above = ordered[np.floor(positions).astype(int)], ordered[np.ceil(positions).astype(int)]
        with np.errstate(invalid="ignore"):
            quartiles = np.where(above == below, below, below + (above - below) * (positions % 1))
        return Summary(points, *quartiles)
