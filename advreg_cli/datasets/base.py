"""What a data model provides."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import BeforeValidator, Field, ModelWrapValidatorHandler, ValidationInfo, model_validator

from ..attacks import dual_exponent
from ..errors import NoTheory, suggest
from ..parameters import LARGEST_COUNT, Component, Count, Positive
from ..parsing import number_text, read_number, read_word
from ..theory import Limit, Population
from .sample import Sample

SCALINGS = ("none", "sqrt", "sqrtlog")


def _read_scaling(value: object) -> str:
    word = str(read_word(value)).replace("-", "")
    if word in SCALINGS:
        return word
    try:
        exponent = read_number(value)
    except ValueError:
        raise ValueError(f"expected none, sqrt, sqrtlog or a number. {suggest(word, SCALINGS)}") from None
    if abs(exponent) > 5:
        raise ValueError("expected an exponent from -5 to 5")
    return number_text(exponent)


class DataModel(Component):
    """A source of training sets, with one value for each of its keys.

    Everything is computed on unscaled inputs. The runner applies `scaling` afterwards, since a fit of x/η is η times a
    fit of x at another strength.
    """

    # The estimators that this model allows; empty for all.
    only_estimators: ClassVar[tuple[str, ...]] = ()
    # False if the attacker acts elsewhere. `population` then describes `Sample.attacked_design`.
    attacks_features: ClassVar[bool] = True
    # Keys that have no effect unless the config has an attack.
    attack_keys: ClassVar[frozenset[str]] = frozenset()

    n: Count = Field(description="Training rows.")
    m: Count = Field(0, description="Features. Give this or `ratio`.")
    ratio: Positive = Field(math.nan, description="m/n; m is rounded to a whole number, at least 1.")
    scaling: Annotated[str, BeforeValidator(_read_scaling)] = Field(
        "none", description="Inputs are divided by η(m): `none`, `sqrt`, `sqrtlog`, or a number a for m^a."
    )

    @model_validator(mode="wrap")
    @classmethod
    def _complete(
        cls, values: dict[str, object], validate: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        """The model is frozen, so it is built twice: as given, and then with the values that follow from those."""
        model = validate(values)
        if missing := model.worked_out(info):
            model = validate(values | missing)
        if model.eta == 0:
            raise ValueError("scaling sqrtlog needs m ≥ 2, since √(log 1) = 0")
        return model

    def worked_out(self, info: ValidationInfo) -> dict[str, object]:
        """The fields that the config left to be worked out. `info.context` has the config's folder and its tables."""
        return {} if self.m else {"m": self.number_of_features(self.n)}

    def number_of_features(self, n: int) -> int:
        """m, from `m` or from `ratio`."""
        if not self.m and math.isnan(self.ratio):
            raise ValueError("give the number of features, as m or as ratio (m/n)")
        if self.ratio * n > LARGEST_COUNT:
            raise ValueError(f"ratio × n is above the limit of {LARGEST_COUNT:.0e} features")
        return self.m or max(1, round(self.ratio * n))

    @property
    def response_keys(self) -> frozenset[str]:
        """The keys that change y alone, so that all of their values share one draw of X."""
        return frozenset()

    @property
    def eta(self) -> float:
        """η, by which `scaling` divides the inputs."""
        if self.scaling == "sqrtlog":
            return math.sqrt(math.log(self.m))
        return self.m ** float({"none": 0, "sqrt": 0.5}.get(self.scaling, self.scaling))

    def identity(self) -> dict[str, object]:
        return {key: value for key, value in super().identity().items() if key not in ("ratio", "scaling")}

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        """Draw once. The function returned gives the sample of any model that differs from this one
        in `response_keys` alone."""
        raise NotImplementedError

    def population(self) -> Population:
        """The model as the theory sees it. Raises NoTheory if there is none."""
        # A plug-in's arguments cannot be hashed, and it keeps its own answers.
        return self.build_population() if self.is_external else _recent_population(self)

    def build_population(self) -> Population:
        """What a model with a theory overrides, so that `population` can keep the answer."""
        raise NoTheory(f"there is no theory for {self.label} data")

    def idle_keys(self) -> dict[str, str]:
        """The keys that have no effect at this data point, each with the reason."""
        return {}

    def check_attack_norm(self, p: float) -> None:
        """Raise ValueError if this model has no ℓp attack, to train against or to test with."""

    def check_attack(self, p: float, delta: float) -> None:
        """Raise ValueError if this model cannot give the risk under that attack."""
        self.check_attack_norm(p)

    @property
    def runs_real_attack(self) -> bool:
        """Whether its samples have an `attack_ratio`."""
        return False

    def predicted_attack_norm(self, limit: Limit, p: float) -> float:
        """The theory's counterpart of `Sample.attack_norm`."""
        return limit.norm(dual_exponent(p))

    def draw_entries(self) -> float:
        """The numbers that one draw holds, for the estimates of time and memory."""
        return self.n * self.m


@lru_cache(maxsize=4)
def _recent_population(model: DataModel) -> Population:
    """The estimators of a data point ask for its population one after the other."""
    return model.build_population()
