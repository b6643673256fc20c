from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from .. import theory
from ..attacks import norm
from ..datasets.base import DataModel
from ..datasets.sample import Sample
from ..parameters import AsWord, Exponent, NonNegative
from ..solvers.adversarial import Trainer
from ..solvers.fit import Fit
from ..solvers.interpolation import INTERPOLATES, interpolation_radius
from .base import Estimator


class Adversarial(Estimator):
    """Adversarial training, Eq. (37): least squares under the worst attack on each training row."""

    name = "adversarial"
    extra_measures = ("radius", "zero_residuals")
    cost = 5

    p: Exponent = Field(description="Norm of the attack trained against, from 1 to `inf`.")
    delta: NonNegative = Field(description="Its radius, in `unit`.")
    unit: Annotated[Literal["absolute", "zero", "interpolation"], AsWord] = Field(
        "absolute",
        description="Makes `delta` a multiple of each data set's own radius where β̂ = 0, or where interpolation ends.",
    )
    intercept: bool = Field(False, description="Fit an intercept, neither penalised nor attacked.")

    def unscaled(self, eta: float) -> Self:
        return self.model_copy(update={"delta": self.delta * eta}) if self.unit == "absolute" else self

    def check(self, data: DataModel) -> None:
        super().check(data)
        data.attack_measures(self.p, self.delta)

    def fit(self, sample: Sample, companions: Sequence[Any]) -> Fit:
        # No warm start: the last bits would depend on which other radii are in the sweep.
        fit = self._trainer(sample).fit(self._radius(sample))
        return replace(fit, coef=sample.attacked_design()[1](fit.coef))

    def report(self, sample: Sample, fit: Fit) -> dict[str, float]:
        zeros = np.abs(sample.residual(fit)) <= INTERPOLATES * norm(sample.y, np.inf)
        return {"radius": self._radius(sample), "zero_residuals": np.count_nonzero(zeros) / len(zeros)}

    def _trainer(self, sample: Sample) -> Trainer:
        design = sample.attacked_design()[0]
        return sample.shared((self.p, self.intercept), lambda: Trainer(design, sample.y, self.p, self.intercept))

    def _radius(self, sample: Sample) -> float:
        trainer = self._trainer(sample)
        if self.unit == "interpolation":
            return self.delta * sample.shared(trainer, lambda: interpolation_radius(trainer))
        return self.delta * (trainer.zero_radius if self.unit == "zero" else 1.0)

    def predict(self, data: DataModel) -> theory.Limit:
        population, radius = data.population(), self.delta
        if self.unit != "absolute":
            if self.p != 2:
                raise theory.NoTheory("the borders of the regimes are known for p = 2")
            border = theory.zero_radius if self.unit == "zero" else theory.interpolation_radius
            radius *= border(population, data.n)
        return theory.adversarial(population, data.n, self.p, radius)
