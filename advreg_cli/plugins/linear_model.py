"""The linear function that a fitted scikit-learn estimator computes.

An estimator is scored through coefficients and an intercept. Its `coef_` and `intercept_` do not always give its
predictions: PLSRegression centres X first, a pipeline has neither, and PoissonRegressor takes an exponential. So they
are held against `predict`, and read off `predict` where they differ.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..array_types import Matrix, Vector
from ..errors import FitError

Predict = Callable[[Matrix], Vector]

# Of each kind of row on which a linear function is compared with `predict`.
TRIAL_ROWS = 8
# A prediction may be off by this many roundings of the terms that it sums.
ROUNDINGS = 1e3
# Unit vectors are given to `predict` in blocks of at most this many numbers.
BLOCK_ENTRIES = 1_000_000


def linear_function(model: Any, X: Matrix) -> tuple[Vector, float]:
    """The coefficients and the intercept of a model that was fitted to X. Raises FitError if it is not linear."""
    if not hasattr(model, "predict"):
        if not hasattr(model, "coef_"):
            raise FitError("it is not a linear model: it has neither coef_ nor predict after fitting.")
        return np.ravel(model.coef_), float(np.ravel(getattr(model, "intercept_", 0.0))[0])

    def predict(rows: Matrix) -> Vector:
        return np.ravel(model.predict(rows.copy()))

    centre, spread = X.mean(axis=0), X.std(axis=0)
    spread[spread == 0] = 1
    # New rows, some far out, since the training rows alone are fitted by many functions.
    distances = np.geomspace(0.3, 10, TRIAL_ROWS)[:, None]
    offsets = np.random.default_rng(0).standard_normal((TRIAL_ROWS, X.shape[1])) * spread * distances
    rows = np.vstack([X[:TRIAL_ROWS], centre + offsets])
    predictions = predict(rows)
    if predictions.shape == (len(rows),) and predictions.dtype.kind == "f":
        for coef, intercept in _candidates(model, predict, centre, spread):
            terms = np.abs(rows) @ np.abs(coef) + abs(intercept)
            tolerance = ROUNDINGS * np.finfo(predictions.dtype).eps * terms.max() + 1e-7 * np.ptp(predictions)
            if np.abs(rows @ coef + intercept - predictions).max() <= tolerance:
                return coef, intercept
    raise FitError("it is not a linear model: its predict is not X·coef + intercept, which the exact attack needs.")


def _candidates(model: Any, predict: Predict, centre: Vector, spread: Vector) -> Iterator[tuple[Vector, float]]:
    """The model's own numbers come first, since they have exact zeros."""
    stated = np.ravel(getattr(model, "coef_", ())).astype(float)
    if stated.shape == centre.shape:
        yield stated, float(np.ravel(getattr(model, "intercept_", 0.0))[0])
    at_centre = float(predict(centre[None])[0])
    if stated.shape == centre.shape:
        yield stated, at_centre - float(centre @ stated)
    changes = _along_each_feature(predict, centre, spread) - at_centre
    # What is left of a zero coefficient is rounding, and would count as part of the support.
    changes[np.abs(changes) <= 100 * np.finfo(float).eps * (abs(at_centre) + np.abs(changes).max())] = 0
    coef = changes / spread
    yield coef, at_centre - float(centre @ coef)


def _along_each_feature(predict: Predict, centre: Vector, spread: Vector) -> Vector:
    """The predictions one step away from the centre, in each feature in turn."""
    m = len(centre)
    block = max(1, BLOCK_ENTRIES // m)
    steps = (np.eye(min(block, m - start), m, start) * spread for start in range(0, m, block))
    return np.concatenate([predict(centre + step) for step in steps]).astype(float)
