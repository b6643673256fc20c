"""What the theory predicts of an estimator."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from ..attacks import attacked_risk, dual_exponent, gaussian_abs_error
from ..errors import NoTheory
from ..input_checks import number_at_least
from .arguments import amount

# Above this, a moment of order q says little about the typical norm.
LARGEST_FINITE_Q = 20


class CoefficientLaw(ABC):
    """The distribution of β̂ in the limit. Each method raises NoTheory where its answer would not hold."""

    @abstractmethod
    def norm(self, q: float) -> float: ...

    @abstractmethod
    def support(self) -> float: ...

    @abstractmethod
    def true_support(self) -> float: ...

    @abstractmethod
    def coef_error(self) -> float: ...


@dataclass(frozen=True)
class Limit:
    """The prediction for one estimator on one population. It describes the median over draws of the data.

    The risk always holds. Any other quantity raises `NoTheory`, with the reason, if it alone does not.

    Attributes
    ----------
    risk : float
        The mean squared error on a new row, noise included.
    support, true_support : float
        The number of non-zero coefficients, and of those that are non-zero in β too.
    coef_error : float
        ‖β̂ − β‖₂².
    train_mse : float
        The mean squared error on the training rows.
    zero_residuals, radius : float
        For adversarial training, the share of the training rows that it fits exactly, and its radius. Otherwise NaN.
    """

    risk: float
    law: CoefficientLaw = field(repr=False)
    # None where so few residuals are non-zero that their sum has no typical value.
    residual_mean_square: float | None = field(repr=False)
    zero_residuals: float = math.nan
    radius: float = math.nan

    def norm(self, q: float) -> float:
        """Predict the ℓq norm of the coefficients.

        Parameters
        ----------
        q : float
            From 1 to 20, or infinite.

        Returns
        -------
        float
            The typical ‖β̂‖_q.
        """
        q = number_at_least("q", q, 1, infinite=True)
        if q <= 2 or math.isinf(q):
            return self.law.norm(q)
        if q > LARGEST_FINITE_Q:
            raise NoTheory(f"norms are predicted for q up to {LARGEST_FINITE_Q}, and for q = ∞")
        # A high moment is carried by rare large entries. Hölder's inequality keeps it to what a typical draw can reach.
        return min(self.law.norm(q), self.law.norm(2) ** (2 / q) * self.law.norm(math.inf) ** (1 - 2 / q))

    def adv_risk(self, p: float, delta: float) -> float:
        """Predict the risk under the worst attack on each new row.

        Parameters
        ----------
        p : float
            The norm of the attack, from 1 to infinity.
        delta : float
            Its radius.

        Returns
        -------
        float
            R + 2·√(2R/π)·δ‖β̂‖_q + δ²‖β̂‖_q², where 1/p + 1/q = 1. Given R and the norm, it is exact for Gaussian data.
        """
        q = dual_exponent(p)
        if amount("delta", delta) == 0:
            return self.risk
        return attacked_risk(self.risk, gaussian_abs_error(self.risk), float(delta) * self.norm(q))

    @property
    def support(self) -> float:
        return self.law.support()

    @property
    def true_support(self) -> float:
        return self.law.true_support()

    @property
    def coef_error(self) -> float:
        return self.law.coef_error()

    @property
    def train_mse(self) -> float:
        if self.residual_mean_square is None:
            raise NoTheory("the training error has too few non-zero terms, so it varies too much between draws")
        return self.residual_mean_square
