"""What an estimator provides to a sweep."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import Field

from ..datasets.base import DataModel
from ..datasets.sample import Sample
from ..errors import NoTheory
from ..parameters import Component
from ..solvers.fit import Fit
from ..theory import Limit, Population


class Estimate(NamedTuple):
    """A fit of the unscaled inputs, the δ or penalty that it used, and any numbers that a user's code reported."""

    fit: Fit
    strength: float = math.nan
    own: Mapping[str, object] = {}


class Estimator(Component):
    """An estimator with one value for each of its keys. It fits unscaled inputs: see `unscaled`."""

    # The columns of the results that only this estimator fills.
    extra_columns: ClassVar[tuple[str, ...]] = ()
    # A strength s on the inputs X/η acts as s·η^power does on X.
    strength_power: ClassVar[int] = 0
    # The time of one fit, in draws of its data. It only sizes batches.
    cost: ClassVar[float] = 0.5
    # Whether its fits use the theory, and so must be computed again when the theory changes.
    fits_with_theory: ClassVar[bool] = False

    legend: str = Field("", alias="label", max_length=200, description="Its name in figures. This is not swept.")

    def parameters(self) -> dict[str, Any]:
        values = super().parameters()
        del values["legend"]
        return values

    @property
    def given_strength(self) -> float:
        """Its absolute δ or penalty. NaN if it has none, or one that differs from draw to draw."""
        return math.nan

    @property
    def training_radius(self) -> float:
        """The radius that `attack: {delta: train}` stands for. NaN if there is no such number."""
        return math.nan

    @property
    def cross_validates(self) -> bool:
        """Whether an estimate takes many fits, of several copies of the data."""
        return False

    @property
    def fitted_intercepts(self) -> int:
        """1 if it fits an intercept, which uses up the freedom of one training row."""
        return 0

    def unscaled(self, eta: float) -> Self:
        """The estimator whose fit of X, times η, is this one's fit of X/η."""
        return self

    def idle_keys_on(self, data: DataModel) -> dict[str, str]:
        """The keys that have no effect on this data, each with the reason."""
        return {}

    def check(self, data: DataModel) -> None:
        """Raise ValueError if this estimator cannot fit that data."""
        if data.only_estimators and self.name not in data.only_estimators:
            raise ValueError(f"{data.name} data takes only the estimator {', '.join(data.only_estimators)}")

    def estimate(self, sample: Sample) -> Estimate:
        """Fit a sample. Other estimators may share work through it, but must not change a bit of the result."""
        raise NotImplementedError

    def predict(self, data: DataModel) -> Limit:
        """The theory of this estimator on that data. Raises NoTheory where there is none."""
        if not data.attacks_features:
            raise NoTheory(f"on {data.name} data there is theory for adversarial training only")
        return self.limit(data.population(), self.rows_in_theory(data))

    def rows_in_theory(self, data: DataModel) -> int:
        """The n to ask the theory about."""
        rows = data.n - self.fitted_intercepts
        if rows <= 1:  # The theory reads n = 1 as the limit itself, with every size counted per row.
            raise NoTheory("there are too few training rows for a large-size limit")
        return rows

    def limit(self, population: Population, n: int) -> Limit:
        raise NoTheory(f"there is no theory for the estimator {self.label}")
