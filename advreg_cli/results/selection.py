"""How figures and claims name rows and quantities."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from ..errors import InputError
from ..parameters import AsWord, Number, Settings
from .quantities import BUILT_IN, Catalogue


def as_list(value: Any) -> Any:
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
    """Keys in any letter case."""

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, given: Any) -> Any:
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


def _read_choice(value: Any) -> Any:
    if isinstance(value, dict):
        return Interval.model_validate(value)
    if isinstance(value, list) or value is None:
        raise ValueError("expected a value or an interval")
    return value if isinstance(value, Interval) else str(value)


Choices = Annotated[list[Annotated[str | Interval, BeforeValidator(_read_choice)]], BeforeValidator(as_list)]
Where = dict[Name, Choices]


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
