"""What every solver returns."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..array_types import Vector


@dataclass(frozen=True, eq=False)
class Fit:
    """A linear model. `objective` and `gap` are recomputed from the data; NaN for closed forms.

    `dual` is the vector u, shape (n,), from which anyone can recompute the lower bound.
    """

    coef: Vector
    intercept: float = 0.0
    objective: float = math.nan
    gap: float = math.nan
    solver: str = "closed form"
    dual: Vector = field(default_factory=lambda: np.empty(0), repr=False)
    fixed_coef: Vector = field(default_factory=lambda: np.empty(0), repr=False)

    def predict(self, X: ArrayLike) -> Vector:
        return np.asarray(X, dtype=float) @ self.coef + self.intercept
