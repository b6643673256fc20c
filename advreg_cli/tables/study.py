"""What `advreg fit` computes on a table."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..array_types import Matrix, Vector
from ..fitting.radius import (
    CrossValidation,
    PathFitter,
    adversarial_path,
    noise_radius,
    path_below,
    shuffled_folds,
)
from ..fitting.scales import column_scales
from ..progress import progress_bar
from ..solvers.adversarial import Trainer
from ..solvers.design import Design
from ..solvers.fit import Fit
from ..solvers.lasso import LassoPath
from .dataset import Dataset
from .model import Model

PATH_POINTS = 30


class Comparison(NamedTuple):
    method: str
    strength: float
    risk: float
    adv_risk: float


class Study:
    def __init__(self, data: Dataset, p: float, standardize: bool, intercept: bool, folds: int, seed: int) -> None:
        self.data, self.p, self.standardize, self.intercept = data, p, standardize, intercept
        self.folds, self.seed = folds, seed
        self.scales = column_scales(data.X) if standardize else np.ones(data.X.shape[1])
        self.trainer = Trainer(Design(data.X / self.scales), data.y, p, intercept, overwrite=True)
        self.radii = path_below(self.trainer.zero_radius, PATH_POINTS)

    def choose_delta(self, choice: float | str) -> float:
        if choice == "auto":
            return noise_radius(self.trainer, self.seed)
        return float(self.radii[self.path_validation.risk().argmin()] if choice == "cv" else choice)

    def fit(self, delta: float) -> Model:
        fit, data = self.trainer.fit(delta), self.data
        coef = fit.coef / self.scales + 0.0
        return Model(
            data.target,
            data.inputs,
            coef,
            fit.intercept,
            self.scales,
            self.standardize,
            self.p,
            delta,
            fit.objective,
            fit.gap,
        )

    @cached_property
    def path_validation(self) -> CrossValidation:
        return self._validate("Cross-validating δ", adversarial_path(self.p, self.radii, self.intercept))

    def compare(self, delta: float) -> list[Comparison]:
        """Cross-validated risks under an attack of radius δ. Ridge and the lasso get their best penalty."""
        X, y = self.trainer.design.X, self.trainer.y
        ridges = float(np.vdot(X, X)) / X.size * np.logspace(-5, 3, PATH_POINTS)
        lassos = path_below(LassoPath(self.trainer.design, y, []).zero_penalty, PATH_POINTS)

        def ridge(penalties: Vector) -> PathFitter:
            return self._centred(lambda design, y: [Fit(design.ridge(y, penalty)) for penalty in penalties])

        def lasso(design: Design, y: Vector) -> list[Fit]:
            return list(map(LassoPath(design, y, lassos.tolist()).fit, lassos.tolist()))

        comparisons = []
        for method, strengths, fit_path in (
            ("adversarial", np.array([delta]), adversarial_path(self.p, np.array([delta]), self.intercept)),
            ("least squares", np.zeros(1), ridge(np.zeros(1))),
            ("ridge", ridges, ridge(ridges)),
            ("lasso", lassos, self._centred(lasso)),
        ):
            validation = self._validate(f"Cross-validating {method}", fit_path)
            best = validation.risk().argmin()
            comparisons.append(
                Comparison(method, *(float(v[best]) for v in (strengths, validation.risk(), validation.risk(delta))))
            )
        return comparisons

    def _centred(self, fit_path: Callable[[Design, Vector], list[Fit]]) -> PathFitter:
        """Under a squared loss, centring is the same as fitting an intercept."""

        def fit_with_intercept(X: Matrix, y: Vector) -> list[Fit]:
            centred = Trainer(Design(X), y, self.p, self.intercept, overwrite=True)
            return list(map(centred.uncentre, fit_path(centred.design, centred.y)))

        return fit_with_intercept

    def _validate(self, description: str, fit_path: PathFitter) -> CrossValidation:
        folds = list(shuffled_folds(len(self.data.y), self.folds, self.seed))
        with progress_bar(description) as advance:
            return CrossValidation(
                self.data.X,
                self.data.y,
                fit_path,
                folds,
                p=self.p,
                standardize=self.standardize,
                advance=advance,
            )
