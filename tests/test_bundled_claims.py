"""Every bundled claim holds on other seeds, and fails on doctored results.

The seeds take minutes, so `make test-claims` runs them; `make test` covers the quick configs.
"""

import itertools

import numpy as np
import pytest
import yaml

import advreg_cli
from advreg_cli.config.bundled import bundled_configs, example_configs, shipped_configs
from advreg_cli.config.experiment import load_experiment
from advreg_cli.config.stored import stored_presentation
from advreg_cli.formulas import Formula
from advreg_cli.report.claims import check_results, judge
from advreg_cli.report.papers import papers
from advreg_cli.results.curves import Rows
from advreg_cli.results.store import Results
from advreg_cli.runner.run import Run

QUICK = ["fig4", "tradeoff1", "power-law"]
# The stored columns behind the derived quantities that claims start from.
STORED_COLUMNS = {
    "predicted_frontier_margin": "predicted_adv_risk",
    "predicted_excess_adv_risk": "predicted_adv_risk",
}


def with_columns(results, **columns):
    return Results(results | columns, results.meta, results.folder)


def doctored(claim, results):
    """Tables in which the first column of the claim's formula was scaled, tilted, shifted or replaced."""
    first = Formula(claim.of).names[0]
    name, rows = STORED_COLUMNS.get(first, first), Rows(results)
    values, concerned = results[name], np.isin(rows.index, rows.where(claim.where).index)
    ranks = [np.unique(rows[key], return_inverse=True)[1] + 1.0 for key in (claim.along, claim.steps or claim.along)]
    tilts = itertools.product([rows[claim.along].astype(float), *ranks], (0.5, -1, 4, -4, 30, -30))
    changes = [
        *(values * factor for factor in (1e-3, 1e3, 1.3)),
        *(values + shift for shift in (1, -1)),
        *(values * tilt**power for tilt, power in tilts),
        values / rows[claim.of],  # makes a ratio 1, which is what a misprinted formula predicts
        -np.abs(np.log(ranks[0] * ranks[1] / 100)),  # has a peak that moves left
    ]
    for changed in changes:
        yield with_columns(results, **{name: np.where(concerned, changed, values)})
    if claim.statement == "local-minimum":  # without noise, the printed r/(r + σ) is the first point past m = n
        yield with_columns(results, **{name: results["ratio"]}, sigma2=0 * results["sigma2"])


def assert_claims_hold(results):
    verdicts = check_results(results)
    assert verdicts
    assert [(v.result, v.claim, v.measured, v.explanation) for v in verdicts if not v.ok] == []


def assert_claims_can_fail(results):
    for claim in stored_presentation(results.meta["config"], results.folder).claims:
        with np.errstate(all="ignore"):
            assert any(judge(claim, table).verdict == "fail" for table in doctored(claim, results)), claim.says


@pytest.mark.parametrize("name", QUICK)
def test_quick_configs(name, tmp_path):
    results = advreg_cli.run(name, out=tmp_path, jobs=1, overrides=["seed=11"])
    assert_claims_hold(results)
    assert_claims_can_fail(results)


def test_every_listed_statement_is_tested_and_the_refuted_ones_by_the_configs_that_they_name():
    tested, refuted, corrected = set(), {}, {}
    for name, path in bundled_configs().items():
        for claim in yaml.safe_load(path.read_text(encoding="utf-8"))["claims"]:
            statement = claim.get("statement")
            tested.add(statement)
            (refuted if claim.get("printed") else corrected).setdefault(statement, set()).add(name)
    statements = papers().statements
    assert set(statements) <= tested
    assert refuted == {name: set(statement.configs) for name, statement in statements.items() if statement.correction}
    assert all(corrected[name] == configs for name, configs in refuted.items())


@pytest.mark.parametrize("name", example_configs())
def test_an_example_is_short_and_has_claims(name):
    assert len(example_configs()[name].read_text(encoding="utf-8").splitlines()) <= 25
    assert load_experiment(name).resolved["claims"]


@pytest.fixture(scope="module", params=[1, 2, 3, 4, 5])
def reproduction(request, tmp_path_factory):
    experiments = [load_experiment(name, [f"seed={request.param}"]) for name in shipped_configs()]
    runs = Run(experiments, tmp_path_factory.mktemp("out")).finish()
    return {stored.results.name: stored.results for stored in runs}


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_configs())
def test_every_config_on_other_seeds(reproduction, name):
    results = reproduction[name]
    assert not results.missing()
    is_iterative = np.isin(results["estimator"], ["adversarial", "lasso", "sqrt-lasso"]) & (results["status"] == "ok")
    assert np.all(results["gap"][is_iterative] <= 1e-8)
    assert_claims_hold(results)
    if results.meta["config"]["seed"] == 1:
        assert_claims_can_fail(results)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["figS3", "figS4"])
@pytest.mark.parametrize("column", ["adv_risk", "predicted_adv_risk"])
def test_a_curve_that_keeps_falling_does_not_level_off(reproduction, name, column):
    results = reproduction[name]
    fall = 0.7 ** np.log2(np.maximum(results["ratio"] / 5, 1))  # 30% from m/n = 5 to 10
    verdicts = check_results(with_columns(results, **{column: results[column] * fall}))
    assert "fail" in [verdict.verdict for verdict in verdicts if verdict.statement == "sqrt-scaling-levels-off"]
