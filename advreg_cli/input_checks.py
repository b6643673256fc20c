"""The checks that public functions apply to their arguments."""

import math
import sys
from typing import Any, cast

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from .array_types import DataMatrix, SparseMatrix, Vector
from .errors import InputError

# Below this size, squared errors lose their digits to underflow.
TINIEST = 1e-75
# Asking the system for its free memory takes longer than a small fit.
SURELY_AVAILABLE_BYTES = 50_000_000

KINDS_THAT_ARE_NOT_REAL = {"c": "complex numbers", "M": "dates", "m": "durations", "V": "records"}


def is_sparse(X: object) -> bool:
    """Whether X is a scipy.sparse matrix. Dense callers do not pay for importing that package."""
    return "scipy.sparse" in sys.modules and scipy.sparse.issparse(X)


def refuse_misleading_array(name: str, values: object) -> None:
    """Converting to floats would silently uncover masked values, and turn dates into counts of some unit of time."""
    if (kind := getattr(getattr(values, "dtype", None), "kind", "")) in ("M", "m"):
        raise InputError(f"{name} must hold real numbers, but it holds {KINDS_THAT_ARE_NOT_REAL[kind]}.")
    if "numpy.ma" in sys.modules and isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        where = np.argwhere(np.ma.getmaskarray(values))[0]
        raise InputError(f"{_entry(name, where.tolist())} is masked.", "Leave out its row, or fill it in.")


def real_array(name: str, values: ArrayLike, ndim: int) -> NDArray[np.float64]:
    """`values` as a non-empty, C-ordered float64 array with `ndim` axes."""
    refuse_misleading_array(name, values)
    try:
        array = np.asarray(values)
        if array.dtype.kind in KINDS_THAT_ARE_NOT_REAL:
            raise TypeError(f"found {KINDS_THAT_ARE_NOT_REAL[array.dtype.kind]}")
        array = np.asarray(array, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a dense array of real numbers: {error}.") from None
    if array.ndim != ndim or array.size == 0:
        raise InputError(f"{name} must be a non-empty {ndim}-D array, but its shape is {array.shape}.")
    return array


def finite_array(name: str, values: ArrayLike, ndim: int) -> NDArray[np.float64]:
    """`values` as a non-empty, finite, C-ordered float64 array with `ndim` axes."""
    array = real_array(name, values, ndim)
    euclidean_size(name, array)
    return array


def euclidean_size(name: str, values: DataMatrix) -> float:
    """The root of the sum of squares. It is finite only if every entry is, so one pass also checks them all."""
    entries = stored_entries(values)
    squares = np.vdot(entries, entries)
    if math.isfinite(squares):
        return math.sqrt(squares)
    worst = np.argmax(np.nan_to_num(np.abs(entries), nan=np.inf, posinf=np.inf))
    if isinstance(values, np.ndarray):
        where = list(np.unravel_index(worst, values.shape))
    else:
        where = [axis[worst] for axis in values.tocoo().coords]
    raise InputError(
        f"{_entry(name, where)} is {entries.flat[worst]}.", "Values must be finite, and small enough to be squared."
    )


def stored_entries(values: DataMatrix) -> NDArray[np.float64]:
    """All of a dense array, or the entries that a sparse matrix stores."""
    return values if isinstance(values, np.ndarray) else values.data


def real_matrix(X: ArrayLike | SparseMatrix) -> DataMatrix:
    """X as a dense float64 matrix or, if it is sparse, in compressed columns."""
    if not is_sparse(X):
        return real_array("X", X, 2)
    given = cast(SparseMatrix, X)
    if given.ndim != 2 or 0 in given.shape:
        raise InputError(f"X must be a non-empty 2-D array, but its shape is {given.shape}.")
    if given.dtype.kind == "c":
        raise InputError("X must hold real numbers, but it holds complex numbers.")
    # A copy, since adding up repeated entries would change the caller's matrix.
    matrix = scipy.sparse.csc_array(given, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    return matrix


def checked_size(name: str, values: DataMatrix) -> float:
    """`euclidean_size` of X or y, which must not be so small that their squares round to zero."""
    size, entries = euclidean_size(name, values), stored_entries(values)
    if size < TINIEST * math.sqrt(entries.size) and 0 < (largest := np.abs(entries).max()) < TINIEST:
        raise InputError(
            f"{name} is too small: its largest value is {largest:g}.", f"Use units in which it exceeds {TINIEST:g}."
        )
    return size


def one_for_each_row(name: str, values: ArrayLike, rows: int) -> Vector:
    vector = real_array(name, values, 1)
    if len(vector) != rows:
        raise InputError(f"X has {rows} rows but {name} has {len(vector)} values.")
    return vector


def regression_data(X: ArrayLike | SparseMatrix, y: ArrayLike) -> tuple[DataMatrix, Vector]:
    """X, shape (n, m), and y, shape (n,), checked."""
    inputs = real_matrix(X)
    target = one_for_each_row("y", y, inputs.shape[0])
    checked_size("X", inputs)
    checked_size("y", target)
    return inputs, target


def row_weights(sample_weight: ArrayLike | None, rows: int) -> Vector | None:
    """A weight of 0 or more for each row. One number stands for all."""
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(rows, sample_weight)
    weights = _non_negative("sample_weight", one_for_each_row("sample_weight", sample_weight, rows))
    if not weights.any():
        raise InputError("every sample_weight is zero.", "Give at least one row a positive weight.")
    return weights


def column_budgets(budget: ArrayLike | None, columns: int) -> Vector | None:
    """A budget of 0 or more for each column."""
    if budget is None:
        return None
    if isinstance(budget, str | dict):
        raise InputError(f"budget must be an array with a number for each column, but it is {budget!r}.")
    budgets = real_array("budget", budget, 1)
    if len(budgets) != columns:
        raise InputError(f"X has {columns} columns but budget has {len(budgets)} values.")
    return _non_negative("budget", budgets)


def number_at_least(name: str, value: Any, least: float, *, infinite: bool = False) -> float:
    """`value` as a float. True is refused, since it does not say how much."""
    try:
        number = math.nan if value is True or value is np.True_ else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not number >= least or (math.isinf(number) and not infinite):
        kind = "a number" if infinite else "a finite number"
        bound = f" that is at least {least:g}" if math.isfinite(least) else ""
        raise InputError(f"{name} must be {kind}{bound}, but it is {value}.")
    return number


def whole_number_at_least(name: str, value: object, least: int) -> int:
    number = number_at_least(name, value, least)
    if not number.is_integer():
        raise InputError(f"{name} must be a whole number, but it is {value}.")
    return int(value) if isinstance(value, int | np.integer) else int(number)


def flag(name: str, value: object) -> bool:
    """True or False. A text or a measured number would count as true, whatever it says."""
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise InputError(f"{name} must be True or False, but it is {value!r}.")
    return bool(value)


def require_memory(size: float, purpose: str) -> None:
    """Refuses work that needs `size` more bytes than there are, before any of them is spent."""
    if size < SURELY_AVAILABLE_BYTES:
        return
    from .memory import bytes_text, process_memory

    if size > (available := process_memory()):
        raise InputError(
            f"{purpose} needs about {bytes_text(size)} of memory, and there is {bytes_text(available)}.",
            "Use fewer rows or columns.",
        )


def _non_negative(name: str, values: Vector) -> Vector:
    euclidean_size(name, values)
    if values.min() < 0:
        raise InputError(f"{name}[{values.argmin()}] is {values.min():g}, but it must be 0 or more.")
    return values


def _entry(name: str, position: list[Any]) -> str:
    return f"{name}[{', '.join(map(str, position))}]"
