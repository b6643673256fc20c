"""scikit-learn estimators: thin shells over the solver that the runner uses."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import check_cv
from sklearn.utils.validation import check_is_fitted, validate_data

from .array_types import Matrix, Vector
from .fitting.radius import CrossValidation, adversarial_path, noise_radius, path_below, shuffled_folds
from .input_checks import number_at_least
from .solvers.adversarial import Trainer
from .solvers.design import Design
from .solvers.threads import one_thread


class _Regressor(RegressorMixin, BaseEstimator):
    p: float
    fit_intercept: bool

    def _choose_delta(self, X: Matrix, y: Vector, trainer: Trainer) -> float:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, target = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True)
        target = np.ascontiguousarray(target, dtype=np.float64)
        with one_thread():
            trainer = Trainer(Design(inputs), target, self.p, self.fit_intercept)
            self.delta_ = self._choose_delta(inputs, target, trainer)
            fit = trainer.fit(self.delta_)
        self.coef_, self.intercept_, self.objective_, self.gap_ = (
            fit.coef,
            fit.intercept,
            fit.objective,
            fit.gap,
        )
        return self

    def predict(self, X: ArrayLike) -> Vector:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_ + self.intercept_


class AdversarialRegressor(_Regressor):
    """Linear regression trained against the worst attack with ‖Δx‖_p ≤ delta.

    The radius is in the units of X, so put a `StandardScaler` before it unless the columns share one.

    Parameters
    ----------
    p : float, default=inf
        Norm of the attack, from 1 to infinity. Infinity gives sparse coefficients.
    delta : float or "auto", default="auto"
        Radius of the attack. "auto" is the radius at which pure noise would give zero coefficients.
    fit_intercept : bool, default=True
        Fit an intercept, which is neither penalised nor attacked.
    random_state : int, default=0
        Seeds the noise of "auto".

    Attributes
    ----------
    coef_, intercept_ : the model.
    delta_ : the radius used.
    objective_, gap_ : the adversarial training error, and its certified relative duality gap.
    """

    def __init__(
        self,
        p: float = np.inf,
        delta: float | str = "auto",
        fit_intercept: bool = True,
        random_state: int = 0,
    ):
        self.p, self.delta, self.fit_intercept, self.random_state = p, delta, fit_intercept, random_state

    def _choose_delta(self, X: Matrix, y: Vector, trainer: Trainer) -> float:
        if isinstance(self.delta, str) and self.delta == "auto":
            return noise_radius(trainer, self.random_state)
        return number_at_least("delta", self.delta, 0)


class AdversarialRegressorCV(_Regressor):
    """`AdversarialRegressor` with the radius that has the least cross-validated squared error.

    Parameters
    ----------
    p, fit_intercept : as in `AdversarialRegressor`.
    deltas : int or array-like, default=30
        The radii to try, or how many, over three decades below the one that gives zero coefficients.
    cv : int, splitter or iterable of splits, default=5
        A number gives that many shuffled folds.
    random_state : int, default=0
        Seeds the shuffle.

    Attributes
    ----------
    deltas_, cv_risk_ : the radii tried, and the cross-validated error of each.
    coef_, intercept_, delta_, objective_, gap_ : as in `AdversarialRegressor`.
    """

    def __init__(
        self,
        p: float = np.inf,
        deltas: Any = 30,
        cv: Any = 5,
        fit_intercept: bool = True,
        random_state: int = 0,
    ):
        self.p, self.deltas, self.cv, self.fit_intercept, self.random_state = (
            p,
            deltas,
            cv,
            fit_intercept,
            random_state,
        )

    def _choose_delta(self, X: Matrix, y: Vector, trainer: Trainer) -> float:
        if np.ndim(self.deltas) == 0:
            self.deltas_ = path_below(trainer.zero_radius, int(number_at_least("deltas", self.deltas, 1)))
        else:
            self.deltas_ = np.array([number_at_least("deltas", delta, 0) for delta in self.deltas])
        counted = isinstance(self.cv, int | np.integer)
        folds = shuffled_folds(len(y), self.cv, self.random_state) if counted else check_cv(self.cv).split(X, y)
        path = adversarial_path(self.p, self.deltas_, self.fit_intercept)
        self.cv_risk_ = CrossValidation(X, y, path, list(folds), p=self.p, standardize=False).risk()
        return float(self.deltas_[self.cv_risk_.argmin()])
