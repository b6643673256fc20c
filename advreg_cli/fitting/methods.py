"""The ways to fit a linear model that have a strength: a radius δ, or a penalty."""

from dataclasses import dataclass
from typing import ClassVar, Generic, Protocol, TypeVar

from ..attacks import dual_exponent
from ..solvers.adversarial import AdversarialSolver
from ..solvers.fit import Fit
from ..solvers.lasso import LassoSolver
from ..solvers.ridge import RidgeSolver
from ..solvers.sqrt_lasso import SqrtLassoSolver
from .prepared import PreparedData

# Ridge never gives β̂ = 0. At this multiple of the total variance of the columns, under 1% of any coefficient is left.
RIDGE_SHRINKS_ALL = 100.0


class Solver(Protocol):
    """Fits one data set at any strength. `start` is a warm start: its own fit at a nearby strength."""

    def fit(self, strength: float, start: Fit | None = None, /) -> Fit: ...


S = TypeVar("S", bound=Solver)


class Method(Generic[S]):
    """A strength is in the units of X to the power `x_power`, times those of y to the power `y_power`."""

    label: ClassVar[str]
    x_power: ClassVar[int] = 1
    y_power: ClassVar[int] = 0
    # The objective is in the units of y to this power.
    objective_power: ClassVar[int] = 2

    def solver(self, data: PreparedData) -> S:
        raise NotImplementedError

    def zero_strength(self, solver: S, data: PreparedData) -> float:
        """The least strength at which all penalised coefficients of the prepared data are zero."""
        raise NotImplementedError

    def unit(self, data: PreparedData) -> float:
        """What a strength of 1 on the prepared data is on the user's."""
        return data.x_unit**self.x_power * data.y_unit**self.y_power


@dataclass(frozen=True)
class Adversarial(Method[AdversarialSolver]):
    """Minimises the mean of (|y − x·β − b| + δ‖β‖_q)², where 1/p + 1/q = 1."""

    p: float
    label = "adversarial"

    def __post_init__(self) -> None:
        dual_exponent(self.p)

    def solver(self, data: PreparedData) -> AdversarialSolver:
        return AdversarialSolver(data.design, data.y, float(self.p), data.fixed, data.weights)

    def zero_strength(self, solver: AdversarialSolver, data: PreparedData) -> float:
        return solver.zero_radius


@dataclass(frozen=True)
class Lasso(Method[LassoSolver]):
    """Minimises the mean squared error + penalty·‖β‖₁."""

    label = "lasso"
    y_power = 1

    def solver(self, data: PreparedData) -> LassoSolver:
        return LassoSolver(data.design, data.y, data.fixed, data.weights)

    def zero_strength(self, solver: LassoSolver, data: PreparedData) -> float:
        return solver.zero_penalty


@dataclass(frozen=True)
class SqrtLasso(Method[SqrtLassoSolver]):
    """Minimises the root mean squared error + penalty·‖β‖₁."""

    label = "sqrt-lasso"
    objective_power = 1

    def solver(self, data: PreparedData) -> SqrtLassoSolver:
        return SqrtLassoSolver(data.design, data.y, data.fixed, data.weights)

    def zero_strength(self, solver: SqrtLassoSolver, data: PreparedData) -> float:
        return solver.zero_penalty


@dataclass(frozen=True)
class Ridge(Method[RidgeSolver]):
    """Minimises the mean squared error + penalty·‖β‖₂². At penalty 0 it is least squares."""

    label = "ridge"
    x_power = 2

    def solver(self, data: PreparedData) -> RidgeSolver:
        return RidgeSolver(data.design, data.y, data.fixed, data.weights)

    def zero_strength(self, solver: RidgeSolver, data: PreparedData) -> float:
        return RIDGE_SHRINKS_ALL * float(data.design.column_norms @ data.design.column_norms) / data.design.n
