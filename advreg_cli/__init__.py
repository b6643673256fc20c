"""Linear regression under adversarial attack."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .version import __version__ as __version__

# Imported on first use, so that the command line starts without scipy or scikit-learn.
_HOMES = {
    "AdversarialRegressor": "regressors",
    "AdversarialRegressorCV": "regressors",
    "Fit": "solvers.fit",
    "FitError": "errors",
    "InputError": "errors",
    "adversarial_risk": "attacks",
    "figure": "plotting.api",
    "lasso": "fitting.functions",
    "load": "experiments",
    "load_model": "tables.saved_model",
    "run": "experiments",
    "train_adversarial": "fitting.functions",
    "worst_perturbation": "attacks",
}
__all__ = [
    "AdversarialRegressor",
    "AdversarialRegressorCV",
    "Fit",
    "FitError",
    "InputError",
    "adversarial_risk",
    "figure",
    "lasso",
    "load",
    "load_model",
    "run",
    "theory",
    "train_adversarial",
    "worst_perturbation",
]

if TYPE_CHECKING:
    from . import theory
    from .attacks import adversarial_risk, worst_perturbation
    from .errors import FitError, InputError
    from .experiments import load, run
    from .fitting.functions import lasso, train_adversarial
    from .plotting.api import figure
    from .regressors import AdversarialRegressor, AdversarialRegressorCV
    from .solvers.fit import Fit
    from .tables.saved_model import load_model


def __getattr__(name: str) -> Any:
    if name == "theory":
        return import_module(".theory", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
