"""How a column of a table enters a linear model."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..array_types import Mask, Vector

# The category of the rows that have no value, when missing values are filled.
BLANK = "(missing)"


class InputKind(StrEnum):
    NUMBER = "number"
    DATE = "date"  # counted in days since 1970
    TRUTH = "truth"  # true is 1, and false is 0
    CATEGORIES = "categories"


@dataclass(frozen=True)
class Input:
    """A column of the table. It is one *feature*, which is a column of X, or else an indicator for each category."""

    column: str
    kind: InputKind = InputKind.NUMBER
    categories: tuple[str, ...] = ()

    @property
    def features(self) -> list[str]:
        if self.kind is InputKind.CATEGORIES:
            return [f"{self.column}={category}" for category in self.categories]
        return [self.column]

    @property
    def is_continuous(self) -> bool:
        """Whether a row stays a real row when this column moves by a small amount."""
        return self.kind in (InputKind.NUMBER, InputKind.DATE)


def feature_names(inputs: Sequence[Input]) -> list[str]:
    return [feature for source in inputs for feature in source.features]


def feature_slices(inputs: Sequence[Input]) -> list[slice]:
    """For each input, where its features stand among the columns of X."""
    slices, start = [], 0
    for source in inputs:
        slices.append(slice(start, start + len(source.features)))
        start = slices[-1].stop
    return slices


def for_each_feature(inputs: Sequence[Input], values: Sequence[float] | Vector) -> Vector:
    """One value for each input, repeated for each of its features."""
    return np.repeat(np.asarray(values, dtype=float), [len(source.features) for source in inputs])


def continuous_features(inputs: Sequence[Input]) -> Mask:
    """True for the features that an attacker can move by δ."""
    return for_each_feature(inputs, [source.is_continuous for source in inputs]) > 0
