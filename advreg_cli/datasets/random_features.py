import math
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
import scipy
from pydantic import Field, model_validator

from .. import theory
from ..array_types import Matrix, Vector
from ..errors import FitError
from ..parameters import AsWord, Count, Natural
from ..parsing import number_text
from ..solvers.design import Design
from ..solvers.fit import Fit
from ..theory.random_features import NONLINEAR_VARIANCE, RELU_MEAN, moments, unit_rows
from .linear import LinearModel
from .sample import Sample

ATTACK_STEPS = 10


class RandomFeatures(LinearModel):
    """m shifted ReLU features of an input x ~ N(0, I) in d dimensions, and y = x·β + noise. The
    attacker moves the input within an ℓ2 ball; to first order that shifts a prediction by δ‖Jθ‖₂."""

    name = "random-features"
    attacks_features = False
    attack_keys = frozenset({"attack_points"})

    d: Count = Field(20, ge=2, description="Dimension of the input.")
    features: Annotated[Literal["relu", "gaussian"], AsWord] = Field(
        "relu", description="The network, or its Gaussian equivalent Wx/2 + noise."
    )
    attack_points: Natural = Field(
        0, le=100_000, description="Fresh points for a real gradient attack, which fills `attack_ratio`."
    )

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        if self.scaling != "none":
            raise ValueError("random-features data takes no scaling: its attacker moves the input, not the features")
        if self.attack_points and self.features != "relu":
            raise ValueError("attack_points needs features: relu")
        return self

    def draw(self, rng: np.random.Generator) -> Callable[[Any], Sample]:
        return _Network(self, rng).sample

    def population(self) -> theory.Population:
        return theory.random_features(self.m, self.d, self.r2, self.sigma2, gaussian=self.features != "relu")

    def check_attack_norm(self, p: float) -> None:
        if p != 2:
            raise ValueError("random-features data is attacked in the ℓ2 norm of its input, so p must be 2")

    @property
    def runs_real_attack(self) -> bool:
        return self.attack_points > 0

    def attack_measures(self, p: float, delta: float) -> dict[str, str]:
        if p != 2:
            raise ValueError("random-features data is attacked in the ℓ2 norm of its input, so p must be 2")
        real = {"attack_ratio": f"attack_{number_text(delta)}"} if self.attack_points else {}
        return {"norm_q": "input_gradient", **real}

    def predicted(self, measure: str, limit: theory.Limit) -> float:
        return limit.norm(2) if measure == "input_gradient" else math.nan

    def draw_entries(self) -> float:
        return (2 * self.n + 2 * self.m + self.d + self.attack_points) * self.m + self.n * self.d


def _relu_features(inputs: Matrix, weights: Matrix) -> Matrix:
    return np.maximum(inputs @ weights.T, 0) - RELU_MEAN


class _Network:
    """One draw of the weights, the inputs and the noise."""

    def __init__(self, model: RandomFeatures, rng: np.random.Generator) -> None:
        self.weights, self.direction = unit_rows(model.m, model.d, rng), model.direction(model.d, rng)
        self.inputs, self.noise = rng.standard_normal((model.n, model.d)), rng.standard_normal(model.n)
        self.gradient, self.covariance = moments(self.weights, model.features != "relu")
        if model.features == "relu":
            X = _relu_features(self.inputs, self.weights)
        else:
            X = self.inputs @ self.weights.T / 2
            X += math.sqrt(NONLINEAR_VARIANCE) * rng.standard_normal(X.shape)
        self.design = Design(X)
        self.fresh = rng.standard_normal((model.attack_points, model.d + 1))

    @cached_property
    def whitened(self) -> tuple[Design, Callable[[Vector], Vector]]:
        """With J² = CCᵀ, the features C⁻¹σ(Wx) have coefficients φ = Cᵀθ, and ‖φ‖₂ = ‖Jθ‖₂."""
        factor, failed = scipy.linalg.lapack.dpotrf(self.gradient.T, lower=1, clean=0)
        if failed:
            raise FitError("the features' gradients are linearly dependent.", "Raise d or lower m.")
        solve = scipy.linalg.lapack.dtrtrs
        design = Design(solve(factor, self.design.X.T, lower=1)[0].T)
        return design, lambda coef: solve(factor, coef, lower=1, trans=1)[0]

    def sample(self, model: RandomFeatures) -> Sample:
        beta, deviation = math.sqrt(model.r2) * self.direction, math.sqrt(model.sigma2)
        aligned = self.weights @ beta

        def risk(theta: Vector) -> float:
            return model.sigma2 + model.r2 + float(theta @ (self.covariance @ theta - aligned))

        sample = _NetworkSample.gaussian(self.design, self.inputs @ beta + deviation * self.noise, risk)
        sample.network, sample.fresh_y = self, self.fresh @ np.append(beta, deviation)
        return sample


class _NetworkSample(Sample):
    network: _Network
    fresh_y: Vector

    def attacked_design(self) -> tuple[Design, Callable[[Vector], Vector]]:
        return self.network.whitened

    def attack_norm(self, fit: Fit, p: float) -> float:
        return self.measure("input_gradient", fit)

    def measure(self, name: str, fit: Fit) -> float:
        if name == "input_gradient":
            return math.sqrt(max(float(fit.coef @ self.network.gradient @ fit.coef), 0.0))
        if name.startswith("attack_"):
            return self.attack_ratio(fit, float(name.removeprefix("attack_")))
        return super().measure(name, fit)

    def attack_ratio(self, fit: Fit, delta: float) -> float:
        """The squared error that projected gradient steps reach, over the surrogate's on the same points."""
        weights, points = self.network.weights, self.network.fresh[:, :-1]

        def errors(shift: Matrix | float) -> Vector:
            return np.abs(self.fresh_y - fit.predict(_relu_features(points + shift, weights)))

        worst = errors(0.0)
        surrogate = worst + delta * self.measure("input_gradient", fit)
        for sign in (1, -1):
            shift = np.zeros_like(points)
            for _ in range(ATTACK_STEPS):
                slope = ((points + shift) @ weights.T > 0) * fit.coef @ weights
                shift += sign * delta / 2 * slope / np.linalg.norm(slope, axis=1, keepdims=True).clip(1e-300)
                shift *= delta / np.linalg.norm(shift, axis=1, keepdims=True).clip(max(delta, 1e-300))
                worst = np.maximum(worst, errors(shift))
        return float(worst @ worst / (surrogate @ surrogate))
