"""Predictions that serve one figure of the papers each, and that are no arithmetic of columns.

Nothing else knows their names. Any config may use them, and stored configs do.
"""

import math
from collections.abc import Callable

import numpy as np

from .. import theory
from ..array_types import Column
from ..errors import NoTheory
from ..theory import printed
from .columns import COLUMNS, Declaration
from .derived import Derived, Get

FRONTIER_WEIGHTS = [0.0, *np.geomspace(0.01, 100, 40).tolist()]


def _row_by_row(function: Callable[..., float], get: Get, arguments: list[str], **required: str | float) -> Column:
    """A function of some columns, called once for each distinct row. NaN where `required` does not hold."""
    applies = np.logical_and.reduce([get(name) == value for name, value in required.items()])
    rows = np.column_stack([get(name)[applies] for name in arguments])
    distinct, positions = np.unique(rows, axis=0, return_inverse=True)

    def attempt(row: list[float]) -> float:
        try:
            return function(*row) if all(map(math.isfinite, row)) else math.nan
        except (NoTheory, ZeroDivisionError):
            return math.nan

    values = np.full(len(applies), math.nan)
    values[applies] = np.array([attempt(row) for row in distinct.tolist()])[positions.ravel()]
    return values


def _printed_risk(get: Get) -> Column:
    equicorrelated = _row_by_row(
        printed.equicorrelated_risk, get, ["ratio", "r2", "sigma2", "rho"], model="equicorrelated", estimator="min-norm"
    )
    latent = _row_by_row(
        printed.latent_risk, get, ["n", "m", "r2", "sigma2", "d"], model="latent", estimator="min-norm"
    )
    return np.fmax(equicorrelated, latent)


def _peak_ratio(get: Get) -> Column:
    arguments = ["train_delta", "r2", "sigma2"]
    return _row_by_row(theory.peak_ratio, get, arguments, model="isotropic", scaling="none", train_p=2, unit="absolute")


def _above_frontier(get: Get, weight: float) -> Column:
    """How far weight·risk + adversarial risk lies above the least that any β̂ can have."""

    def least(r2: float, sigma2: float, delta: float) -> float:
        point = theory.frontier_point(theory.isotropic(1, r2, sigma2), delta, weight)
        return weight * point.risk + point.adv_risk(2, delta)

    frontier = _row_by_row(least, get, ["r2", "sigma2", "delta"], model="isotropic", scaling="none", p=2)
    return weight * get("predicted_risk") + get("predicted_adv_risk") - frontier


def _prediction(name: str, value_of: str, meaning: str) -> Declaration:
    like = COLUMNS[value_of]
    return Declaration(
        name, meaning, "prediction", like.label, depends_on_attack=like.depends_on_attack, value_of=value_of
    )


PAPER_QUANTITIES = [
    Derived(
        _prediction("printed_risk", "risk", "The limiting risk as Eq. (S.6) and Prop. 16 misprint it."), _printed_risk
    ),
    Derived(
        _prediction("predicted_best_ratio", "ratio", "The m/n of the isotropic risk's local minimum, r/(r − σ)."),
        lambda get: _row_by_row(theory.best_ratio, get, ["r2", "sigma2"], model="isotropic"),
    ),
    Derived(
        _prediction("printed_best_ratio", "ratio", "The same as misprinted, r/(r + σ)."),
        lambda get: _row_by_row(printed.best_ratio, get, ["r2", "sigma2"], model="isotropic"),
    ),
    Derived(
        _prediction(
            "predicted_peak_ratio",
            "ratio",
            "The m/n at which the risk of ℓ2 training peaks, on unscaled isotropic data.",
        ),
        _peak_ratio,
    ),
    Derived(
        Declaration(
            "predicted_excess_adv_risk",
            "`predicted_adv_risk` less the least that any β̂ can have, on unscaled isotropic data.",
            "prediction",
            "excess adversarial risk",
            depends_on_attack=True,
        ),
        lambda get: _above_frontier(get, 0.0),
    ),
    Derived(
        Declaration(
            "predicted_frontier_margin",
            "The least, over 41 weights λ, by which λ·risk + adversarial risk exceeds the Pareto frontier's.",
            "prediction",
            "margin above the frontier",
            depends_on_attack=True,
        ),
        lambda get: np.min([_above_frontier(get, weight) for weight in FRONTIER_WEIGHTS], axis=0),
    ),
]
