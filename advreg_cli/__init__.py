"""Linear regression under adversarial attack."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Imported on first use, so that the command line starts without scipy or scikit-learn.
_HOMES = {
    "AdversarialRegressor": "regressors",
    "AdversarialRegressorCV": "regressors",
    "Fit": "solvers.fit",
    "FitError": "errors",
    "InputError": "errors",
    "adversarial_risk": "attacks",
    "lasso": "solvers.lasso",
    "load": "notebook",
    "run": "notebook",
    "train_adversarial": "solvers.adversarial",
    "worst_perturbation": "attacks",
}
__all__ = [
    "AdversarialRegressor",
    "AdversarialRegressorCV",
    "Fit",
    "FitError",
    "InputError",
    "adversarial_risk",
    "lasso",
    "load",
    "run",
    "theory",
    "train_adversarial",
    "worst_perturbation",
]

if TYPE_CHECKING:
    from . import theory
    from .attacks import adversarial_risk, worst_perturbation
    from .errors import FitError, InputError
    from .notebook import load, run
    from .regressors import AdversarialRegressor, AdversarialRegressorCV
    from .solvers.adversarial import train_adversarial
    from .solvers.fit import Fit
    from .solvers.lasso import lasso


def __getattr__(name: str) -> Any:
    if name == "theory":
        return import_module(".theory", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
