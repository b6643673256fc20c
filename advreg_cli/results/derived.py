"""Named quantities that follow from a row: the paper's bounds, which `theory: band` and its kin draw."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .. import theory
from ..array_types import Column
from .columns import COLUMNS, Declaration

# Gives the values of a column by its name.
Get = Callable[[str], Column]


class Derived(NamedTuple):
    """A quantity that figures and claims may name like a column, and that is computed when they do."""

    declaration: Declaration
    compute: Callable[[Get], Column]


def _bounds(name: str, on: str, source: str, pair: Callable[[Get], tuple[Column, Column]]) -> list[Derived]:
    """`name_lower` and `name_upper`: bounds on the column `on`, with its label, its role and its axis."""
    like = replace(COLUMNS[on], prediction="", bounds=None, value_of=COLUMNS[on].value_of or on)
    lower = replace(like, name=f"{name}_lower", meaning=f"The lower bound of {source}.")
    upper = replace(like, name=f"{name}_upper", meaning=f"The upper bound of {source}.")
    return [Derived(lower, lambda get: pair(get)[0]), Derived(upper, lambda get: pair(get)[1])]


def _norm_range(get: Get, norm_2: str, norm_q: str) -> tuple[Column, Column]:
    # At p = 2 the attack's own norm is the one to use: for random features it is not ‖β̂‖₂.
    return theory.norm_bounds(np.where(get("p") == 2, get(norm_q), get(norm_2)), get("m"), get("p"))


def _predicted_norm_range(get: Get) -> tuple[Column, Column]:
    return _norm_range(get, "predicted_norm_2", "predicted_norm_q")


BOUNDS = [
    *_bounds(
        "adv_risk",
        "adv_risk",
        "Eq. (8), from the measured risk and `norm_q`",
        lambda get: theory.adversarial_bounds(get("risk"), get("delta"), get("norm_q"), get("norm_q")),
    ),
    *_bounds(
        "adv_risk_l2",
        "adv_risk",
        "Eq. (23) and (24), from the measured risk and `norm_2`",
        lambda get: theory.adversarial_bounds(get("risk"), get("delta"), *_norm_range(get, "norm_2", "norm_q")),
    ),
    *_bounds(
        "predicted_adv_risk",
        "predicted_adv_risk",
        "Eq. (15), (23) and (24), from the limits of the risk and the ℓ2 norm",
        lambda get: theory.adversarial_bounds(get("predicted_risk"), get("delta"), *_predicted_norm_range(get)),
    ),
    *_bounds("predicted_norm_q", "predicted_norm_q", "Eq. (22), from the limit of the ℓ2 norm", _predicted_norm_range),
]
