"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
# Positions of rows or columns.
Indices = NDArray[np.intp]
# True for each row or column that is meant.
Mask = NDArray[np.bool_]
# One column of a table, of numbers or of text.
Column = NDArray[Any]

# scipy ships no types, and naming its class here would import it for every command.
SparseMatrix: TypeAlias = Any
# The inputs X, shape (n, m): dense, or a scipy.sparse matrix.
DataMatrix: TypeAlias = Matrix | SparseMatrix
