"""The centred and scaled problem that the solvers see, and the way back to the user's units."""

import math

import numpy as np

from ..array_types import DataMatrix, Indices, Matrix, Vector
from ..errors import InputError
from ..input_checks import require_memory, stored_entries
from ..solvers.design import Design
from .columns import centre_columns, divide_columns

# The solvers form fourth powers of their inputs. Inside this range those neither overflow nor underflow.
MODERATE_SIZES = 1e-20, 1e20


class PreparedData:
    """Each column that can be attacked is centred and divided by its budget, so that an attack is a plain ℓp ball.

    The others are in `fixed`, after a column of ones if there is an intercept. Data of extreme size are also divided
    by `x_unit` and `y_unit`, which are powers of two and so change no digit.
    """

    def __init__(
        self,
        X: DataMatrix | Design,
        y: Vector,
        weights: Vector | None,
        *,
        intercept: bool,
        budget: Vector | None,
        standardize: bool,
    ) -> None:
        given = X.X if isinstance(X, Design) else X
        rows, self.width = given.shape
        self.intercept, self.weights = intercept, weights
        values, offsets = given, None
        self.means, self.y_mean = np.zeros(self.width), 0.0
        if intercept or standardize:
            columns = centre_columns(given, weights)
        if standardize:
            budget = columns.scales if budget is None else budget * columns.scales
        if intercept:  # The intercept is free, so centring only renames it.
            values, offsets, self.means = columns.values, columns.offsets, columns.means
            target = centre_columns(y[:, None], weights)
            y, self.y_mean = target.values[:, 0], float(target.means[0])
        self.budget = np.ones(self.width) if budget is None else budget

        self.attacked: Indices | slice = slice(None)
        self.fixed_columns = np.flatnonzero(self.budget == 0)
        self.fixed = np.ones((rows, 1)) if intercept else None
        if len(self.fixed_columns):
            held = _dense_columns(values, offsets, self.fixed_columns)
            self.fixed = held if self.fixed is None else np.hstack([self.fixed, held])
            self.attacked = np.flatnonzero(self.budget)
            values = _take_columns(values, self.attacked)
            offsets = None if offsets is None else offsets[self.attacked]
        self.divisors = self.budget[self.attacked]
        if budget is not None:
            with np.errstate(over="ignore"):
                values = divide_columns(values, self.divisors, in_place=values is not given)
            offsets = None if offsets is None else offsets / self.divisors
        if not len(self.divisors):  # With every column fixed, one of zeros keeps the solvers' shapes valid.
            values, offsets = np.zeros((rows, 1)), None

        self.x_unit, self.y_unit = _unit_of(stored_entries(values)), _unit_of(y)
        if self.x_unit != 1:
            values, offsets = values / self.x_unit, None if offsets is None else offsets / self.x_unit
        self.y = y if self.y_unit == 1 else y / self.y_unit
        self.design = X if isinstance(X, Design) and values is given else Design(values, offsets=offsets)

    def in_original_units(self, coef: Vector, fixed_coef: Vector) -> tuple[Vector, float]:
        """The coefficients of all columns, and the intercept."""
        restored = np.zeros(self.width)
        restored[self.attacked] = coef[: len(self.divisors)] * (self.y_unit / self.x_unit) / self.divisors
        if len(self.fixed_columns):
            restored[self.fixed_columns] = fixed_coef[int(self.intercept) :] * self.y_unit
        restored += 0.0  # −0 becomes 0
        if not self.intercept:
            return restored, 0.0
        return restored, float(fixed_coef[0] * self.y_unit + self.y_mean - self.means @ restored)


def _take_columns(X: DataMatrix, columns: Indices) -> DataMatrix:
    return X.take(columns, axis=1) if isinstance(X, np.ndarray) else X[:, columns]


def _dense_columns(X: DataMatrix, offsets: Vector | None, columns: Indices) -> Matrix:
    if isinstance(X, np.ndarray):
        return X[:, columns]
    require_memory(32 * X.shape[0] * len(columns), f"holding {len(columns):,} fixed columns as a dense matrix")
    dense = X[:, columns].toarray()
    return dense if offsets is None else dense - offsets[columns]


def _unit_of(values: Matrix) -> float:
    """1 for values of moderate size, and otherwise the power of two next to the largest."""
    if MODERATE_SIZES[0] < math.sqrt(np.vdot(values, values)) < MODERATE_SIZES[1] or not values.any():
        return 1.0
    largest = float(np.abs(values).max())
    if not 1e-300 < largest < 1e300:
        raise InputError(f"a column divided by its budget has the size {largest:g}.", "Use a budget nearer its values.")
    return 2.0 ** math.floor(math.log2(largest))
