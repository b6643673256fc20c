"""The checks that public functions apply to their arguments."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .array_types import Matrix, Vector
from .errors import InputError

TINIEST = 1e-75


def finite_array(name: str, values: ArrayLike, ndim: int) -> NDArray[np.float64]:
    """`values` as a non-empty, finite, C-ordered float64 array with `ndim` axes."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("found complex numbers")
        array = np.asarray(array, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a dense array of real numbers: {error}.") from None
    if array.ndim != ndim or array.size == 0:
        raise InputError(f"{name} must be a non-empty {ndim}-D array, but its shape is {array.shape}.")
    # One BLAS pass: the sum of squares is finite only if every entry is.
    if not math.isfinite(np.vdot(array, array)):
        where = np.unravel_index(np.argmax(np.nan_to_num(np.abs(array), nan=np.inf, posinf=np.inf)), array.shape)
        raise InputError(
            f"{name}[{', '.join(map(str, where))}] is {array[where]}.",
            "Values must be finite, and small enough to be squared.",
        )
    return array


def regression_data(X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    """X, shape (n, m), and y, shape (n,), checked."""
    inputs, target = finite_array("X", X, 2), finite_array("y", y, 1)
    if len(inputs) != len(target):
        raise InputError(f"X has {len(inputs)} rows but y has {len(target)} values.")
    for name, values in (("X", inputs), ("y", target)):
        # The solvers square products of X and y, which must not round to zero.
        if abs(values.flat[0]) < TINIEST and 0 < (largest := max(values.max(), -values.min())) < TINIEST:
            raise InputError(
                f"{name} is too small: its largest value is {largest:g}.", f"Use units in which it exceeds {TINIEST:g}."
            )
    return inputs, target


def number_at_least(name: str, value: Any, least: float, *, infinite: bool = False) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not number >= least or (math.isinf(number) and not infinite):
        kind = "a number" if infinite else "a finite number"
        raise InputError(f"{name} must be {kind} that is at least {least:g}, but it is {value}.")
    return number
