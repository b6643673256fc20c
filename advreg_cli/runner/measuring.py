"""What is measured of each fit."""

import math
from collections.abc import Mapping
from numbers import Real

import numpy as np

from ..array_types import Vector
from ..datasets.sample import Sample
from ..errors import FitError, InputError
from ..formulas import CONSTANTS
from ..results.columns import RESERVED_NAMES
from ..results.quantities import DERIVED
from ..solvers.fit import Fit
from ..solvers.interpolation import INTERPOLATES
from ..sweep_estimators.base import Estimate
from .jobs import COMMON_VALUES, Job

MOST_OWN_NUMBERS = 100
LONGEST_NAME = 100


class BadReport(InputError):
    """The user's code reported something that cannot become a column. It would at every fit, so the run stops."""


def measure(job: Job, sample: Sample) -> tuple[list[float], dict[str, float]]:
    """Fit the sample. Returns the job's values, and the numbers that the user's own code reports."""
    estimate = job.estimator.estimate(sample)
    fit, truth = estimate.fit, sample.truth
    risk, abs_error = sample.score(fit)
    if not math.isfinite(risk):
        raise FitError(f"the risk of the fit is {risk}.")
    residual, sizes = sample.residual(fit), np.abs(fit.coef)
    found = {
        "risk": risk,
        "abs_error": abs_error,
        "train_mse": residual @ residual / len(residual),
        "gap": fit.gap,
        "norm_1": sizes.sum(),
        "norm_2": math.sqrt(fit.coef @ fit.coef),
        "norm_inf": sizes.max(),
        "strength": estimate.strength,
    }
    support = fit.coef != 0
    found["support"] = np.count_nonzero(support)
    if truth is not None:
        error = fit.coef - truth
        found["true_support"] = np.count_nonzero(support & (truth != 0))
        found["coef_error"] = error @ error
    if "zero_residuals" in job.estimator.extra_columns:
        zeros = np.abs(residual) <= INTERPOLATES * np.abs(sample.y).max()
        found["zero_residuals"] = np.count_nonzero(zeros) / len(zeros)

    own = _own_numbers(job, sample, estimate) if job.runs_own_code else {}
    if "strength" in own:
        found["strength"] = own.pop("strength")
    values = [found.get(name, math.nan) for name in COMMON_VALUES]
    values += [sample.attack_norm(fit, p) for p in job.attack_norms]
    values += [sample.attack_ratio(fit, delta) for delta in job.real_attacks]
    return values, own


def _own_numbers(job: Job, sample: Sample, estimate: Estimate) -> dict[str, float]:
    taken = {*RESERVED_NAMES, *DERIVED, *job.data.parameters(), *job.estimator.parameters()}
    # An estimator may say which strength it chose.
    numbers = _checked(job.estimator.label, estimate.own, taken - {"strength"})
    for plugin in job.measures:
        try:
            reported = plugin.call(plugin.load(), *_scaled_arguments(sample, estimate.fit, job.data.eta))
        except FitError as error:
            raise FitError(f"the measure {plugin.name} raised {error.message}") from None
        numbers |= _checked(plugin.name, reported, taken | set(numbers))
    return numbers


def _scaled_arguments(sample: Sample, fit: Fit, eta: float) -> tuple[Vector, Vector | None, Vector, Vector]:
    """coef, beta, X and y on the scaled inputs. They are copies, since other fits share the sample."""
    beta = None if sample.truth is None else sample.truth * eta
    return fit.coef * eta, beta, sample.design.X / eta, sample.y.copy()


def _checked(source: str, reported: object, taken: set[str]) -> dict[str, float]:
    """What the user's code returned, as the name and the value of each new column."""
    if not isinstance(reported, Mapping):
        hint = 'Return a dict of numbers, such as {"largest": abs(coef).max()}.'
        raise BadReport(f"{source} returned a {type(reported).__name__}.", hint)
    if len(reported) > MOST_OWN_NUMBERS:
        raise BadReport(f"{source} reports {len(reported):,} numbers, above the limit of {MOST_OWN_NUMBERS}.")
    numbers = {}
    for name, value in reported.items():
        if not isinstance(name, str) or not name.isidentifier() or len(name) > LONGEST_NAME:
            hint = "A name must be fit for a formula: letters, digits and _, with no digit in front."
            raise BadReport(f"{source} reports a number under the name {str(name)[:LONGEST_NAME]!r}.", hint)
        if name in taken or name in CONSTANTS:
            raise BadReport(f"{source} reports {name!r}, but that name is taken.", "Choose another.")
        number = value.item() if isinstance(value, np.generic | np.ndarray) and value.size == 1 else value
        if not isinstance(number, Real):
            raise BadReport(f"{source} reports a {type(value).__name__} as {name!r}.", "Report a single number.")
        numbers[name] = float(number)
    return numbers
