"""The theory's counterpart of what is measured of each fit."""

import math
from collections.abc import Callable
from functools import partial

from ..attacks import gaussian_abs_error
from ..errors import NoTheory
from ..theory import Limit
from .jobs import COMMON_VALUES, Job

# What a limit says about the fit's errors, and what it says about its coefficients.
_OF_ERRORS: dict[str, Callable[[Limit], float]] = {
    "risk": lambda limit: limit.risk,
    "abs_error": lambda limit: gaussian_abs_error(limit.risk),
    "train_mse": lambda limit: limit.train_mse,
    "strength": lambda limit: limit.radius,
    "zero_residuals": lambda limit: limit.zero_residuals,
}
_OF_COEFFICIENTS: dict[str, Callable[[Limit], float]] = {
    "norm_1": lambda limit: limit.norm(1),
    "norm_2": lambda limit: limit.norm(2),
    "norm_inf": lambda limit: limit.norm(math.inf),
    "support": lambda limit: limit.support,
    "true_support": lambda limit: limit.true_support,
    "coef_error": lambda limit: limit.coef_error,
}


def predict(job: Job, null_risk: float) -> tuple[list[float], dict[str, str]]:
    """The job's values in theory, and the reason for each measurement that has none. Without `risk`, none has."""
    values = dict.fromkeys(COMMON_VALUES, math.nan) | {"null_risk": null_risk}
    try:
        limit = job.estimator.predict(job.data)
    except Exception as error:  # One formula that breaks down must not end the sweep.
        padding = [math.nan] * (job.width - len(values))
        return [*values.values(), *padding], {"risk": _reason(error)}

    reasons = {}

    def attempt(name: str, formula: Callable[[Limit], float]) -> float:
        try:
            return formula(limit)
        except Exception as error:
            reasons[name] = _reason(error)
            return math.nan

    # Where the attacker does not act on the features, the limit is that of other coefficients than the fit's.
    formulas = _OF_ERRORS | _OF_COEFFICIENTS if job.data.attacks_features else _OF_ERRORS
    values |= {name: attempt(name, formula) for name, formula in formulas.items()}
    norms = [attempt("norm_q", partial(job.data.predicted_attack_norm, p=p)) for p in job.attack_norms]
    return [*values.values(), *norms, *[math.nan] * len(job.real_attacks)], reasons


def predict_null_risk(job: Job) -> float:
    """The risk of β̂ = 0 on the job's data. NaN if the data have no theory."""
    try:
        return job.data.population().null_risk
    except Exception:  # `predict` meets the same error, and reports it.
        return math.nan


def _reason(error: Exception) -> str:
    if isinstance(error, NoTheory):
        return error.message
    return f"its formula broke down ({type(error).__name__}: {error})"
