"""A fitted model and its JSON file."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..array_types import Vector
from ..atomic_write import replacing
from ..errors import InputError
from ..input_checks import finite_array, number_at_least
from .dataset import Input, feature_names

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Model:
    """`coef` and `intercept` are in the table's own units. An attack of radius δ moves the row by Δx
    with ‖Δx / scales‖_p ≤ δ."""

    target: str
    inputs: list[Input]
    coef: Vector
    intercept: float
    scales: Vector
    standardized: bool
    p: float
    delta: float
    objective: float
    gap: float

    @property
    def features(self) -> list[str]:
        return feature_names(self.inputs)

    @property
    def delta_units(self) -> str:
        return "standard deviations of each column" if self.standardized else "the table's own units"

    def as_json(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "target": self.target,
            "coefficients": dict(zip(self.features, self.coef.tolist(), strict=True)),
            "intercept": self.intercept,
            "p": "inf" if math.isinf(self.p) else self.p,
            "delta": self.delta,
            "delta_units": self.delta_units,
            "objective": self.objective,
            "gap": self.gap,
            "standardized": self.standardized,
            "scales": dict(zip(self.features, self.scales.tolist(), strict=True)),
            "inputs": {source.column: source.categories for source in self.inputs},
        }

    def save(self, path: Path) -> None:
        with replacing(path, text=True) as file:
            json.dump(self.as_json(), file, indent=2, ensure_ascii=False, allow_nan=False)
            file.write("\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        hint = "Make one with: advreg fit TABLE --target COLUMN --save MODEL"
        try:
            stored = json.loads(path.read_bytes())
            if (version := stored["format_version"]) <= FORMAT_VERSION:
                inputs = [
                    Input(str(name), None if kinds is None else tuple(map(str, kinds)))
                    for name, kinds in stored["inputs"].items()
                ]
                features = feature_names(inputs)
                coef, scales = (
                    finite_array(key, [stored[key][name] for name in features], 1) for key in ("coefficients", "scales")
                )
                if np.any(scales <= 0):
                    raise ValueError("scales must be positive")
                intercept = float(finite_array("intercept", stored["intercept"], 0))
                p, delta = (
                    number_at_least("p", stored["p"], 1, infinite=True),
                    number_at_least("delta", stored["delta"], 0),
                )
                return cls(
                    str(stored["target"]),
                    inputs,
                    coef,
                    intercept,
                    scales,
                    stored["standardized"],
                    p,
                    delta,
                    stored["objective"],
                    stored["gap"],
                )
        except KeyError as error:
            raise InputError(f"{path} is not a saved model: it lacks the key {error}.", hint) from None
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{path} is not a saved model: {str(error).rstrip('.')}.", hint) from None
        raise InputError(
            f"{path} is in model format {version}; this advreg reads up to {FORMAT_VERSION}.",
            "Upgrade advreg.",
        )
