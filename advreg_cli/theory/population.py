"""A Gaussian linear model y = x·β + noise, as the limits see it."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..array_types import Vector
from ..errors import InputError, NoTheory
from ..input_checks import finite_array
from .arguments import amount
from .bases import Basis


class Level(NamedTuple):
    """An eigenvalue s of the covariance, its multiplicity k, and the squared length b of β in its eigenspace."""

    variance: float
    multiplicity: float
    signal: float


class MeanFeature(NamedTuple):
    """The mean of the m features: its variance, its covariance with y, and the mean entry of β."""

    variance: float
    covariance: float
    mean_beta: float


class Population:
    """The law of the data: the spectrum of the covariance Σ, the place of β in it, and the noise.

    Functions such as `isotropic` and `gaussian` build the usual ones.

    Parameters
    ----------
    levels : array-like of shape (n_levels, 3)
        For each eigenvalue of Σ: the eigenvalue, its multiplicity, and the squared length of β in its eigenspace.
    sigma2 : float
        The variance of the noise in y.
    basis : RandomBasis, optional
        How the eigenvectors lie among the features. Without it there is no theory for the sparse estimators, and
        none for any norm but ℓ2, since a spectrum does not decide them. For independent features, use `gaussian`.
    random_beta : bool, default False
        Whether β is drawn anew with each data set, so that the squared lengths in `levels` are only means.
    nonzeros : float, optional
        The number of non-zero entries of β, if not all are.
    mean_feature : MeanFeature, optional
        What `equal_weights` needs to know.

    Examples
    --------
    >>> Population([(4, 10, 1), (1, 90, 0)], sigma2=0.5).null_risk
    4.5
    """

    def __init__(
        self,
        levels: ArrayLike,
        sigma2: float,
        basis: Basis | None = None,
        *,
        random_beta: bool = False,
        nonzeros: float | None = None,
        mean_feature: MeanFeature | None = None,
    ) -> None:
        table = finite_array("levels", levels, 2)
        if table.shape[1] != 3:
            raise InputError("Each level must be (eigenvalue, multiplicity, squared length of β).")
        # Most populations have a level or two, for which plain Python is several times faster than numpy.
        rows = table.tolist()
        if not all(s > 0 and k >= 0 and b >= 0 for s, k, b in rows):
            raise InputError("Eigenvalues must be positive, and multiplicities and squared lengths not negative.")
        self.levels = [Level(s, k, b) for s, k, b in rows if k > 0]
        if not self.levels or any(b > 0 for _, k, b in rows if k == 0):
            raise InputError("A population needs features, and β cannot lie in a level of multiplicity 0.")
        if basis is not None and not isinstance(basis, Basis):
            raise InputError(f"basis must be theory.RandomBasis() or None, but it is {basis!r}.")
        self.sigma2 = amount("sigma2", sigma2)
        self.basis, self.random_beta, self.mean_feature = basis, random_beta, mean_feature

        variances, counts, signals = zip(*self.levels, strict=True)
        self.variances, self.counts, self.signals = np.array(variances), np.array(counts), np.array(signals)
        self.m, self.r2 = sum(counts), sum(signals)
        self.weakest, self.strongest, self.least_count = min(variances), max(variances), min(counts)
        self.trace = sum(s * k for s, k, _ in self.levels)
        # The risk of β̂ = 0, which is the variance of y.
        self.null_risk = self.sigma2 + sum(s * b for s, _, b in self.levels)
        self.nonzeros = self.m if nonzeros is None else amount("nonzeros", nonzeros)
        if self.r2 == 0:
            self.nonzeros = 0.0

    def __repr__(self) -> str:
        return f"Population(m={self.m:g}, r2={self.r2:g}, sigma2={self.sigma2:g}, {len(self.levels)} levels)"

    @property
    def is_isotropic(self) -> bool:
        """Whether Σ = I."""
        return self.weakest == self.strongest == 1

    @cached_property
    def beta_variances(self) -> Vector:
        """The variance, between draws, of β along one eigenvector of each level."""
        return self.signals / self.counts if self.random_beta else np.zeros(len(self.levels))

    def mean_square_covariance(self, n: float) -> float:
        """The mean of ‖Xᵀy/n‖₂² over training sets of n rows."""
        return float(self.signals @ self.variances**2) + self.null_risk * self.trace / n

    def require_noise(self) -> None:
        """Raise NoTheory if y has no noise, where the equations of training and the lasso degenerate."""
        if self.sigma2 <= 1e-12 * self.null_risk:
            raise NoTheory("the limits of adversarial training and the lasso need noise (sigma2 > 0)")


def check_population(population: Population) -> None:
    """Refuse anything else in the place of a population."""
    if not isinstance(population, Population):
        raise InputError(
            f"population must be a Population, but it is a {type(population).__name__}.",
            "Build one with a function such as theory.isotropic(m).",
        )
