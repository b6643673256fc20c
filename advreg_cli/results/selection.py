"""How figures and claims name rows and quantities."""

import math
from contextlib import suppress
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from ..array_types import Column, Mask
from ..errors import InputError
from ..formulas import Formula
from ..parameters import AsWord, Number, Settings
from ..parsing import read_number, read_word
from .quantities import BUILT_IN, Catalogue

# Numbers this close, relative to their size, are one value of a key.
SAME_VALUE = 1e-9

# What the config gave for a key: a number, a word, or the text of a formula.
Setting = str | float


def as_list(value: object) -> object:
    """One value stands for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def catalogue_in(info: ValidationInfo) -> Catalogue:
    """The names that a figure or a claim is checked against. With none in the context, any name passes."""
    return (info.context or {}).get("catalogue", Catalogue(BUILT_IN, is_open=True))


def _read_name(text: str, info: ValidationInfo) -> str:
    return catalogue_in(info).spelling(text)


# A column, a derived quantity, or a formula of those.
Name = Annotated[str, AfterValidator(_read_name)]
SummaryKind = Annotated[Literal["median", "mean"], AsWord]


class Options(Settings):
    """Settings of a figure or a claim, whose keys may be in any letter case."""

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            raise ValueError("expected keys and values")
        folded = {key.casefold().replace("-", "_"): value for key, value in given.items() if value is not None}
        if len(folded) < sum(value is not None for value in given.values()):
            raise ValueError("a key is given twice, in two spellings")
        return folded


class Interval(Options):
    """The values between two ends, both included. An end that is left out is open."""

    start: Number = Field(-math.inf, alias="from", description="Lower end.")
    to: Number = Field(math.inf, description="Upper end.")


def _read_choice(value: object) -> str | Interval:
    if isinstance(value, dict):
        return Interval.model_validate(value)
    if isinstance(value, list) or value is None:
        raise ValueError("expected a value or an interval")
    return value if isinstance(value, Interval) else str(value)


Choices = Annotated[list[Annotated[str | Interval, BeforeValidator(_read_choice)]], BeforeValidator(as_list)]
Where = dict[Name, Choices]


def matching(column: Column, choice: Setting | Interval) -> Mask:
    """Which values of a column are the one that `where` names, or lie in its interval."""
    if column.dtype.kind == "U":
        wanted = _plain_spelling(str(choice))
        return np.isin(column, [text for text in np.unique(column).tolist() if _plain_spelling(text) == wanted])
    if isinstance(choice, Interval):
        low, high = choice.start - SAME_VALUE * abs(choice.start), choice.to + SAME_VALUE * abs(choice.to)
        return (column >= low) & (column <= high)
    with suppress(ValueError):
        return np.isclose(column, read_number(choice), rtol=SAME_VALUE, atol=0)
    return np.zeros(len(column), dtype=bool)


def _plain_spelling(text: str) -> str:
    """One text for `Min_Norm` and `min-norm`, and one for `1/n` and `1 / n`."""
    with suppress(InputError):
        text = Formula(text).canonical
    return read_word(text.replace(" - ", "-"))


class Best(Options):
    """Oracle tuning: at each point of a curve, keep the value of one key that gives the least of a quantity."""

    over: Name = Field(description="The key to tune, or `strength` for each estimator's own `delta` or `penalty`.")
    by: Name = Field("risk", description="The quantity to make least. To make one greatest, write `-name`.")

    @model_validator(mode="after")
    def _check_roles(self, info: ValidationInfo) -> Self:
        catalogue = catalogue_in(info)
        is_known = self.over in catalogue.declared or not catalogue.is_open
        if is_known and not catalogue.describe(self.over).is_key and self.over != "strength":
            raise InputError(f"`over` needs a key of the sweep or `strength`, and {self.over} is neither")
        if catalogue.is_fixed(self.over):
            raise InputError(
                f"`best` has nothing to choose from, as {self.over} is not swept",
                "An estimator's own `delta` or `penalty` is `strength` here.",
            )
        if catalogue.describe(self.by).role in ("input", "record"):
            raise InputError(f"`by` needs a measurement or a prediction, and {self.by} is neither")
        return self
