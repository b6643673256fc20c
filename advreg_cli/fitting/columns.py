"""Centring the columns of X, and measuring their standard deviations."""

from typing import NamedTuple

import numpy as np

from ..array_types import DataMatrix, Mask, Matrix, SparseMatrix, Vector

# A column that varies by less than this share of its size is rounding error: CSV files often keep only 15 digits.
DOUBLE_ROUNDING = 1e-14
SINGLE_ROUNDING = float(np.finfo(np.float32).eps)
# A column that varies by less than this share of its mean may be constant, and gets a closer look.
NEARLY_CONSTANT = 1e-4
# The squares of numbers below this size lose digits to underflow.
SQUARES_UNDERFLOW = 1e-140


class CentredColumns(NamedTuple):
    """X less its column means is `values` − `offsets`. Only a sparse X has offsets, since it must stay sparse.

    A column that is constant, or constant but for rounding, is exactly zero, and so is its deviation.
    """

    values: DataMatrix
    offsets: Vector | None
    means: Vector
    deviations: Vector

    @property
    def scales(self) -> Vector:
        """What standardising divides by: the deviation, or for a constant column its size, or 1 if it is zero."""
        sizes = np.where(self.means != 0, np.abs(self.means), 1.0)
        return np.where(self.deviations > 0, self.deviations, sizes)


def centre_columns(X: DataMatrix, weights: Vector | None = None) -> CentredColumns:
    """The centred copy of X, with the mean and the standard deviation of each column under these row weights."""
    rows = X.shape[0]
    shares = np.full(rows, 1 / rows) if weights is None else weights / weights.sum()
    if not isinstance(X, np.ndarray):
        return _centre_sparse(X, shares)
    means = shares @ X
    centred = np.subtract(X, means, order="C")
    deviations = _root_mean_squares(centred, None if weights is None else shares)
    if (np.abs(means) > deviations).any():
        # Rounding in a large mean leaves a small one, which a wide X would take for one more direction to fit.
        centred -= shares @ centred
    delicate = np.flatnonzero(deviations <= NEARLY_CONSTANT * np.abs(means) + SQUARES_UNDERFLOW)
    if len(delicate):
        centred[:, delicate], means[delicate], deviations[delicate] = _centre_with_care(X[:, delicate], shares)
    return CentredColumns(centred, None, means, deviations)


def divide_columns(X: DataMatrix, divisors: Vector, *, in_place: bool) -> DataMatrix:
    if isinstance(X, np.ndarray):
        return np.divide(X, divisors, out=X if in_place else None)
    divided = X if in_place else X.copy()
    divided.data /= np.repeat(divisors, np.diff(X.indptr))
    return divided


def observed_means(X: Matrix, weights: Vector | None = None) -> Vector:
    """The mean of each column over the rows where it is not NaN, or 0 if there is no such row."""
    observed = ~np.isnan(X)
    shares = np.ones(len(X)) if weights is None else weights
    totals = np.einsum("i,ij->j", shares, observed)
    return shares @ np.where(observed, X, 0.0) / np.where(totals > 0, totals, 1.0)


def fill_with(X: Matrix, values: Vector) -> Matrix:
    """X with each NaN replaced by the value for its column."""
    missing = np.isnan(X)
    return np.where(missing, values, X) if missing.any() else X


def like_training_rows(X: Matrix, count: int, *, centre: bool, standardize: bool) -> Matrix:
    """All rows of X, filled, centred and scaled by what the first `count` of them show."""
    X = fill_with(X, observed_means(X[:count])) if np.isnan(X).any() else X
    training = centre_columns(X[:count])
    if centre:
        # Measured from a training row, a large offset costs no digits.
        held_out = (X[count:] - X[0]) + training.values[0]
        X = np.vstack([training.values, held_out])
    return X / training.scales if standardize else X


def _root_mean_squares(columns: Matrix, shares: Vector | None) -> Vector:
    if shares is None:
        return np.sqrt(np.einsum("ij,ij->j", columns, columns) / len(columns))
    return np.sqrt(np.einsum("ij,ij,i->j", columns, columns, shares))


def _centre_with_care(X: Matrix, shares: Vector) -> tuple[Matrix, Vector, Vector]:
    """Measured from the first row, a constant column is exactly zero and a large offset costs no digits."""
    centred = X - X[0]
    mean_shift = shares @ centred
    centred -= mean_shift
    means, largest = X[0] + mean_shift, np.abs(centred).max(axis=0)
    deviations = largest * _root_mean_squares(centred / np.where(largest > 0, largest, 1.0), shares)
    constant = _varies_by_rounding(X, deviations, np.abs(means))
    centred[:, constant], deviations[constant] = 0.0, 0.0
    return centred, means, deviations


def _varies_by_rounding(X: Matrix, deviations: Vector, sizes: Vector) -> Mask:
    """True for a column such as a sum of shares, which is 1 give or take its last digit."""
    with np.errstate(over="ignore", under="ignore"):
        single_precision = (X.astype(np.float32) == X).all(axis=0)
    rounding = np.where(single_precision, SINGLE_ROUNDING, DOUBLE_ROUNDING)
    # Whole numbers are exact, as long as the floats around them can also hold halves.
    counts = (np.round(X) == X).all(axis=0) & (sizes < 2.0**52)
    return (deviations <= rounding * sizes) & ~counts


def _centre_sparse(X: SparseMatrix, shares: Vector) -> CentredColumns:
    """X is in compressed columns, with sorted rows and no repeated entries."""
    rows, width = X.shape
    stored = np.diff(X.indptr)
    column_of_entry, share_of_entry = np.repeat(np.arange(width), stored), shares[X.indices]
    means = shares @ X
    on_entries = np.bincount(column_of_entry, share_of_entry * (X.data - means[column_of_entry]) ** 2, width)
    share_of_zeros = 1 - np.bincount(column_of_entry, share_of_entry, width)
    deviations = np.sqrt(on_entries + np.maximum(share_of_zeros, 0) * means**2)
    values, offsets = X.copy(), means.copy()
    # Only a column without zeros can have a mean that dwarfs its deviation, and centring it takes no more room.
    if (full := stored == rows).any():
        dense = centre_columns(X[:, full].toarray(), shares)
        values.data[full[column_of_entry]] = dense.values.T.ravel()
        offsets[full], means[full], deviations[full] = 0.0, dense.means, dense.deviations
    return CentredColumns(values, offsets, means, deviations)
