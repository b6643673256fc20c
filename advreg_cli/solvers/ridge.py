"""Ridge regression and least squares."""

from dataclasses import replace

import numpy as np

from ..array_types import Matrix, Vector
from .adversarial import AdversarialSolver
from .design import Design
from .fit import Fit


class RidgeSolver:
    def __init__(self, design: Design, y: Vector, fixed: Matrix | None = None, weights: Vector | None = None) -> None:
        self.centred = AdversarialSolver(design, y, 2, fixed, weights)

    def fit(self, penalty: float, start: Fit | None = None) -> Fit:
        if penalty == 0:
            return self.centred.fit(0.0)
        fit = self.centred.uncentre(Fit(self.centred.design.ridge(self.centred.y, penalty)))
        return replace(fit, intercept=0.0, fixed_coef=np.full(int(self.centred.intercept), fit.intercept))
