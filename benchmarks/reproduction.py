"""The whole reproduction from cold, against the plain method on a sample of the same fits."""

import time
import warnings
from collections import defaultdict

import cvxpy as cp
import numpy as np

from advreg_cli import adversarial_risk
from advreg_cli.config.bundled import bundled_configs
from advreg_cli.config.experiment import load_experiment
from advreg_cli.runner.jobs import Job
from advreg_cli.runner.plan import Plan

from .measure import advreg, cvxpy_training, row

SAMPLED_FITS = 8
TEST_ROWS = 200


def plain_fit(job: Job, rng: np.random.Generator) -> float:
    """CPU seconds to draw training and test rows, fit with lstsq or cvxpy, and score on the test rows."""
    start, data, values = time.process_time(), job.data, job.estimator.parameters()
    n, m = data.n, data.m
    if data.name == "projection":
        X, y = rng.standard_normal((n, m)), rng.standard_normal(n)
    else:
        larger = data.model_copy(update={"n": n + TEST_ROWS * (data.name != "diabetes")})
        sample = larger.draw(rng)(larger)
        X, y = sample.attacked_design()[0].X, sample.y
    if job.estimator.name == "adversarial":
        coef = cvxpy_training(X[:n], y[:n], values["p"], values["delta"])
    elif job.estimator.name == "lasso":
        variable = cp.Variable(m)
        objective = cp.sum_squares(y[:n] - X[:n] @ variable) / n + values["penalty"] * cp.norm1(variable)
        cp.Problem(cp.Minimize(objective)).solve(solver=cp.CLARABEL)
        coef = variable.value
    else:  # ridge and equal weights are charged as least squares
        coef = np.linalg.lstsq(X[:n], y[:n])[0]
    adversarial_risk(X[-TEST_ROWS:], y[-TEST_ROWS:], coef, p=2, delta=0.1)
    return time.process_time() - start


def plain_estimate() -> float:
    """Each kind of fit is sampled with a chance in proportion to n·m, at evenly spaced quantiles.
    Fits that several figures or scalings share count once, as they do for advreg."""
    kinds = defaultdict(list)
    for slot in Plan([load_experiment(name) for name in bundled_configs()]).slots:
        estimator = slot.job.estimator
        kinds[estimator.name, estimator.parameters().get("p"), slot.job.data.name == "projection"].append(slot)
    total, rng = 0.0, np.random.default_rng(0)
    for slots in kinds.values():
        slots.sort(key=lambda slot: slot.job.data.n * slot.job.data.m)
        weights = np.cumsum([slot.realizations * slot.job.data.n * slot.job.data.m for slot in slots])
        chosen = np.searchsorted(weights, (np.arange(SAMPLED_FITS) + 0.5) / SAMPLED_FITS * weights[-1])
        for job in [slots[index].job for index in chosen] if weights[-1] else []:
            with warnings.catch_warnings(action="ignore"):
                total += plain_fit(job, rng) / (job.data.n * job.data.m) * weights[-1] / SAMPLED_FITS
    return float(total)


def main() -> None:
    # One process, since the CPU time of workers that outlive a command is not counted.
    single = advreg("run", *bundled_configs(), "--jobs", 1, "--out", "single", "--plot")
    row("CPU time of all fits and figures", "`lstsq` and cvxpy, estimated", single.cpu, plain_estimate())
    row(
        "Wall time on two cores", "One core", advreg("run", *bundled_configs(), "--jobs", 2, "--plot").wall, single.wall
    )
    row(
        "`check` and `report` of all results",
        "Making the results",
        advreg("check").cpu + advreg("report").cpu,
        single.cpu,
    )
