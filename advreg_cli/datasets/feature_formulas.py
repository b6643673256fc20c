"""Formulas that give a number for each feature i, such as `spectrum: i^-0.5`."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ..array_types import Vector
from ..errors import InputError
from ..formulas import Formula

# A config is checked at this many leading features and as many spread over the rest, so that any m is checked at once.
PROBED_FEATURES = 500
# Products of a few such numbers, and of the other keys, must stay within floating point.
SMALLEST_VARIANCE, LARGEST_VARIANCE = 1e-50, 1e50


def every_feature(size: int) -> Vector:
    return np.arange(1.0, size + 1)


@lru_cache(maxsize=8)
def probed_features(size: int) -> Vector:
    """Some of the features 1 to `size`, with the first and the last; all of them if they are few."""
    if size <= 2 * PROBED_FEATURES:
        return every_feature(size)
    return np.append(every_feature(PROBED_FEATURES), np.linspace(PROBED_FEATURES + 1, size, PROBED_FEATURES).round())


def finite_values(key: str, text: str, numbers: Mapping[str, float], features: Vector) -> Vector:
    """The formula at these features. `numbers` are those of the data point."""
    formula = Formula(text).require_names(["i", *numbers])
    values = np.broadcast_to(formula.evaluate({**numbers, "i": features}), features.shape)
    if not np.isfinite(values).all():
        worst = np.argmin(np.isfinite(values))
        raise InputError(f"{key}: {text} is {values[worst]} at i = {features[worst]:.0f}", "It must be finite.")
    return values


def variances(text: str, numbers: Mapping[str, float], features: Vector) -> Vector:
    """The formula of a spectrum at these features."""
    values = finite_values("spectrum", text, numbers, features)
    if values.min() < 0:
        worst = np.argmax(values < 0)
        raise InputError(
            f"spectrum: {text} is {values[worst]:g} at i = {features[worst]:.0f}", "A variance cannot be negative."
        )
    if not SMALLEST_VARIANCE <= values.max() <= LARGEST_VARIANCE:
        raise InputError(
            f"spectrum: the largest value of {text} is {values.max():g}",
            f"It must be from {SMALLEST_VARIANCE:g} to {LARGEST_VARIANCE:g}.",
        )
    return values
