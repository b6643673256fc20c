"""Real rows, split into a training and a test set."""

import math
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from ..array_types import Matrix, Vector
from ..fitting.scales import column_scales
from ..parameters import AsWord, Count, Positive
from .base import DataModel
from .sample import Sample

# At this degree the polynomial in `_cosine_in_place` is as exact as the rounded angles that it is given.
COSINE_DEGREE = 9
# So many numbers stay in the processor's cache during all the passes of Horner's rule.
COSINE_BLOCK = 32_768


class RowsModel(DataModel):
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
        raise NotImplementedError

    def shape(self) -> tuple[int, ...]:
        return self.rows()[0].shape

    def sizes(self) -> dict[str, Any]:
        length, width = self.shape()
        sized = bool(self.m) or not math.isnan(self.ratio)
        n = self.__dict__["n"] = self.n or max(1, length * 4 // 5)
        if n >= length:
            raise ValueError(f"n = {n} leaves none of the {length} rows to test on")
        features = self.features if self.features != "auto" else "fourier" if sized else "columns"
        m = super().sizes()["m"] if sized or features == "fourier" else width
        if features == "columns" and m > width:
            raise ValueError(f"m = {m} is more than the {width} columns; features: fourier allows any m")
        return {"m": m, "features": features}

    def draw(self, rng: np.random.Generator) -> Callable[[Any], Sample]:
        X, y = self.rows()
        order = rng.permutation(len(y)) if self.split == "random" else np.arange(len(y))
        X, y = X[order, : self.m if self.features == "columns" else None], y[order]
        if self.standardize:
            X /= column_scales(X[: self.n])
        if self.center:
            X -= X[: self.n].mean(axis=0)
            y -= y[: self.n].mean()
        if self.features == "fourier":
            X = fourier_features(X, self.m, self.gamma, rng)
        sample = Sample.held_out(np.ascontiguousarray(X), y, self.n)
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
    return series.convert(kind=np.polynomial.Polynomial).coef
