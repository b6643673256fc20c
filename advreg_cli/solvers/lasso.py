"""The lasso, Eq. (35), for a list of penalties from one LARS path, with a duality gap."""

import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from ..attacks import norm
from ..errors import FitError
from .adversarial import AdversarialSolver
from .design import Design
from .fit import Fit
from .interpolation import min_l1_norm
from .problem import relative_gap

TOLERANCE = 1e-8


class LassoPath:
    """The path down to the least of `penalties`. It only tells each fit its signs: the fit is then
    solved exactly, so it is the same whichever other penalties were asked for."""

    def __init__(self, design: Design, y: Vector, penalties: Sequence[float]) -> None:
        self.design, self.y = design, y
        self.least = min((penalty for penalty in penalties if penalty > 0), default=math.inf)
        self.products = y @ design.X
        self.first_correlations = np.abs(self.products) * (2 / design.n)
        self.zero_penalty = float(self.first_correlations.max())
        self._knots: tuple[np.ndarray, Vector, Matrix] | None = None

    def fit(self, penalty: float) -> Fit:
        if penalty == 0:
            return min_l1_norm(self.design, self.y)
        best = math.inf
        for coef in self._candidates(penalty):
            fit = self._certify(coef, penalty)
            if fit.gap <= TOLERANCE:
                return fit
            best = min(best, fit.gap)
        raise FitError(
            f"the lasso with penalty {penalty:g} could not be certified: the least gap was {best:.1e}.",
            "Bring the columns to similar sizes, or use a larger penalty.",
        )

    def _candidates(self, penalty: float) -> Iterator[Vector]:
        coef = np.zeros(self.design.m)
        if penalty >= self.zero_penalty:
            yield coef
        self._knots = self._knots or self._trace()
        columns, penalties, coefs = self._knots
        after = min(int(np.searchsorted(-penalties, -penalty)), len(penalties) - 1)
        coef[columns] = coefs[:, after - 1] + coefs[:, after]  # inside the segment that holds the penalty
        coef[np.abs(coef) < 1e-13 * np.abs(coef).max()] = 0
        yield self._solve_on_support(coef, penalty)
        yield from self._descend(penalty)

    def _trace(self) -> tuple[np.ndarray, Vector, Matrix]:
        """The knots of the path on a set of columns, grown until no other column would enter it."""
        from sklearn.linear_model import lars_path

        X, y = self.design.X, self.y
        n, m = X.shape
        scores, columns = self.first_correlations, np.empty(0, dtype=np.intp)
        while True:
            columns = np.union1d(columns, np.argsort(-scores)[: 12 * n])
            # LARS has absolute thresholds: in these units the columns are near 1 and the last α is 1.
            part = np.asfortranarray(X[:, columns])
            x_unit = float(np.linalg.norm(part)) / math.sqrt(part.size)
            part /= x_unit
            y_unit = self.least / 2 / x_unit
            with warnings.catch_warnings(action="ignore"):  # the certificate judges the outcome
                alphas, _, coefs = lars_path(
                    part,
                    y / y_unit,
                    Gram="auto",
                    method="lasso",
                    alpha_min=1.0,
                    max_iter=20 * n,
                    copy_X=False,
                )
            coefs = coefs * (y_unit / x_unit)
            if len(columns) < m:
                used = np.flatnonzero(coefs.any(axis=1))
                residuals = y - coefs[used].T @ X[:, columns[used]].T
                scores = np.zeros(m)
                for start in range(0, len(alphas), 32):
                    knots = slice(start, start + 32)
                    ratios = np.abs((residuals[knots] / alphas[knots, None]) @ X)
                    scores = np.maximum(scores, ratios.max(axis=0) * (2 / n / self.least))
                scores[columns] = 0
            if len(columns) == m or scores.max() <= 1:
                return columns, alphas * self.least, coefs

    def _solve_on_support(self, guess: Vector, penalty: float) -> Vector:
        support = np.flatnonzero(guess)
        coef = np.zeros_like(guess)
        if len(support):
            shrink = np.sign(guess[support]) * (len(self.y) * penalty / 2)
            factor, failed = scipy.linalg.lapack.dpotrf(self.design.gram_of(support))
            if not failed:
                solve, X = scipy.linalg.lapack.dpotrs, self.design.X
                coef[support] = solve(factor, self.products[support] - shrink)[0]
                # One refinement against X itself wins back the digits that squaring it lost.
                if self.design.wide:
                    misses = (self.y - (part := X[:, support]) @ coef[support]) @ part
                else:
                    misses = ((self.y - X @ coef) @ X)[support]
                coef[support] += solve(factor, misses - shrink)[0]
        return coef

    def _descend(self, penalty: float) -> Iterator[Vector]:
        """Coordinate descent, for the ties and repeated columns that derail LARS."""
        from sklearn.linear_model import lasso_path

        with warnings.catch_warnings(action="ignore"):
            coef = lasso_path(self.design.X, self.y, alphas=[penalty / 2], tol=1e-14, max_iter=100_000)[1][:, 0]
        yield self._solve_on_support(coef, penalty)
        yield coef

    def _certify(self, coef: Vector, penalty: float) -> Fit:
        """Any u with ‖Xᵀu‖_∞ ≤ n·penalty/2 bounds the optimum by (2u·y − ‖u‖²)/n."""
        X, y, n = self.design.X, self.y, len(self.y)
        residual = y - X @ coef
        objective = float(residual @ residual) / n + penalty * norm(coef, 1)
        dual = residual / max(1.0, norm(residual @ X, math.inf) / (n * penalty / 2))
        gap = relative_gap(objective, float(dual @ (2 * y - dual)) / n, float(y @ y) / n)
        return Fit(coef, 0.0, objective, gap, "LARS", dual)


class LassoSolver:
    def __init__(self, design: Design, y: Vector, fixed: Matrix | None = None, weights: Vector | None = None) -> None:
        self.centred = AdversarialSolver(design, y, math.inf, fixed, weights)
        self.zero_penalty = LassoPath(self.centred.design, self.centred.y, []).zero_penalty

    def fit(self, penalty: float, start: Fit | None = None) -> Fit:
        fit = self.centred.uncentre(LassoPath(self.centred.design, self.centred.y, [penalty]).fit(penalty))
        return replace(fit, intercept=0.0, fixed_coef=np.full(int(self.centred.intercept), fit.intercept))
