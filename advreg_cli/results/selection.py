"""How figures and claims name rows and quantities."""

import math
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from ..errors import suggest
from ..parameters import Number, Settings


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _known_name(name: str, info: ValidationInfo) -> str:
    """With no list of names, as when a stored config is read back, any name passes."""
    names = (info.context or {}).get("names")
    if names is None or name in names:
        return name
    if name.casefold() in names:
        return name.casefold()
    raise ValueError(f"expected a column or a quantity. {suggest(name, names)}")


Name = Annotated[str, AfterValidator(_known_name)]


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
