"""The public training functions."""

from collections.abc import Sequence
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from ..array_types import Vector
from ..input_checks import number_at_least, regression_data
from ..solvers.adversarial import Trainer
from ..solvers.design import Design
from ..solvers.fit import Fit
from ..solvers.lasso import LassoPath
from ..solvers.threads import one_thread


@overload
def train_adversarial(X: ArrayLike, y: ArrayLike, *, p: float, delta: float, intercept: bool = ...) -> Fit: ...


@overload
def train_adversarial(
    X: ArrayLike, y: ArrayLike, *, p: float, delta: Sequence[float] | Vector, intercept: bool = ...
) -> list[Fit]: ...


@one_thread()
def train_adversarial(
    X: ArrayLike, y: ArrayLike, *, p: float, delta: float | Sequence[float] | Vector, intercept: bool = False
) -> Fit | list[Fit]:
    """Minimise (1/n) Σ (|yᵢ − xᵢ·β − b| + δ‖β‖_q)²: the squared error under the worst attack
    with ‖Δx‖_p ≤ δ, where 1/p + 1/q = 1.

    X has shape (n, m) and y shape (n,). The intercept b is neither penalised nor attacked, and is 0
    unless `intercept`. A list of δ gives a list of fits, which share their work.

    Each fit's relative duality `gap` is at most 1e-8 for p = 2 and ∞, and 1e-6 for other p;
    `FitError` is raised if that cannot be proved, and `InputError` for bad arguments.
    """
    inputs, target = regression_data(X, y)
    trainer = Trainer(Design(inputs), target, p, intercept)
    if np.ndim(delta) == 0:
        return trainer.fit(number_at_least("delta", delta, 0))
    return trainer.path([number_at_least("delta", value, 0) for value in np.asarray(delta)])


@overload
def lasso(X: ArrayLike, y: ArrayLike, *, penalty: float) -> Fit: ...


@overload
def lasso(X: ArrayLike, y: ArrayLike, *, penalty: Sequence[float] | Vector) -> list[Fit]: ...


@one_thread()
def lasso(X: ArrayLike, y: ArrayLike, *, penalty: float | Sequence[float] | Vector) -> Fit | list[Fit]:
    """Minimise ‖y − Xβ‖²/n + penalty·‖β‖₁, to a relative duality gap of 1e-8 or a `FitError`.

    scikit-learn's `alpha` is penalty/2. A list of penalties gives a list of fits. At penalty 0 the
    fit is the least-squares solution of least ℓ1 norm.
    """
    inputs, target = regression_data(X, y)
    penalties = [number_at_least("penalty", value, 0) for value in np.atleast_1d(penalty)]
    path = LassoPath(Design(inputs), target, penalties)
    fits = [path.fit(value) for value in penalties]
    return fits if np.ndim(penalty) else fits[0]
