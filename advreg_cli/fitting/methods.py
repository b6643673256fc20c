"""The ways to fit a linear model that have a strength: a radius δ, or a penalty."""

from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

from ..attacks import dual_exponent
from ..solvers.adversarial import AdversarialSolver
from ..solvers.fit import Fit
from ..solvers.lasso import LassoSolver
from .prepared import PreparedData, SquaredLossProblem

# Ridge never gives β̂ = 0. At this multiple of the total variance of the columns, under 1% of any coefficient is left.
RIDGE_SHRINKS_ALL = 100.0


class Solver(Protocol):
    """Fits one data set at any strength. `start` is a warm start: its own fit at a nearby strength."""

    def fit(self, strength: float, start: Fit | None = None, /) -> Fit: ...


class Method:
    """A strength is in the units of X to the power `x_power`, times those of y to the power `y_power`."""

    label: ClassVar[str]
    x_power: ClassVar[int] = 1
    y_power: ClassVar[int] = 0
    # The objective is in the units of y to this power.
    objective_power: ClassVar[int] = 2

    def solver(self, data: PreparedData) -> tuple[Solver, float]:
        """A solver for these data, and the least strength at which all penalised coefficients are zero."""
        raise NotImplementedError

    def unit(self, data: PreparedData) -> float:
        """What a strength of 1 on the prepared data is on the user's."""
        return data.x_unit**self.x_power * data.y_unit**self.y_power


@dataclass(frozen=True)
class Adversarial(Method):
    """Minimises the mean of (|y − x·β − b| + δ‖β‖_q)², where 1/p + 1/q = 1."""

    p: float
    label = "adversarial"

    def __post_init__(self) -> None:
        dual_exponent(self.p)

    def solver(self, data: PreparedData) -> tuple[AdversarialSolver, float]:
        solver = AdversarialSolver(data.design, data.y, float(self.p), data.fixed, data.weights)
        return solver, solver.zero_radius


@dataclass(frozen=True)
class Lasso(Method):
    """Minimises the mean squared error + penalty·‖β‖₁."""

    label = "lasso"
    y_power = 1

    def solver(self, data: PreparedData) -> tuple[Solver, float]:
        problem = data.squared_loss
        solver = LassoSolver(problem.design, problem.y)
        return _WithFixedColumns(solver, problem), solver.zero_penalty


@dataclass(frozen=True)
class SqrtLasso(Method):
    """Minimises the root mean squared error + penalty·‖β‖₁."""

    label = "sqrt-lasso"
    objective_power = 1

    def solver(self, data: PreparedData) -> tuple[Solver, float]:
        problem = data.squared_loss
        solver = SqrtLassoSolver(problem.design, problem.y)
        return _WithFixedColumns(solver, problem), solver.zero_penalty


@dataclass(frozen=True)
class Ridge(Method):
    """Minimises the mean squared error + penalty·‖β‖₂². At penalty 0 it is least squares."""

    label = "ridge"
    x_power = 2

    def solver(self, data: PreparedData) -> tuple[Solver, float]:
        problem = data.squared_loss
        total_variance = float(problem.design.column_lengths @ problem.design.column_lengths) / problem.design.n
        return _WithFixedColumns(_RidgeSolver(problem), problem), RIDGE_SHRINKS_ALL * total_variance


@dataclass(frozen=True)
class _RidgeSolver:
    problem: SquaredLossProblem

    def fit(self, penalty: float, start: Fit | None = None) -> Fit:
        return Fit(self.problem.design.ridge(self.problem.y, penalty))


@dataclass(frozen=True)
class _WithFixedColumns:
    """Gives back to each fit the coefficients of the columns that were projected out."""

    solver: Solver
    problem: SquaredLossProblem

    def fit(self, penalty: float, start: Fit | None = None) -> Fit:
        fit = self.solver.fit(penalty, start)
        return replace(fit, fixed_coef=self.problem.fixed_for_y - self.problem.fixed_for_X @ fit.coef)
