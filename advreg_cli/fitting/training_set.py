"""Checked training rows, which every interface fits its models from."""

import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..array_types import DataMatrix, Indices, SparseMatrix, Vector
from ..input_checks import (
    checked_size,
    column_budgets,
    flag,
    one_for_each_row,
    real_matrix,
    row_weights,
)
from ..solvers.design import Design
from ..solvers.fit import Fit
from ..solvers.interpolation import interpolation_radius
from ..solvers.threads import threads_for
from .columns import centre_columns, fill_with, observed_means
from .methods import Adversarial, Method, S
from .prepared import PreparedData


class TrainingSet:
    """Rows to train on, and the threat to train against. All that goes in and comes out is in the units of X and y.

    Parameters
    ----------
    X : array, sparse matrix or Design of shape (n, m)
        The inputs. Fits of one `Design` share its Gram matrix, unless they centre or scale it.
    y : array of shape (n,)
        The target.
    intercept : bool, default=True
        Whether models have an intercept, which is neither attacked nor penalised.
    budget : array of shape (m,), optional
        How far the attacker can move each column at δ = 1. A budget of 0 fixes the column.
    standardize : bool, default=False
        Whether budgets count standard deviations of these rows.
    sample_weight : array of shape (n,), optional
        The weight of each row.
    fill_missing : bool, default=False
        Whether a NaN in X stands for the mean of its column on these rows.
    """

    def __init__(
        self,
        X: ArrayLike | SparseMatrix | Design,
        y: ArrayLike,
        *,
        intercept: bool = True,
        budget: ArrayLike | None = None,
        standardize: bool = False,
        sample_weight: ArrayLike | None = None,
        fill_missing: bool = False,
    ) -> None:
        self.X: DataMatrix = X.X if isinstance(X, Design) else real_matrix(X)
        self.n, self.m = self.X.shape
        self.y = one_for_each_row("y", y, self.n)
        self.weights = row_weights(sample_weight, self.n)
        self.intercept, self.standardize = flag("intercept", intercept), standardize
        self.fill_missing = fill_missing
        self._given_budget = column_budgets(budget, self.m)
        # What takes the place of a missing value in each column, if any may be missing.
        self.fill_values = observed_means(self.X, self.weights) if fill_missing else None
        inputs = self.filled(self.X)
        checked_size("X", inputs)
        checked_size("y", self.y)

        target, weights = self.y, self.weights
        self._rows_with_weight: Indices | None = None
        if weights is not None and not weights.all():
            self._rows_with_weight = rows = np.flatnonzero(weights)
            inputs, target, weights = inputs[rows], target[rows], weights[rows]
        self.prepared = PreparedData(
            X if isinstance(X, Design) and inputs is X.X else inputs,
            target,
            weights,
            intercept=self.intercept,
            budget=self._given_budget,
            standardize=standardize,
        )
        self._solvers: dict[Method, Any] = {}

    @property
    def budget(self) -> Vector:
        """How far the attacker can move each column at δ = 1, in the column's own units."""
        return self.prepared.budget

    @cached_property
    def means(self) -> Vector:
        """The weighted mean of each column."""
        return self.prepared.means if self.intercept else centre_columns(self.filled(self.X), self.weights).means

    @cached_property
    def fixed_columns_fit_exactly(self) -> bool:
        """Whether the fixed columns alone leave no residual, so that no attack matters on these rows."""
        return len(self.prepared.fixed_columns) > 0 and self._solver(Adversarial(2)).fixed_columns_fit_exactly

    def warn_if_fixed_columns_fit_exactly(self) -> None:
        if self.fixed_columns_fit_exactly:
            message = "the fixed columns alone fit the rows exactly, so no attack has any effect on this fit."
            warnings.warn(message, stacklevel=3)

    def filled(self, X: DataMatrix) -> DataMatrix:
        """Any rows, with their missing values filled as those of the training rows are."""
        return X if self.fill_values is None else fill_with(X, self.fill_values)

    def subset(self, rows: Indices) -> "TrainingSet":
        """The same threat on some of the rows. Means, deviations and fill values are theirs alone."""
        return TrainingSet(
            self.X[rows],
            self.y[rows],
            intercept=self.intercept,
            budget=self._given_budget,
            standardize=self.standardize,
            sample_weight=None if self.weights is None else self.weights[rows],
            fill_missing=self.fill_missing,
        )

    def zero_strength(self, method: Method) -> float:
        """The least strength at which every penalised coefficient is zero; for ridge, nearly zero."""
        with self.threads():
            return method.zero_strength(self._solver(method), self.prepared) * method.unit(self.prepared)

    def interpolation_radius(self, p: float) -> float:
        """The largest δ at which adversarial training fits every row exactly, or 0 if there is none."""
        method = Adversarial(p)
        with self.threads():
            return interpolation_radius(self._solver(method)) * method.unit(self.prepared)

    def fit(self, method: Method, strength: float) -> Fit:
        """The certified fit at one strength. It does not depend on which other fits were made."""
        with self.threads():
            return self.restore(method, self.solve(method, strength))

    def path(self, method: Method, strengths: Iterable[float]) -> list[Fit]:
        """A fit for each strength, in their order. Each is warm-started from that of the next larger one."""
        wanted = list(strengths)
        fits, start = {}, None
        with self.threads():
            for strength in sorted(set(wanted), reverse=True):
                start = self.solve(method, strength, start)
                fits[strength] = self.restore(method, start)
        return [fits[strength] for strength in wanted]

    def solve(self, method: Method, strength: float, start: Fit | None = None) -> Fit:
        """A fit of the prepared data, which `restore` brings to the user's units."""
        return self._solver(method).fit(strength / method.unit(self.prepared), start)

    def restore(self, method: Method, solved: Fit) -> Fit:
        coef, intercept = self.prepared.in_original_units(solved.coef, solved.fixed_coef)
        unit, dual = self.prepared.y_unit, solved.dual
        if self._rows_with_weight is not None and len(dual):
            dual = np.zeros(self.n)
            dual[self._rows_with_weight] = solved.dual
        objective = solved.objective * unit**method.objective_power
        return Fit(coef, intercept, objective, solved.gap, solved.solver, dual * unit ** (method.objective_power - 1))

    def threads(self) -> AbstractContextManager[None]:
        """A context in which linear algebra runs on as many threads as suit the size of X."""
        return threads_for(self.n, self.m)

    def _solver(self, method: Method[S]) -> S:
        if method not in self._solvers:
            self._solvers[method] = method.solver(self.prepared)
        return self._solvers[method]
