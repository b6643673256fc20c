import math
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from .. import theory
from ..datasets.base import DataModel
from ..datasets.sample import Sample
from ..fitting import methods
from ..fitting.selection import choose_strength
from ..fitting.training_set import TrainingSet
from ..parameters import AsWord, Exponent, size_or_word
from .base import Estimate
from .regularised import Regularised, training_set


class Adversarial(Regularised):
    """Adversarial training, Eq. (37): least squares under the worst attack on each training row."""

    name = "adversarial"
    strength_key = "delta"
    extra_columns = ("radius", "zero_residuals")
    cost = 5

    p: Exponent = Field(description="Norm of the attack trained against, from 1 to `inf`.")
    delta: Annotated[float | Literal["cv", "auto"], size_or_word("cv", "auto")] = Field(
        description="Its radius, in `unit`. `cv` and `auto` choose it on each draw, as they do in `advreg fit`."
    )
    unit: Annotated[Literal["absolute", "zero", "interpolation"], AsWord] = Field(
        "absolute",
        description="Makes `delta` a multiple of each data set's own radius where β̂ = 0, or where interpolation ends.",
    )

    @property
    def method(self) -> methods.Adversarial:
        return methods.Adversarial(self.p)

    @property
    def given_strength(self) -> float:
        return super().given_strength if self.unit == "absolute" else math.nan

    @property
    def training_radius(self) -> float:
        return self.given_strength

    def idle_keys_on(self, data: DataModel) -> dict[str, str]:
        if isinstance(self.delta, str):
            return {"unit": f"`{self.delta}` chooses the radius itself"}
        if self.unit == "interpolation" and data.m < data.n and data.parameters().get("sigma2") != 0:
            return {"unit": "with m < n no fit interpolates, so every multiple of that radius is 0"}
        return {}

    def check(self, data: DataModel) -> None:
        super().check(data)
        data.check_attack_norm(self.p)

    def estimate(self, sample: Sample) -> Estimate:
        design, restore_coef = sample.attacked_design()
        rows = training_set(sample, design, intercept=self.intercept)
        radius = self._radius(sample, rows)
        fit = rows.fit(self.method, radius)
        return Estimate(replace(fit, coef=restore_coef(fit.coef)), radius)

    def _radius(self, sample: Sample, rows: TrainingSet) -> float:
        if isinstance(self.delta, str) or self.unit == "absolute":
            return choose_strength(rows, self.method, self.delta)
        if self.unit == "zero":
            return self.delta * rows.zero_strength(self.method)
        return self.delta * sample.shared((rows, self.p), lambda: rows.interpolation_radius(self.p))

    def predict(self, data: DataModel) -> theory.Limit:
        self.require_given_strength()
        population, n, radius = data.population(), self.rows_in_theory(data), float(self.delta)
        if self.unit != "absolute":
            if self.p != 2:
                raise theory.NoTheory("the borders of the regimes are known for p = 2")
            border = theory.zero_radius if self.unit == "zero" else theory.interpolation_radius
            radius *= border(population, n)
        return theory.adversarial(population, n, self.p, radius)
