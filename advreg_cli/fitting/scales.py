"""The size of each column, the unit in which a standardised attack is measured."""

import numpy as np

from ..array_types import Matrix, Vector


def column_scales(X: Matrix) -> Vector:
    """Standard deviations; for a constant column its size, or 1 if it is zero."""
    # Measured from the first row, a constant column is exactly zero and an offset costs no digits.
    shifted = X - X[0]
    shifted -= shifted.mean(axis=0)
    deviations = np.sqrt(np.einsum("ij,ij->j", shifted, shifted) / len(X))
    return np.where(deviations > 0, deviations, np.where(X[0], np.abs(X[0]), 1.0))
