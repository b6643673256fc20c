"""What an estimator provides."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from ..datasets.base import DataModel
from ..datasets.sample import Sample
from ..errors import NoTheory
from ..parameters import Component
from ..solvers.fit import Fit
from ..theory import Limit, Population


class Estimator(Component):
    # Columns beyond the common ones: `report` gives them for a fit, and `Limit` for the theory.
    extra_measures: ClassVar[tuple[str, ...]] = ()
    # The time of a fit, in draws of its data. It only sizes batches.
    cost: ClassVar[float] = 0.5

    def unscaled(self, eta: float) -> Self:
        """The estimator whose fit of X, times η, is this one's fit of X/η."""
        return self

    def fit(self, sample: Sample, companions: Sequence[Any]) -> Fit:
        """`companions` are the estimators of this class that fit the same sample. They may share
        work, but must not change a bit of the result."""
        raise NotImplementedError

    def report(self, sample: Sample, fit: Fit) -> dict[str, float]:
        return {}

    def check(self, data: DataModel) -> None:
        """Raise ValueError if this estimator cannot fit that data."""
        if data.only_estimators and self.name not in data.only_estimators:
            raise ValueError(f"{data.name} data takes only the estimator {', '.join(data.only_estimators)}")

    def predict(self, data: DataModel) -> Limit:
        if not data.attacks_features:
            raise NoTheory(f"on {data.name} data there is theory for adversarial training only")
        return self.limit(data.population(), data.n)

    def limit(self, population: Population, n: int) -> Limit:
        raise NoTheory(f"there is no theory for the estimator {self.label}")
