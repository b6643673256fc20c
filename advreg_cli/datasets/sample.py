"""One training set, and the means to score a fit of it."""

from collections.abc import Callable, Hashable
from typing import Any, Self, TypeVar

import numpy as np

from ..array_types import Matrix, Vector
from ..attacks import dual_exponent, gaussian_abs_error, norm
from ..solvers.design import Design
from ..solvers.fit import Fit
from .covariances import Covariance

T = TypeVar("T")


# A fit's mean squared error and mean absolute error on new rows.
Score = Callable[[Fit], tuple[float, float]]


def gaussian_score(risk: Callable[[Vector], float]) -> Score:
    """The exact score where the error on a new row is normal, with variance `risk(coef)`."""

    def score(fit: Fit) -> tuple[float, float]:
        variance = risk(fit.coef)
        return variance + fit.intercept**2, gaussian_abs_error(variance, fit.intercept)

    return score


class Sample:
    """A training set on the unscaled inputs. `truth` is β, or the best linear predictor, where the model knows it."""

    def __init__(self, design: Design, y: Vector, score: Score, truth: Vector | None = None) -> None:
        self.design, self.y, self.score, self.truth = design, y, score, truth
        self._shared: dict[Hashable, Any] = {}

    @classmethod
    def gaussian(cls, design: Design, y: Vector, risk: Callable[[Vector], float], truth: Vector | None = None) -> Self:
        """Scored exactly: the error on a new row is normal, with variance `risk(coef)`."""
        return cls(design, y, gaussian_score(risk), truth)

    @classmethod
    def linear(cls, design: Design, y: Vector, covariance: Covariance, truth: Vector, sigma2: float) -> Self:
        """Scored exactly, for Gaussian features of this covariance and y = x·truth + noise."""
        return cls.gaussian(design, y, lambda coef: sigma2 + covariance.variance_along(coef - truth), truth)

    @classmethod
    def held_out(cls, X: Matrix, y: Vector, n: int) -> Self:
        """Trained on the first n rows and scored on the rest."""

        def score(fit: Fit) -> tuple[float, float]:
            errors = y[n:] - fit.predict(X[n:])
            return float(np.mean(errors**2)), float(np.mean(np.abs(errors)))

        return cls(Design(X[:n]), y[:n], score)

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work that several fits of this sample need, done once."""
        if key not in self._shared:
            self._shared[key] = make()
        return self._shared[key]

    def ridge(self, penalty: float) -> Vector:
        """The coefficients of ridge or, at penalty 0, of the minimum-norm fit."""
        return self.design.ridge(self.y, penalty)

    def residual(self, fit: Fit) -> Vector:
        return self.y - fit.predict(self.design.X)

    def attacked_design(self) -> tuple[Design, Callable[[Vector], Vector]]:
        """The features as the attacker sees them, and the map from their coefficients to ours."""
        return self.design, lambda coef: coef

    def attack_norm(self, fit: Fit, p: float) -> float:
        """How far an ℓp attack of radius 1 moves the fit's prediction: ‖β̂‖_q."""
        return norm(fit.coef, dual_exponent(p))

    def attack_ratio(self, fit: Fit, delta: float) -> float:
        """The loss under a real attack over its surrogate, where `DataModel.runs_real_attack`."""
        raise NotImplementedError
