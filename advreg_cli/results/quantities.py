"""Quantities that figures and claims may name beside the stored columns. Each follows from a row."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import theory
from ..array_types import Column
from ..theory import printed

Get = Callable[[str], Column]


class Derived(NamedTuple):
    description: str
    compute: Callable[[Get], Any]


def _each(function: Callable[..., float], get: Get, names: str, **required: Any) -> Column:
    """A formula of these columns, once for each distinct row; NaN where the row is outside its domain."""
    applies = np.logical_and.reduce([get(name) == value for name, value in required.items()])
    values = np.full(len(applies), math.nan)
    distinct, positions = np.unique(
        np.column_stack([get(name)[applies] for name in names.split()]), axis=0, return_inverse=True
    )

    def attempt(row: list[float]) -> float:
        try:
            return function(*row) if all(map(math.isfinite, row)) else math.nan
        except (theory.NoTheory, ZeroDivisionError):
            return math.nan

    values[applies] = np.array([attempt(row) for row in distinct.tolist()])[positions.ravel()]
    return values


def _norm_range(get: Get, prefix: str) -> tuple[Column, Column]:
    # At p = 2 the attack's own norm is the one to use: for random features it is not ‖β̂‖₂.
    norm_2 = np.where(get("p") == 2, get(f"{prefix}norm_q"), get(f"{prefix}norm_2"))
    return theory.norm_bounds(norm_2, get("m"), get("p"))


def _bounds(name: str, description: str, pair: Callable[[Get], tuple[Column, Column]]) -> dict[str, Derived]:
    return {
        f"{name}_lower": Derived(f"Lower bound {description}", lambda get: pair(get)[0]),
        f"{name}_upper": Derived(f"Upper bound {description}", lambda get: pair(get)[1]),
    }


def _printed_risk(get: Get) -> Column:
    common = {"estimator": "min-norm"}
    equicorrelated = _each(printed.equicorrelated_risk, get, "ratio r2 sigma2 rho", model="equicorrelated", **common)
    return np.fmax(equicorrelated, _each(printed.latent_risk, get, "n m r2 sigma2 d", model="latent", **common))


def _frontier_value(get: Get, weight: float) -> Column:
    def value(r2: float, sigma2: float, delta: float) -> float:
        point = theory.frontier_point(theory.isotropic(1, r2, sigma2), delta, weight)
        return weight * point.risk + point.adv_risk(2, delta)

    return _each(value, get, "r2 sigma2 delta", model="isotropic", scaling="none", p=2)


def _frontier_margin(get: Get) -> Column:
    weights = [0.0, *np.geomspace(0.01, 100, 40).tolist()]
    return np.min(
        [w * get("predicted_risk") + get("predicted_adv_risk") - _frontier_value(get, w) for w in weights],
        axis=0,
    )


DERIVED: dict[str, Derived] = {
    **_bounds(
        "adv_risk",
        "of Eq. (8), from the measured risk and `norm_q`.",
        lambda get: theory.adversarial_bounds(get("risk"), get("delta"), get("norm_q"), get("norm_q")),
    ),
    **_bounds(
        "adv_risk_l2",
        "of Eq. (23) and (24), from the measured risk and `norm_2`.",
        lambda get: theory.adversarial_bounds(get("risk"), get("delta"), *_norm_range(get, "")),
    ),
    **_bounds(
        "predicted_adv_risk",
        "of Eq. (15), (23) and (24), from the limits of the risk and the ℓ2 norm.",
        lambda get: theory.adversarial_bounds(get("predicted_risk"), get("delta"), *_norm_range(get, "predicted_")),
    ),
    **_bounds(
        "predicted_norm_q",
        "of Eq. (22), from the limit of the ℓ2 norm.",
        lambda get: _norm_range(get, "predicted_"),
    ),
    "null_risk": Derived("The risk of β̂ = 0: `r2` + `sigma2`.", lambda get: get("r2") + get("sigma2")),
    "printed_risk": Derived("The limiting risk as Eq. (S.6) and Prop. 16 misprint it.", _printed_risk),
    "predicted_best_ratio": Derived(
        "The m/n of the isotropic risk's local minimum, r/(r − σ).",
        lambda get: _each(theory.best_ratio, get, "r2 sigma2", model="isotropic"),
    ),
    "printed_best_ratio": Derived(
        "The same as misprinted, r/(r + σ).",
        lambda get: _each(printed.best_ratio, get, "r2 sigma2", model="isotropic"),
    ),
    "predicted_peak_ratio": Derived(
        "The m/n at which the risk of ℓ2 training peaks, on unscaled isotropic data.",
        lambda get: _each(
            theory.peak_ratio,
            get,
            "train_delta r2 sigma2",
            model="isotropic",
            scaling="none",
            train_p=2,
            unit="absolute",
        ),
    ),
    "predicted_excess_adv_risk": Derived(
        "`predicted_adv_risk` less the least that any β̂ can have, on unscaled isotropic data.",
        lambda get: get("predicted_adv_risk") - _frontier_value(get, 0.0),
    ),
    "predicted_frontier_margin": Derived(
        "The least, over 41 weights λ, by which λ·risk + adversarial risk exceeds the Pareto frontier's.",
        _frontier_margin,
    ),
}


def depends_on_attack(name: str) -> bool:
    return name in ("p", "delta") or any(part in name for part in ("adv_risk", "norm_q", "attack_ratio", "frontier"))


def is_predicted(name: str) -> bool:
    return name.startswith(("predicted_", "printed_")) or name == "null_risk"
