"""The lasso, Eq. (35)."""

import math
from functools import cached_property

import numpy as np

from ..array_types import Matrix, Vector
from ..attacks import norm
from .certificate import certify_lasso
from .data import Data, Point
from .design import Design
from .fit import Fit
from .interpolation import min_l1_norm_fit
from .methods import PenalisedSolver
from .problem import Loss


class LassoSolver(PenalisedSolver):
    """Minimises the weighted mean of (y − Xβ − Zc)², plus penalty·‖β‖₁.

    Parameters
    ----------
    design, y, fixed, weights
        As in `AdversarialSolver`.
    """

    def __init__(self, design: Design, y: Vector, fixed: Matrix | None = None, weights: Vector | None = None) -> None:
        super().__init__(Data(design, y, fixed, weights), math.inf)

    @property
    def zero_penalty(self) -> float:
        """The least penalty at which β̂ = 0."""
        return self.zero_strength

    @cached_property
    def zero_strength(self) -> float:
        return 2 * norm(self.data.correlations, math.inf) / self.data.n

    def fit(self, penalty: float, start: Fit | None = None) -> Fit:
        """The certified fit at one penalty. `start` is a fit that this solver gave at a nearby penalty.

        At penalty 0 it is the limit of the lasso, the least-squares fit of least ℓ1 norm.
        """
        if penalty == 0:
            return min_l1_norm_fit(self.data)
        return self._certified_fit(penalty, start, f"the lasso with penalty {penalty:g}")

    def _loss(self, strength: float, share: float) -> Loss:
        return Loss(np.zeros(self.data.n), self.data.n * strength / 2, self.p, share)

    def _certify(self, point: Point, strength: float) -> Fit:
        return certify_lasso(self.data, point, strength)
