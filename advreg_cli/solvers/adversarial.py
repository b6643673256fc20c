"""Adversarial training."""

from functools import cached_property

import numpy as np

from ..array_types import Matrix, Vector
from ..attacks import norm
from .certificate import certify_adversarial
from .data import Data, Point
from .design import Design
from .fit import Fit
from .methods import PenalisedSolver
from .problem import Loss
from .ridge import least_squares_fit


class AdversarialSolver(PenalisedSolver):
    """Minimises Σ sᵢ(|yᵢ − xᵢ·β − zᵢ·c| + δ‖β‖_q)² / Σ sᵢ for any δ, where 1/p + 1/q = 1.

    Parameters
    ----------
    design : Design
        The columns X that the attacker can move.
    y : array of shape (n,)
        The target.
    p : float
        The norm of the attack, from 1 to infinity.
    fixed : array of shape (n, k), optional
        The columns Z that are neither attacked nor penalised, such as the ones of an intercept. They may be dependent.
    weights : array of shape (n,), optional
        The positive row weights s.

    Examples
    --------
    >>> solver = AdversarialSolver(Design(np.eye(2)), np.array([3.0, 1.0]), p=np.inf)
    >>> solver.zero_radius
    0.75
    >>> solver.fit(0.75).coef
    array([0., 0.])
    """

    def __init__(
        self, design: Design, y: Vector, p: float, fixed: Matrix | None = None, weights: Vector | None = None
    ) -> None:
        super().__init__(Data(design, y, fixed, weights), float(p))

    @property
    def fixed_columns_fit_exactly(self) -> bool:
        """Whether y lies in the span of Z, so that no attack can do any harm."""
        return self.data.fixed_columns_fit_exactly

    @property
    def zero_radius(self) -> float:
        """The least δ at which β̂ = 0. Without weights or fixed columns it is ‖Xᵀy‖_p / ‖y‖₁."""
        return self.zero_strength

    @cached_property
    def zero_strength(self) -> float:
        data = self.data
        return norm(data.correlations, self.p) / float(data.row_scales @ np.abs(data.y) or 1.0)

    def fit(self, delta: float, start: Fit | None = None) -> Fit:
        """The certified fit at one radius. `start` is a fit that this solver gave at a nearby radius."""
        if delta == 0:
            return least_squares_fit(self.data)
        return self._certified_fit(delta, start, f"adversarial training with p = {self.p:g} and delta = {delta:g}")

    def _loss(self, strength: float, share: float) -> Loss:
        return Loss(strength * self.data.row_scales, 0.0, self.p, share)

    def _certify(self, point: Point, strength: float) -> Fit:
        return certify_adversarial(self.data, point, self.p, strength)
