"""Every bundled claim holds on other seeds, and fails on doctored results.

The seeds take minutes, so `make test-claims` runs them; `make test` covers the quick configs.
"""

import itertools

import numpy as np
import pytest

import advreg_cli
from advreg_cli.config.bundled import bundled_configs
from advreg_cli.config.experiment import load_experiment
from advreg_cli.config.stored import stored_presentation
from advreg_cli.report.claims import check_results, judge
from advreg_cli.results.curves import Rows
from advreg_cli.results.store import Results
from advreg_cli.runner.run import Run

QUICK = ["fig4", "tradeoff1", "tradeoff4"]
# The stored columns behind the derived quantities that claims start from.
SOURCES = {
    "predicted_frontier_margin": "predicted_adv_risk",
    "predicted_excess_adv_risk": "predicted_adv_risk",
}


def doctored(claim, results):
    """Tables in which the claim's quantity was scaled, tilted, shifted or replaced."""
    first, *others = claim.of
    name, rows = SOURCES.get(first, first), Rows(results)
    values, concerned = results[name], np.isin(rows.index, rows.where(claim.where).index)
    ranks = [np.unique(rows[key], return_inverse=True)[1] + 1.0 for key in (claim.along, claim.steps or claim.along)]
    changes = [values * factor for factor in (1e-3, 1e3, 1.3)] + [values + 1, values - 1]
    changes += [
        values * tilt**power
        for tilt, power in itertools.product([rows[claim.along], *ranks], (0.5, -1, 4, -4, 30, -30))
    ]
    changes += [rows[other] for other in others] + [-np.abs(np.log(ranks[0] * ranks[1] / 100))]
    for changed in changes:
        yield Results(results | {name: np.where(concerned, changed, values)}, results.meta, results.folder)
    if claim.versus and claim.versus.of == {"printed_best_ratio": 1}:
        yield Results(results | {name: results["ratio"], "sigma2": 0 * results["sigma2"]}, results.meta, results.folder)


def assert_claims_hold(results):
    verdicts = check_results(results)
    assert verdicts
    assert [(v.result, v.claim, v.measured, v.reason) for v in verdicts if not v.ok] == []


def assert_claims_can_fail(results):
    for claim in stored_presentation(results.meta["config"], results.folder).claims:
        with np.errstate(all="ignore"):
            assert any(judge(claim, table).verdict == "fail" for table in doctored(claim, results)), (
                results.name,
                claim.says,
            )


@pytest.mark.parametrize("name", QUICK)
def test_quick_configs(name, tmp_path):
    results = advreg_cli.run(name, out=tmp_path, jobs=1, overrides=["seed=11"])
    assert_claims_hold(results)
    assert_claims_can_fail(results)


@pytest.fixture(scope="module", params=[1, 2, 3, 4, 5])
def reproduction(request, tmp_path_factory):
    experiments = [load_experiment(name, [f"seed={request.param}"]) for name in bundled_configs()]
    return {results.name: results for results in Run(experiments, tmp_path_factory.mktemp("out")).finish()}


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_configs())
def test_every_config_on_other_seeds(reproduction, name):
    results = reproduction[name]
    assert not results.missing()
    assert np.all(
        results["gap"][np.isin(results["estimator"], ["adversarial", "lasso"]) & (results["status"] == "ok")] <= 1e-8
    )
    assert_claims_hold(results)
    if results.meta["config"]["seed"] == 1:
        assert_claims_can_fail(results)
