"""Adversarial training as scikit-learn regressors: thin shells over `TrainingSet`."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import BaseCrossValidator, check_cv
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from .array_types import SparseMatrix, Vector
from .errors import InputError
from .fitting.folds import shuffled_folds
from .fitting.methods import Adversarial
from .fitting.search import POINTS_IN_THREE_DECADES
from .fitting.selection import choose_strength, cross_validate
from .fitting.training_set import TrainingSet
from .input_checks import flag, number_at_least, refuse_misleading_array, whole_number_at_least
from .progress import progress_bar

Splitter: TypeAlias = int | BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]]

# scikit-learn's checks swap the warning filters. Two threads that did so at once would leave them changed.
_validation_lock = threading.Lock()


class _AdversarialModel(RegressorMixin, BaseEstimator):
    """What both regressors share. They differ only in how they are told the radius."""

    p: float
    fit_intercept: bool
    random_state: int | None
    budget: ArrayLike | str | None
    cv: Splitter
    verbose: bool

    def fit(
        self,
        X: ArrayLike | SparseMatrix,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Choose the radius, and train on all rows.

        Parameters
        ----------
        X : array or sparse matrix of shape (n, m)
            The inputs.
        y : array of shape (n,)
            The target.
        sample_weight : array of shape (n,), optional
            The weight of each row. Whole numbers are the same as repeating rows.
        groups : array of shape (n,), optional
            A label for each row. Cross-validation keeps the rows of one group in one fold.

        Returns
        -------
        self
            The fitted regressor.
        """
        inputs, target = self._validated(X, y=y, y_numeric=True)
        standardize = isinstance(self.budget, str)
        if standardize and self.budget != "std":
            raise InputError(f"budget must be an array, 'std' or None, but it is {self.budget!r}.")
        data = TrainingSet(
            inputs,
            target,
            intercept=flag("fit_intercept", self.fit_intercept),
            budget=None if standardize else self.budget,
            standardize=standardize,
            sample_weight=sample_weight,
        )
        for name in ("deltas_", "cv_risk_"):  # They belong to an earlier fit.
            if hasattr(self, name):
                delattr(self, name)
        self.delta_ = self._choose_delta(data, groups)
        fit = data.fit(Adversarial(self.p), self.delta_)
        data.warn_if_fixed_columns_fit_exactly()
        self.coef_, self.intercept_, self.budget_ = fit.coef, fit.intercept, data.budget.copy()
        self.objective_, self.gap_ = fit.objective, fit.gap
        return self

    def predict(self, X: ArrayLike | SparseMatrix) -> Vector:
        """Predict the target of new rows.

        Parameters
        ----------
        X : array or sparse matrix of shape (rows, m)
            The inputs.

        Returns
        -------
        array of shape (rows,)
            The predictions.
        """
        check_is_fitted(self)
        return self._validated(X, reset=False) @ self.coef_ + self.intercept_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _validated(self, X: ArrayLike | SparseMatrix, **options: object) -> SparseMatrix:
        """scikit-learn's checks, which also keep track of column names, but let masks and dates through."""
        for name, values in (("X", X), ("y", options.get("y"))):
            refuse_misleading_array(name, values)
        try:
            with _validation_lock:
                return validate_data(self, X, accept_sparse=("csc", "csr"), dtype=np.float64, **options)
        except ValueError as error:
            raise InputError(str(error)) from None

    def _choose_delta(self, data: TrainingSet, groups: ArrayLike | None) -> float:
        raise NotImplementedError

    def _cross_validate(
        self, data: TrainingSet, groups: ArrayLike | None, deltas: Sequence[float] | None, points: int
    ) -> float:
        if self.cv is None or isinstance(self.cv, int | np.integer):
            folds = shuffled_folds(data.n, 5 if self.cv is None else int(self.cv), self.random_state, groups)
        else:
            folds = list(check_cv(self.cv).split(data.X, data.y, groups))
        with progress_bar("Choosing δ") if self.verbose else nullcontext(lambda share: None) as advance:
            validation = cross_validate(data, Adversarial(self.p), folds, deltas, points=points, advance=advance)
        self.deltas_, self.cv_risk_ = validation.strengths, validation.risk()
        return float(self.deltas_[validation.best])


