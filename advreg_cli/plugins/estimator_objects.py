"""Estimators with scikit-learn's interface: making a fresh one for each fit, and checking it beforehand."""

import inspect
from collections.abc import Mapping
from typing import Any

from .arguments import Argument
from .plugin import Plugin


def fresh_estimator(plugin: Plugin, arguments: Mapping[str, Argument], seed: int) -> Any:
    """An unfitted estimator with these parameters. Its random numbers are seeded, so that a run can be repeated."""
    target = plugin.load()
    if inspect.isclass(target):
        # The built-in estimators have no intercept either.
        defaults = {"fit_intercept": False, "random_state": seed}
        return target(
            **({key: value for key, value in defaults.items() if key in plugin.signature()} | dict(arguments))
        )
    from sklearn.base import clone

    estimator = clone(target, safe=False)
    seeds = {
        key: seed
        for key, parameter in plugin.signature().items()
        if key.rpartition("__")[2] == "random_state" and parameter.default is None
    }
    if changes := seeds | dict(arguments):
        estimator.set_params(**changes)
    return estimator


def check_estimator(plugin: Plugin, arguments: Mapping[str, Argument]) -> None:
    """Raise ValueError if no fit of this estimator could succeed."""
    try:
        estimator = fresh_estimator(plugin, arguments, seed=0)
        # scikit-learn's own estimators declare which values their parameters take.
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except Exception as error:
        raise ValueError(f"{plugin.name}: {error}") from None
    if hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function"):
        raise ValueError(f"{plugin.name} is a classifier, and a sweep needs a regressor")
