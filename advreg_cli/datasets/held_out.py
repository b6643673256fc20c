"""Real rows, split into a training and a test set."""

import math
from collections.abc import Callable
from functools import cache
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, ValidationInfo

from ..array_types import Mask, Matrix, Vector
from ..attacks import dual_exponent, norm
from ..fitting.columns import like_training_rows
from ..parameters import AsWord, Count, Positive
from ..solvers.fit import Fit
from .base import DataModel
from .sample import Sample

# At this degree the polynomial in `_cosine_in_place` is as exact as the rounded angles that it is given.
COSINE_DEGREE = 9
# So many numbers stay in the processor's cache during all the passes of Horner's rule.
COSINE_BLOCK = 32_768


class HeldOutSample(Sample):
    """Trained on the first n rows and scored on the rest. An attack moves only the `movable` columns."""

    def __init__(self, X: Matrix, y: Vector, n: int, movable: Mask) -> None:
        plain = Sample.held_out(X, y, n)
        super().__init__(plain.design, plain.y, plain.score)
        self.movable = movable

    def attack_norm(self, fit: Fit, p: float) -> float:
        return norm(fit.coef * self.movable, dual_exponent(p))


class RowsModel(DataModel):
    """The base of the data models whose rows are given, not drawn."""

    n: Count = Field(0, description="Training rows; the rest are the test set. Default: four fifths.")
    m: Count = Field(0, description="Random features or, for `features: columns`, leading columns (default: all).")
    features: Annotated[Literal["auto", "columns", "fourier"], AsWord] = Field(
        "auto",
        description="The columns, or random Fourier features of them. `auto`: Fourier if m or ratio is given.",
    )
    gamma: Positive = Field(0.6, description="The Fourier features are those of the kernel exp(−gamma·‖x − x′‖²).")
    split: Annotated[Literal["random", "first"], AsWord] = Field(
        "random", description="Train on a new random subset in each realization, or on the first n rows."
    )
    standardize: bool = Field(True, description="Divide each column by its deviation on the training rows.")
    center: bool = Field(True, description="Subtract the training mean from each column and from the target.")

    def rows(self) -> tuple[Matrix, Vector]:
        """X and y of all rows. A NaN in X is filled from the training rows of each draw."""
        raise NotImplementedError

    def shape(self) -> tuple[int, ...]:
        return self.rows()[0].shape

    def movable(self) -> Mask:
        """The columns that an attack can move."""
        return np.ones(self.shape()[1], dtype=bool)

    def worked_out(self, info: ValidationInfo) -> dict[str, object]:
        length, width = self.shape()
        n = self.n or max(1, length * 4 // 5)
        if n >= length:
            raise ValueError(f"n = {n} leaves none of the {length} rows to test on")
        is_sized = bool(self.m) or not math.isnan(self.ratio)
        features = self.features
        if features == "auto":
            features = "fourier" if is_sized else "columns"
        m = self.number_of_features(n) if is_sized or features == "fourier" else width
        if features == "columns" and m > width:
            raise ValueError(f"m = {m} is more than the {width} columns; features: fourier allows any m")
        return {"n": n, "m": m, "features": features}

    def idle_keys(self) -> dict[str, str]:
        idle = super().idle_keys()
        if self.features != "fourier":
            idle["gamma"] = "only Fourier features have a kernel; give `features: fourier` and m"
        return idle

    def draw(self, rng: np.random.Generator) -> Callable[[DataModel], Sample]:
        X, y = self.rows()
        order = rng.permutation(len(y)) if self.split == "random" else np.arange(len(y))
        columns = slice(self.m if self.features == "columns" else None)
        X = like_training_rows(X[order, columns], self.n, centre=self.center, standardize=self.standardize)
        y = like_training_rows(y[order, None], self.n, centre=self.center, standardize=False)[:, 0]
        if self.features == "fourier":
            sample = Sample.held_out(fourier_features(X, self.m, self.gamma, rng), y, self.n)
        else:
            sample = HeldOutSample(np.ascontiguousarray(X), y, self.n, self.movable()[columns])
        return lambda model: sample

    def draw_entries(self) -> float:
        length, width = self.shape()
        return length * (self.m + width)


def fourier_features(X: Matrix, m: int, gamma: float, rng: np.random.Generator) -> Matrix:
    """The m features √(2/m)·cos(w·x + b) of each row, whose inner products tend to exp(−gamma·‖x − x′‖²)."""
    frequencies = rng.normal(scale=math.sqrt(2 * gamma), size=(X.shape[1], m))
    phases = rng.uniform(0, 2 * math.pi, m)
    features = np.column_stack([X, np.ones(len(X))]) @ (np.vstack([frequencies, phases]) / (2 * math.pi))
    _cosine_in_place(features.reshape(-1), amplitude=math.sqrt(2 / m))
    return features


def _cosine_in_place(turns: Vector, amplitude: float) -> None:
    """Replace each t by amplitude·cos(2πt), to about 1e-14.

    `np.cos` takes doubles one at a time, which would be nearly all the cost of a sweep over Fourier features.
    A polynomial runs on the processor's vector instructions, and is three times as fast.
    """
    constant, *middle, leading = amplitude * _cosine_coefficients()
    for start in range(0, len(turns), COSINE_BLOCK):
        block = turns[start : start + COSINE_BLOCK]
        squares = block - np.rint(block)
        squares *= squares
        np.multiply(squares, leading, out=block)
        for coefficient in reversed(middle):
            block += coefficient
            block *= squares
        block += constant


@cache
def _cosine_coefficients() -> Vector:
    """cos(2πt) as a polynomial in t², for |t| ≤ 1/2, from the constant term upwards."""
    series = np.polynomial.Chebyshev.interpolate(
        lambda square: np.cos(2 * math.pi * np.sqrt(square)), COSINE_DEGREE, domain=[0, 0.25]
    )
    return series.convert(kind=np.polynomial.Polynomial).coef.astype(float)
