"""The base of everything that a config can name, and the types of its values.

Configs reach these models as text, so that `1e-3`, `inf` and `010` mean what people mean by them.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from .parsing import read_number, read_whole_number, read_word

LARGEST_COUNT = 10**12


def _moderate(number: float) -> float:
    if number and not 1e-100 <= abs(number) <= 1e100:
        raise ValueError("expected 0, or a size from 1e-100 to 1e100")
    return number


AsNumber, AsWholeNumber, AsWord = map(BeforeValidator, (read_number, read_whole_number, read_word))
Number = Annotated[float, AsNumber]
NonNegative = Annotated[float, Field(ge=0), AsNumber, AfterValidator(_moderate)]
Positive = Annotated[float, Field(gt=0), AsNumber, AfterValidator(_moderate)]
Exponent = Annotated[float, Field(ge=1), AsNumber]
Count = Annotated[int, Field(ge=1, le=LARGEST_COUNT), AsWholeNumber]
Natural = Annotated[int, Field(ge=0, le=LARGEST_COUNT), AsWholeNumber]


def size_or_word(*words: str) -> BeforeValidator:
    """Reads a radius or a penalty: a number from 0 on, or one of these words."""

    def read(value: object) -> float | str:
        if read_word(value) in words:
            return read_word(value)
        try:
            number = read_number(value)
        except ValueError as error:
            raise ValueError(f"{error}. It may also be {', '.join(words)} or a formula, such as 1 / sqrt(n).") from None
        if number < 0:
            raise ValueError("expected greater than or equal to 0")
        return _moderate(number)

    return BeforeValidator(read)


class Settings(BaseModel):
    """Frozen, and strict about keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Component(Settings):
    """A data model or an estimator. Giving a subclass a `name` is all that registers it."""

    name: ClassVar[str] = ""
    is_external: ClassVar[bool] = False

    def parameters(self) -> dict[str, Any]:
        """The values that become columns of the results."""
        return {key: getattr(self, key) for key in _shown_fields(type(self))}

    def identity(self) -> dict[str, Any]:
        """All that decides what this component computes: what the cache knows it by."""
        return {"": self.name, **self.parameters()}

    @property
    def label(self) -> str:
        """Its name in the results."""
        return self.name


@cache
def _shown_fields(model: type[Settings]) -> list[str]:
    return [key for key, field in model.model_fields.items() if not field.exclude]


C = TypeVar("C", bound=Component)


@cache
def components_in(package: str, base: type[C]) -> dict[str, type[C]]:
    """The named subclasses of `base` in the modules of `package`."""
    modules = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    members = [member for module in modules for member in vars(import_module(module.name)).values()]
    return {kind.name: kind for kind in members if isinstance(kind, type) and issubclass(kind, base) and kind.name}
