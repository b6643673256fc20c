"""The JSON file of a model. docs/saved-models.md describes it."""

from __future__ import annotations

import json
import math
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..array_types import Vector
from ..atomic_write import replacing
from ..errors import InputError
from ..input_checks import finite_array, flag, number_at_least
from .inputs import Input, InputKind, feature_names
from .model import Model
from .threat import Units

FORMAT_VERSION = 2

# The content of a file is only known once it has been checked.
Stored = dict[str, Any]


def model_as_json(model: Model) -> Stored:
    def by_feature(values: Vector) -> dict[str, float | None]:
        pairs = zip(model.features, values.tolist(), strict=True)
        return {feature: None if math.isnan(value) else value for feature, value in pairs}

    def columns_of(kind: InputKind) -> list[str]:
        return [source.column for source in model.inputs if source.kind is kind]

    stored: Stored = {
        "format_version": FORMAT_VERSION,
        "target": model.target,
        "coefficients": by_feature(model.coef),
        "intercept": model.intercept,
        "p": "inf" if math.isinf(model.p) else model.p,
        "delta": model.delta,
        "delta_units": model.units.value,
        "objective": model.objective,
        "gap": model.gap,
        "standardized": model.units is Units.DEVIATIONS,
        "scales": by_feature(model.scales),
        "means": by_feature(model.means),
        "inputs": {source.column: list(source.categories) or None for source in model.inputs},
        "dates": columns_of(InputKind.DATE),
        "truth_values": columns_of(InputKind.TRUTH),
        "fill_missing": model.fill_missing,
        "weights": model.weights_column,
    }
    if model.unnamed_columns is not None:
        stored["unnamed_columns"] = model.unnamed_columns
    return stored


def save_model(model: Model, path: Path) -> None:
    with replacing(path, text=True) as file:
        json.dump(model_as_json(model), file, indent=2, ensure_ascii=False, allow_nan=False)
        file.write("\n")


def load_model(path: str | PathLike[str]) -> Model:
    """Open a model that ``advreg fit --save`` wrote, with this or any earlier version of advreg.

    Parameters
    ----------
    path : str or path
        The JSON file.

    Returns
    -------
    Model
        Its ``predict(table)`` takes a path, a data frame, or a mapping from names to columns.

    Examples
    --------
    >>> import subprocess, sys
    >>> np.savez("houses.npz", area=[50, 60, 80, 95], price=[150, 180, 240, 285])
    >>> command = "-m advreg_cli fit houses.npz --target price --budget area=1 --save model.json"
    >>> done = subprocess.run([sys.executable, *command.split()], capture_output=True, check=True)
    >>> load_model("model.json").predict({"area": [72, 110]}).round()
    array([216., 330.])
    """
    hint = "Make one with: advreg fit TABLE --target COLUMN --save MODEL"
    try:
        stored = json.loads(Path(path).read_bytes())
        version = stored["format_version"]
        if version <= FORMAT_VERSION:
            return _model_from_json(_from_format_1(stored) if version == 1 else stored)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.", hint) from None
    except KeyError as error:
        raise InputError(f"{path} is not a saved model: it lacks the key {error}.", hint) from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a saved model: {str(error).rstrip('.')}.", hint) from None
    raise InputError(
        f"{path} is in model format {version}; this advreg reads up to {FORMAT_VERSION}.", "Upgrade advreg."
    )


def _from_format_1(stored: Stored) -> Stored:
    """Format 1 has no training means. Its categories count as equally common, and its numbers cannot be filled."""
    means: dict[str, float | None] = {}
    for column, categories in stored["inputs"].items():
        if categories is None:
            means[column] = None
        else:
            means |= {f"{column}={category}": 1 / len(categories) for category in categories}
    return stored | {"means": means, "dates": [], "truth_values": [], "fill_missing": False, "weights": None}


def _model_from_json(stored: Stored) -> Model:
    kinds = dict.fromkeys(stored["dates"], InputKind.DATE) | dict.fromkeys(stored["truth_values"], InputKind.TRUTH)
    inputs = [
        Input(column, InputKind.CATEGORIES, tuple(map(str, categories)))
        if categories
        else Input(column, kinds.get(column, InputKind.NUMBER))
        for column, categories in stored["inputs"].items()
    ]
    features = feature_names(inputs)

    def by_feature(key: str) -> list[float]:
        return [stored[key][feature] for feature in features]

    scales = finite_array("scales", by_feature("scales"), 1)
    if np.any(scales < 0):
        raise ValueError("scales cannot be negative")
    fill_missing = flag("fill_missing", stored["fill_missing"])
    means = np.array(by_feature("means"), dtype=float)
    return Model(
        target=str(stored["target"]),
        inputs=inputs,
        coef=finite_array("coefficients", by_feature("coefficients"), 1),
        intercept=number_at_least("intercept", stored["intercept"], -math.inf),
        p=number_at_least("p", stored["p"], 1, infinite=True),
        delta=number_at_least("delta", stored["delta"], 0),
        scales=scales,
        units=Units(stored["delta_units"]),
        objective=float(stored["objective"]),
        gap=float(stored["gap"]),
        means=finite_array("means", means, 1) if fill_missing else means,
        fill_missing=fill_missing,
        weights_column=None if stored["weights"] is None else str(stored["weights"]),
        unnamed_columns=int(stored["unnamed_columns"]) if "unnamed_columns" in stored else None,
    )
