"""Small radii, where adversarial training returns the interpolator of least ℓq norm."""

import math

import numpy as np

from ..array_types import Vector
from ..attacks import norm
from ..errors import FitError
from .adversarial import Trainer
from .design import Design
from .fit import Fit
from .problem import relative_gap

# Residuals this small beside the target count as zero.
INTERPOLATES = 1e-7


def min_l1_norm(design: Design, y: Vector) -> Fit:
    """The least-squares solution of least ‖β‖₁. Its objective is that norm, and its bound
    u·ŷ / ‖Xᵀu‖_∞ with ŷ the least-squares fit."""
    coef = design.ridge(y)
    if not coef.any() or design.rank == design.m:
        return Fit(coef, objective=norm(coef, 1), gap=0.0)  # the solution is unique
    fitted = design.X @ coef
    fit = _interpolator(Trainer(design, fitted, math.inf))
    objective = norm(fit.coef, 1)
    gap = relative_gap(objective, float(fit.dual @ fitted) / norm(fit.dual @ design.X, math.inf), objective)
    if not gap <= 1e-8:
        raise FitError(f"the interpolator of least ℓ1 norm could not be certified: the gap is {gap:.1e}.")
    return Fit(fit.coef, 0.0, objective, gap, fit.solver, fit.dual)


def interpolation_radius(trainer: Trainer) -> float:
    """The largest δ at which every training residual is zero; 0 if there is none."""
    design, y = trainer.design, trainer.y
    coef = design.ridge(y)
    if not coef.any() or not _interpolates(trainer, coef):
        return 0.0
    if trainer.p == 2 and design.wide and design.well_conditioned:
        return norm(coef, 2) / (design.n * norm(design.solve_row_gram(y), math.inf))
    dual = _interpolator(trainer).dual
    low, high = norm(dual @ design.X, trainer.p) / (design.n * norm(dual, math.inf)), trainer.zero_radius
    # Dependent rows leave a choice of multipliers, and this one may stop short of the threshold.
    while design.rank < design.n - trainer.intercept and high > low * 1.0001:
        middle = math.sqrt(low * high)
        low, high = (middle, high) if _interpolates(trainer, trainer.fit(middle).coef) else (low, middle)
    return low


def _interpolates(trainer: Trainer, coef: Vector) -> bool:
    return norm(trainer.y - trainer.design.X @ coef, math.inf) <= INTERPOLATES * norm(trainer.y, math.inf)


def _interpolator(trainer: Trainer) -> Fit:
    """A fit at a δ small enough to interpolate a target that lies in the range of X."""
    for delta in trainer.zero_radius * np.logspace(-2, -10, 5):
        fit = trainer.fit(float(delta))
        if _interpolates(trainer, fit.coef):
            return fit
    raise FitError("no interpolator was found: the data matrix is too close to singular.")
