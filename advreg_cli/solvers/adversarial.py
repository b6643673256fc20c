"""Adversarial training: tries the methods from cheapest to surest, and returns the first certified fit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from ..attacks import dual_exponent, norm
from ..errors import FitError
from .active_set import refine
from .conic import solve_with_cvxpy
from .design import Design
from .fit import Fit
from .joint.path import JointSolver
from .kernel_newton import solve_in_kernel
from .problem import Candidate, Family, Problem, relative_gap
from .starts import first_step, from_fit
from .working_set import solve_from_scratch

# A step on all m coefficients of wide data beats an interior point only while both cost little.
FEW_COLUMNS = 120


class Trainer:
    """One data set and one p, with the work that all δ share. With `overwrite`, X is centred in place."""

    def __init__(self, design: Design, y: Vector, p: float, intercept: bool = False, overwrite: bool = False) -> None:
        self.q, self.p, self.intercept = dual_exponent(p), float(p), bool(intercept)
        self.x_mean, self.y_mean = np.zeros(design.m), 0.0
        if intercept:  # b is free, so centring only renames it
            (X, self.x_mean), (y, y_mean) = _centre(design.X, overwrite), _centre(y, False)
            design, self.y_mean = Design(X), float(y_mean)
        self.design, self.y = design, y
        self._family = Family(design, y, self.p, self.intercept)

    @cached_property
    def zero_radius(self) -> float:
        """The least δ at which β̂ = 0: ‖Xᵀy‖_p / ‖y‖₁."""
        return self._family.correlation / (norm(self.y, 1) or 1.0)

    def fit(self, delta: float) -> Fit:
        return self.uncentre(self._solve(delta, None))

    def path(self, deltas: Sequence[float]) -> list[Fit]:
        """A fit for each δ. One that is not solved with the others starts from that of the next larger δ."""
        falling = sorted(set(deltas), reverse=True)
        solved = self._joint.solve([delta for delta in falling if 0 < delta < self.zero_radius])
        fits: dict[float, Fit] = {}
        previous = None
        for delta in falling:
            fit = solved.get(delta) or self._solve(delta, previous)
            fits[delta], previous = self.uncentre(fit), (delta, fit) if fit.coef.any() else None
        return [fits[delta] for delta in deltas]

    def uncentre(self, fit: Fit) -> Fit:
        if not self.intercept:
            return fit
        return replace(fit, intercept=fit.intercept + self.y_mean - float(self.x_mean @ fit.coef))

    def _solve(self, delta: float, previous: tuple[float, Fit] | None) -> Fit:
        problem = Problem(self.design, self.y, self.p, self.intercept, delta)
        if delta >= self.zero_radius:
            objective = float(self.y @ self.y) / len(self.y)
            zero = Candidate(np.zeros(self.design.m), 0.0, self.y, "closed form")
            return problem.certify(zero) if delta else Fit(zero.coef, 0.0, objective, 0.0, dual=self.y)
        best = math.inf
        with np.errstate(all="ignore"):  # a method that breaks down is caught by the certificate
            fits = map(problem.certify, self._candidates(problem, previous)) if delta else [self._least_squares_fit]
            for fit in fits:
                if fit.gap <= problem.tolerance:
                    return fit
                best = min(best, fit.gap)
        raise FitError(
            f"adversarial training with p = {self.p:g} and delta = {delta:g} could not be certified: "
            f"the least duality gap was {best:.1e}, above {problem.tolerance:g}.",
            "Bring the columns to similar sizes, or use a larger delta.",
        )

    def _candidates(self, problem: Problem, previous: tuple[float, Fit] | None) -> Iterator[Candidate]:
        n, m = problem.X.shape
        start = from_fit(problem, *previous) if previous else None
        if start is not None and not start[1][:n].any():
            yield start[0]  # a fit that interpolates is optimal at every smaller δ
        if start is None and problem.delta > 0.97 * self.zero_radius:
            start = first_step(problem)
            yield start[0]
        if self.q == 2 and n <= max(2 * m, 128):
            if start is not None:
                yield from solve_in_kernel(problem, start[0])
            yield from solve_in_kernel(problem)
        elif start is not None and (self.q in (1, 2) or m <= max(n, FEW_COLUMNS)):
            yield from refine(problem, *start, distant=True)
        if n > 2 * m:  # these steps reuse XᵀX; an interior point forms its like at each step
            yield from refine(problem, *from_fit(problem, 0.0, self._least_squares_fit), distant=True)
            if problem.delta > 0.02 * self.zero_radius:  # least squares may be too far from a fit that shrinks
                yield from refine(problem, *first_step(problem), distant=True)
            for fit in self._joint.smooth_one(problem.delta):
                yield Candidate(fit.coef, fit.intercept, fit.dual, fit.solver)
        if self.q == 2 and m > n and self._row_space is not None:
            for candidate in solve_from_scratch(replace(problem, design=self._row_space)):
                weights = scipy.linalg.lapack.dtrtrs(self._row_space.X, candidate.coef, lower=1, trans=1)[0]
                yield candidate._replace(coef=weights @ problem.X)
        yield from solve_from_scratch(problem)
        yield from self._from_larger_radii(problem)
        yield from solve_with_cvxpy(problem)

    def _from_larger_radii(self, problem: Problem) -> Iterator[Candidate]:
        """A tiny δ is hard to solve for directly, but the signs stop changing as δ falls, and a fit
        that interpolates at one δ is optimal at every smaller one."""
        delta = problem.delta
        while (delta := delta * 30) < self.zero_radius:
            larger = replace(problem, delta=delta)
            fits = map(larger.certify, solve_from_scratch(larger))
            fit = min(fits, key=lambda fit: fit.gap, default=None)
            if fit is None:
                continue
            candidate, signs = from_fit(problem, delta, fit)
            if self.q == 1 or (self.q == 2 and not self.design.wide):
                yield from refine(problem, candidate._replace(dual=fit.dual * (problem.delta / delta)), signs)
            support = np.flatnonzero(fit.coef)
            if len(support):  # remove what rounding left of the residuals
                part, coef = Design(problem.X[:, support]), fit.coef.copy()
                coef[support] += part.ridge(self.y - part.X @ coef[support])
                yield candidate._replace(coef=coef, intercept=0.0)

    @cached_property
    def _joint(self) -> JointSolver:
        return JointSolver(self._family)

    @cached_property
    def _row_space(self) -> Design | None:
        """For p = 2, β lies in the row space of X, so the Cholesky factor of XXᵀ can stand in for X."""
        gram = self.design.row_gram
        factor, failed = scipy.linalg.lapack.dpotrf(gram + np.diag(np.full(len(gram), 1e-14 * gram.trace())), lower=1)
        return None if failed else Design(np.ascontiguousarray(factor))

    @cached_property
    def _least_squares_fit(self) -> Fit:
        """δ = 0. No u has Xᵀu = 0 in floating point, so the bound is what a second fit leaves of
        the residual."""
        n, X = self.design.n, self.design.X
        coef = self.design.ridge(self.y)
        residual = self.y - X @ coef
        dual = residual - X @ self.design.ridge(residual)
        objective = float(residual @ residual) / n
        gap = relative_gap(objective, float(dual @ dual) / n, float(self.y @ self.y) / n)
        return Fit(coef, 0.0, objective, gap, dual=dual)


def _centre(values: Matrix, overwrite: bool) -> tuple[Matrix, Vector]:
    """Values less their mean over the rows, and that mean. A constant column becomes exactly zero."""
    first = values[0].copy()
    centred = np.subtract(values, first, out=values if overwrite else None)
    mean = centred.mean(axis=0)
    centred -= mean
    return centred, first + mean


class AdversarialSolver(Trainer):
    def __init__(
        self, design: Design, y: Vector, p: float, fixed: Matrix | None = None, weights: Vector | None = None
    ) -> None:
        if weights is not None or (fixed is not None and (fixed.shape[1] > 1 or (fixed != 1).any())):
            raise NotImplementedError("row weights and fixed columns")
        super().__init__(design, y, p, fixed is not None and fixed.shape[1] == 1)
        self.fixed_columns_fit_exactly = self.intercept and not self.y.any()

    def fit(self, delta: float, start: Fit | None = None) -> Fit:
        fit = super().fit(delta)
        return replace(fit, intercept=0.0, fixed_coef=np.full(int(self.intercept), fit.intercept))
