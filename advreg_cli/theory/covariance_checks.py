"""Checks of a covariance that a user gives as an array."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ..array_types import Matrix, Vector
from ..errors import InputError
from ..input_checks import finite_array, real_array

# Errors of this relative size in a matrix are taken for rounding, as from single precision.
ROUNDING = 1e-6


def checked_covariance(covariance: ArrayLike, beta: ArrayLike) -> tuple[Matrix | Vector, Vector]:
    """Both as arrays that fit together. A diagonal covariance comes back as its diagonal."""
    entries = finite_array("beta", beta, 1)
    try:
        matrix = real_array("covariance", covariance, 1)
    except InputError:
        matrix = real_array("covariance", covariance, 2)
    if set(matrix.shape) != {len(entries)}:
        raise InputError(f"covariance has the shape {matrix.shape}, but beta has {len(entries)} entries.")
    finite_array("covariance", matrix, matrix.ndim)
    variances = checked_variances("covariance", matrix if matrix.ndim == 1 else matrix.diagonal().copy())
    if np.count_nonzero(matrix) == np.count_nonzero(variances):
        return variances, entries
    if not scipy.linalg.issymmetric(matrix, atol=ROUNDING * variances.max()):
        raise InputError("covariance is not symmetric.")
    return matrix, entries


def checked_variances(name: str, values: ArrayLike) -> Vector:
    """The variances of the features. Some may be zero."""
    variances = finite_array(name, values, 1)
    if variances.min() < 0 or variances.max() == 0:
        raise InputError(f"{name} must have a positive variance, and no negative one.")
    return variances


def checked_eigenvalues(eigenvalues: Vector) -> Vector:
    """The computed eigenvalues of a covariance, with exact zeros for those that are zero but for rounding."""
    largest = eigenvalues.max()
    if eigenvalues.min() < -ROUNDING * largest:
        raise InputError(f"covariance is not positive semidefinite: it has the eigenvalue {eigenvalues.min():.3g}.")
    return np.where(eigenvalues > len(eigenvalues) * np.finfo(float).eps * largest, eigenvalues, 0.0)