class AdversarialRegressor(_AdversarialModel):
    """Linear regression that is trained against the worst attack with ‖Δx / budget‖_p ≤ delta.

    Parameters
    ----------
    p : float, default=inf
        The norm of the attack, from 1 to infinity. Infinity gives sparse models.
    delta : float, "cv" or "auto", default="cv"
        The radius of the attack. "cv" takes the one with the least cross-validated squared error. "auto" takes the one
        at which a target of Gaussian noise would give no model, which shrinks too much on small tables and raw columns.
    fit_intercept : bool, default=True
        Whether to fit an intercept, which is neither attacked nor penalised.
    random_state : int, default=0
        Seeds the folds, and the noise of "auto".
    budget : array of shape (m,) or "std", optional
        How far the attacker can move each column at delta = 1, where 0 fixes the column. "std" is one standard
        deviation of the training rows. The default is 1 for all, which suits columns that share a unit.
    cv : int, splitter or iterable of splits, default=5
        The folds for "cv". A number gives that many shuffled folds.
    verbose : bool, default=False
        Whether to show the progress of cross-validation.

    Attributes
    ----------
    coef_ : array of shape (m,)
        The coefficients, in the units of X and y.
    intercept_ : float
        The intercept.
    delta_ : float
        The radius that was trained against.
    budget_ : array of shape (m,)
        The budget of each column, in its own units.
    objective_ : float
        The mean squared error on the training rows under that attack.
    gap_ : float
        The relative duality gap: no linear model has an objective that is lower by more than this share.
    deltas_, cv_risk_ : arrays
        After cross-validation, the radii that were tried and the held-out error of each.

    Examples
    --------
    >>> X = np.random.default_rng(0).standard_normal((50, 3))
    >>> AdversarialRegressor().fit(X, 2 * X[:, 0] + 3 * X[:, 1]).coef_.round(3) + 0
    array([2., 3., 0.])
    """

    def __init__(
        self,
        p: float = np.inf,
        delta: float | str = "cv",
        fit_intercept: bool = True,
        random_state: int | None = 0,
        budget: ArrayLike | str | None = None,
        cv: Splitter = 5,
        verbose: bool = False,
    ) -> None:
        self.p = p
        self.delta = delta
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.budget = budget
        self.cv = cv
        self.verbose = verbose

    def _choose_delta(self, data: TrainingSet, groups: ArrayLike | None) -> float:
        if isinstance(self.delta, str) and self.delta.strip().casefold() == "cv":
            return self._cross_validate(data, groups, None, POINTS_IN_THREE_DECADES)
        return choose_strength(data, Adversarial(self.p), self.delta, seed=self.random_state)


class AdversarialRegressorCV(_AdversarialModel):
    """`AdversarialRegressor` with a say in which radii cross-validation tries.

    Parameters
    ----------
    p : float, default=inf
        The norm of the attack, from 1 to infinity.
    deltas : int or array of float, default=30
        The radii to try, or how many of them to try in every three decades. With a number, the search starts at the
        radius that gives zero coefficients, and goes down for as long as a smaller one can still win.
    cv, fit_intercept, random_state, budget, verbose
        As in `AdversarialRegressor`.

    Attributes
    ----------
    deltas_, cv_risk_ : arrays
        The radii that were tried, and the held-out error of each. It is NaN where a fit could not be certified.
    coef_, intercept_, delta_, budget_, objective_, gap_
        As in `AdversarialRegressor`.

    Examples
    --------
    >>> X = np.random.default_rng(0).standard_normal((50, 3))
    >>> AdversarialRegressorCV(deltas=[0.1, 10]).fit(X, X[:, 0]).delta_
    0.1
    """

    def __init__(
        self,
        p: float = np.inf,
        deltas: int | ArrayLike = POINTS_IN_THREE_DECADES,
        cv: Splitter = 5,
        fit_intercept: bool = True,
        random_state: int | None = 0,
        budget: ArrayLike | str | None = None,
        verbose: bool = False,
    ) -> None:
        self.p = p
        self.deltas = deltas
        self.cv = cv
        self.fit_intercept = fit_intercept
        self.random_state = random_state
        self.budget = budget
        self.verbose = verbose

    def _choose_delta(self, data: TrainingSet, groups: ArrayLike | None) -> float:
        if np.ndim(self.deltas) == 0:
            return self._cross_validate(data, groups, None, whole_number_at_least("deltas", self.deltas, 1))
        radii = [number_at_least("deltas", delta, 0) for delta in np.asarray(self.deltas)]
        if not radii:
            raise InputError("deltas is empty.", "Give at least one radius.")
        return self._cross_validate(data, groups, radii, POINTS_IN_THREE_DECADES)
