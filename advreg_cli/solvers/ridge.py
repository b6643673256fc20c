"""Ridge regression, and least squares with a certificate."""

from collections.abc import Iterator

from ..array_types import Matrix, Vector
from .certificate import TOLERANCE, certify_adversarial, first_certified
from .data import Data, Point
from .design import Design
from .fit import Fit


class RidgeSolver:
    """Minimises the weighted mean of (y − Xβ − Zc)², plus penalty·‖β‖₂².

    Parameters
    ----------
    design, y, fixed, weights
        As in `AdversarialSolver`.
    """

    def __init__(self, design: Design, y: Vector, fixed: Matrix | None = None, weights: Vector | None = None) -> None:
        self.data = Data(design, y, fixed, weights)

    def fit(self, penalty: float, start: Fit | None = None) -> Fit:
        """The fit at one penalty. Any `start` says that this is one of many, which then share a factorisation."""
        data = self.data
        if penalty == 0:
            return least_squares_fit(data)
        solve = data.least_squares.solve if start is None else data.least_squares.solve_on_path
        coef = solve(data.y, data.n * penalty)
        return Fit(coef, fixed_coef=data.fixed_coef(data.point(coef, data.y, "closed form")))


def least_squares_fit(data: Data) -> Fit:
    """The least-squares fit of least ℓ2 norm. It is adversarial training at δ = 0, and has that certificate."""
    return first_certified(
        (certify_adversarial(data, point, p=2, delta=0.0) for point in _least_squares_proposals(data)),
        TOLERANCE,
        "least squares",
        "Some columns are so nearly dependent that rounding decides the fit. Drop one, or use a strength above 0.",
    )


def _least_squares_proposals(data: Data) -> Iterator[Point]:
    design, factors = data.design, data.least_squares
    if not data.y.any():
        yield data.zero
    for solve in (factors.solve, factors.solve_by_svd, factors.solve_in_unit_columns):
        coef = solve(data.y)
        dual = data.y - design.times(coef)
        yield data.point(coef, dual, "closed form")
        # The rounding in a small residual is not orthogonal to X. Fitting it again takes that part out.
        for _ in range(2):
            correction = solve(data.without_fixed(dual))
            coef, dual = coef + correction, dual - design.times(correction)
            yield data.point(coef, dual, "closed form")
