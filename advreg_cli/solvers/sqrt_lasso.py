"""The square-root lasso."""

from .fit import Fit
from .lasso import LassoSolver


class SqrtLassoSolver(LassoSolver):
    def fit(self, penalty: float, start: Fit | None = None) -> Fit:
        raise NotImplementedError("the square-root lasso")
