"""Lists and ranges, and all of their combinations."""

import itertools
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

import numpy as np
from pydantic import Field, model_validator

from ..parameters import AsWord, Count, Number, Settings
from ..parsing import number_text
from .document import Document, KeyPath
from .validation import keys_of, known_keys, shown, validate

MOST_GRID_POINTS = 1_000_000
T = TypeVar("T")


class Range(Settings):
    """Evenly spaced values, both ends included. They are rounded where a key takes whole numbers."""

    start: Number = Field(alias="from", description="First value.")
    to: Number = Field(description="Last value.")
    points: Count = Field(le=MOST_GRID_POINTS, description="How many values.")
    spacing: Annotated[Literal["linear", "log"], AsWord] = Field("linear", description="Even steps, or even ratios.")

    @model_validator(mode="after")
    def _check_ends(self) -> Self:
        if not math.isfinite(self.to - self.start):
            raise ValueError("a range needs finite ends")
        if self.spacing == "log" and min(self.start, self.to) <= 0:
            raise ValueError("a range with log spacing needs positive ends")
        return self

    def values(self, whole: bool) -> list[str]:
        values = (np.geomspace if self.spacing == "log" else np.linspace)(self.start, self.to, self.points)
        # Twelve digits make the 0.3 of a range the 0.3 that a list would hold.
        return [number_text(round(value) if whole else float(f"{value:.12g}")) for value in values.tolist()]


@dataclass(frozen=True)
class Kind(Generic[T]):
    """Something that a config can name: its keys, and how to build it from one value for each."""

    keys: Collection[str]
    build: Callable[[dict[str, Any]], T]
    whole_keys: Collection[str] = ()
    list_keys: Collection[str] = ()


class Grid(Generic[T]):
    """Every combination of the values given for a kind. Its size is known before any point is built."""

    def __init__(self, document: Document, path: KeyPath, kind: Kind[T], given: dict[str, Any]) -> None:
        # The order of the keys in the file has no bearing on the order of the rows.
        self.kind, self.given = kind, {key: given[key] for key in kind.keys if key in given}
        self.axes = [
            [value] if key in kind.list_keys else swept(document, (*path, key), value, key in kind.whole_keys)
            for key, value in self.given.items()
        ]
        self.size = math.prod(map(len, self.axes))

    def points(self) -> list[T]:
        return [self.kind.build(dict(zip(self.given, point, strict=True))) for point in itertools.product(*self.axes)]


def check_grid_size(document: Document, path: KeyPath, size: int) -> None:
    if size > MOST_GRID_POINTS:
        raise document.error(
            path, f"the grid has {size:,} points, above the limit of {MOST_GRID_POINTS:,}", "Split the sweep."
        )


def swept(document: Document, path: KeyPath, given: Any, whole: bool = False) -> list[str]:
    """The values of one key: a value, a range, or a list of values and ranges."""
    values: list[str] = []
    for index, item in enumerate(given if isinstance(given, list) else [given]):
        place = (*path, index) if isinstance(given, list) else path
        if isinstance(item, dict):
            values += validate(document, place, Range, known_keys(document, place, item, keys_of(Range))).values(whole)
        elif isinstance(item, str):
            values.append(item)
        else:
            raise document.error(place, f"expected a value or a range, found {shown(item)}")
        check_grid_size(document, path, len(values))
    if not values:
        raise document.error(path, "the list is empty")
    return list(dict.fromkeys(values))
