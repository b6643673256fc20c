"""What claims decide, on tables whose values are known in closed form."""

import json

import numpy as np
import pytest
from conftest import write

import advreg_cli
from advreg_cli.config.claims import Claim
from advreg_cli.config.experiment import load_experiment
from advreg_cli.errors import InputError
from advreg_cli.report.claims import check_results, judge
from advreg_cli.report.summary import tally
from advreg_cli.results.store import Results


@pytest.fixture(scope="module")
def averaged(tmp_path_factory):
    """Equal weights on weak features have the risk 1/m exactly, here at m = 10, 20 and 100."""
    config = {
        "realizations": 3,
        "data": {"model": "weak-features", "n": 10, "ratio": [1, 2, 10]},
        "estimator": "equal-weights",
        "attack": {"p": 2, "delta": [0, 0.5]},
    }
    return advreg_cli.run(config, out=tmp_path_factory.mktemp("averaged"), jobs=1)


@pytest.fixture(scope="module")
def ridges(tmp_path_factory):
    config = {
        "realizations": 5,
        "data": {"model": "isotropic", "n": 20, "m": [5, 20, 60]},
        "estimator": ["min-norm", {"name": "ridge", "penalty": [0.01, 1, 100]}],
    }
    return advreg_cli.run(config, out=tmp_path_factory.mktemp("ridges"), jobs=1)


def verdict_on(results, **keys):
    return judge(Claim.model_validate({"says": "so"} | keys), results)


def with_columns(results, **columns):
    return Results(results | columns, results.meta, results.folder)


@pytest.mark.parametrize(
    ("claim", "verdict", "measured"),
    [
        ({"of": "risk", "take": "slope", "at_least": -1.01}, "pass", (-1, -1)),
        ({"of": "risk", "at": 10.5, "versus": {"at": 1}, "at_least": 0.2}, "fail", (0.1, 0.1)),
        ({"of": {"risk": 1, "m": 2}, "steps": "ratio", "at_least": 1}, "pass", (2, 5)),
        ({"of": {"risk": -1, "m": -0.5}, "at": 10, "at_least": 1}, "pass", (10, 10)),
        ({"of": "1 / sqrt(risk) - 1", "at": 10, "at_most": 8}, "fail", (9, 9)),
        ({"of": "risk * m * 1.25", "error": True, "at_most": 0.3}, "pass", (0.25, 0.25)),
        ({"of": "risk", "draws": True, "steps": "ratio", "at_most": 0.6}, "pass", (0.2, 0.5)),
        ({"of": "m", "at_most": 25, "share": 0.6}, "pass", (10, 100)),
        ({"of": "m", "at_most": 25, "share": 0.7}, "fail", (10, 100)),
        ({"of": "m", "at_most": 25, "printed": True}, "refuted", (10, 100)),
        ({"of": "m", "at_most": 250, "printed": True}, "fail", (10, 100)),
        ({"of": "risk", "take": "argmin", "at_most": 10}, "pass", (10, 10)),
        ({"of": "risk", "at": 5, "at_most": 9}, "undecided", None),
        ({"of": "risk", "over": {"from": 2, "to": 100}, "at_most": 9, "printed": True}, "undecided", None),
        ({"of": "risk", "over": {"from": 2}, "take": "slope", "at_most": 9}, "undecided", None),
        ({"of": "risk", "where": {"n": [10, 20]}, "at_most": 9}, "undecided", None),
        ({"of": "gap", "at_most": 9}, "undecided", None),
        ({"of": "risk / estimator", "at_most": 9}, "undecided", None),
        ({"of": "risk / (m - 20)", "at_most": 9}, "undecided", None),
        ({"of": "risk", "steps": "n", "at_most": 9}, "undecided", None),
    ],
)
def test_verdicts(averaged, claim, verdict, measured):
    found = verdict_on(averaged, **claim)
    assert (found.verdict, found.measured) == (verdict, measured and pytest.approx(measured))


@pytest.mark.parametrize(
    ("claim", "measurement", "place"),
    [
        (
            {"of": "risk", "at": 10.5, "versus": {"over": {"to": 2}, "take": "min"}, "at_most": 1},
            "median risk at m/n = 10.5, divided by the least median risk for m/n ≤ 2",
            "m/n = 10 against m/n = 2",
        ),
        (
            {"of": "risk", "take": "slope", "at_most": 0},
            "the log-log slope against m/n of median risk",
            "m/n from 1 to 10",
        ),
        (
            {"of": "risk * 20", "error": True, "at_most": 0.1},
            "relative error |median (risk * 20) − 1|",
            "m/n = 1",
        ),
        (
            {"of": "adv_risk", "at": 10, "steps": "delta", "at_least": 1},
            "median adv_risk at m/n = 10, divided by its value at the previous delta",
            "m/n = 10, delta = 0.5 against delta = 0",
        ),
    ],
)
def test_a_verdict_says_what_was_measured_and_where(averaged, claim, measurement, place):
    found = verdict_on(averaged, **claim)
    assert (found.measurement, found.at) == (measurement, place)


@pytest.mark.parametrize(("summary", "centre"), [("median", np.median), ("mean", np.mean)])
def test_best_keeps_the_penalty_with_the_least_summary(ridges, summary, centre):
    def risk(m, penalty):
        chosen = ridges["estimator"] == "min-norm" if penalty is None else ridges["penalty"] == penalty
        return centre(ridges["risk"][chosen & (ridges["m"] == m)])

    ratios = [min(risk(m, penalty) for penalty in (0.01, 1, 100)) / risk(m, None) for m in (5, 20, 60)]
    found = verdict_on(
        ridges,
        of="risk",
        where={"estimator": "ridge"},
        best={"over": "strength", "by": "risk"},
        versus={"where": {"estimator": "min-norm"}},
        summary=summary,
        at_most=1,
    )
    assert found.measured == pytest.approx((min(ratios), max(ratios)))


def test_steps_over_the_strength_compare_each_penalty_with_the_one_before(ridges):
    norms = [np.median(ridges["norm_2"][(ridges["penalty"] == p) & (ridges["m"] == 5)]) for p in (0.01, 1, 100)]
    found = verdict_on(ridges, of="norm_2", at=0.25, steps="strength", at_most=1)
    assert found.measured == pytest.approx((norms[2] / norms[1], norms[1] / norms[0]))


def test_a_failed_fit_leaves_a_claim_undecided_even_if_it_is_not_the_best(ridges):
    failed = (ridges["penalty"] == 100) & (ridges["m"] == 5) & (ridges["realization"] == 0)
    damaged = with_columns(ridges, status=np.where(failed, "failed", ridges["status"]))
    for keys in ({}, {"best": {"over": "strength"}}):
        found = verdict_on(damaged, of="risk", at_least=0, **keys)
        assert found.verdict == "undecided" and "1 of its rows" in found.reason
    assert verdict_on(damaged, of="risk", where={"penalty": 1}, at_least=0).verdict == "pass"


def test_a_name_that_the_table_lacks_is_given_as_the_reason(averaged):
    found = verdict_on(averaged, of="2 * rsik", at_most=1)
    assert found.verdict == "undecided" and "'rsik'" in found.reason and "risk" in found.reason


IDLE_KEYS = {
    "of: risk, take: max, share: 0.9, at_most: 1": "`share` has no effect",
    "of: risk, at: 2, share: 0.9, at_most: 1": "`share` has no effect",
    "of: risk, at: 2, take: max, at_most: 1": "`take: max` needs several points",
    "of: risk, versus: {at: 2, take: slope}, at_most: 1": "`take: slope` needs several points",
    "of: risk, at: 2, over: {from: 1}, at_most: 1": "`at` has no effect",
    "of: risk, over: {from: 3, to: 1}, at_most: 1": "is empty",
    "of: risk, where: {n: []}, at_most: 1": "keeps no rows",
    "of: risk, versus: {}, at_most: 1": "always 1",
    "of: risk, take: max, steps: ratio, at_most: 1": "`steps: ratio` needs several points",
    "of: risk, steps: delta, at_most: 1": "does not depend on the attack",
    "of: risk, along: norm_2, at_most: 1": "`along` needs a key",
    "of: risk, steps: log(n), at_most: 1": "`steps` needs a key",
    "of: predicted_risk, draws: true, at_most: 1": "`draws` has no effect",
    "of: risk, draws: true, summary: mean, at_most: 1": "`summary` has no effect",
    "of: risk, error: true, at_least: 0": "cannot fail",
    "of: risk / rsik, at_most: 1": "rsik",
    "of: risk ^ 9^9^9, at_most: 1": "too large",
}


@pytest.mark.parametrize(("keys", "cause"), IDLE_KEYS.items())
def test_a_key_with_no_effect_is_refused_with_its_line(folder, keys, cause):
    write("c.yaml", f"data: {{model: isotropic, n: 10, m: 20}}\nclaims:\n  - {{says: so, {keys}}}\n")
    with pytest.raises(InputError, match=r"c\.yaml, line 3") as refusal:
        load_experiment("c.yaml")
    assert cause in refusal.value.message


def test_a_stored_claim_with_an_idle_key_is_still_checked(averaged):
    claim = {"says": "so", "of": "risk", "at": "2", "take": "max", "share": "0.5", "at_most": "0.06"}
    meta = averaged.meta | {"config": averaged.meta["config"] | {"claims": [claim]}}
    assert [verdict.verdict for verdict in check_results(Results(averaged, meta, averaged.folder))] == ["pass"]


def test_a_statement_counts_once_and_fails_if_any_of_its_claims_does(averaged):
    verdicts = [
        verdict_on(averaged, statement="small", of="risk", at_most=1),
        verdict_on(averaged, statement="small", of="risk", at_most=0.01),
        verdict_on(averaged, statement="positive", of="risk", at_least=0),
        verdict_on(averaged, statement="positive", of="adv_risk", at_least=0),
    ]
    assert [(group.author, group.counts) for group in tally(verdicts)] == [("other", {"pass": 1, "fail": 1})]


def test_check_tells_a_bundled_run_from_an_overridden_one_and_from_a_namesake(advreg, folder):
    advreg_cli.run("tradeoff1", jobs=1)
    advreg_cli.run("tradeoff1", name="fig1", jobs=1)
    advreg_cli.run("tradeoff1", overrides=["data.r2=1.01"], name="changed", jobs=1)
    namesake = "data: {model: isotropic, n: 10, m: 20}\n"
    namesake += "claims: [{says: so, statement: risk-bounds, of: risk, at_least: 0}]"
    advreg_cli.run(write("fig3.yaml", namesake), jobs=1)

    done = advreg("check", "--json")
    by_result = {verdict["result"]: verdict for verdict in json.loads(done.stdout)}
    assert {name: verdict["author"] for name, verdict in by_result.items()} == {
        "tradeoff1": "slides",
        "fig1": "slides",
        "changed": "other",
        "fig3": "other",
    }
    assert by_result["tradeoff1"]["note"] == "" and "not the paper's Fig. 1" in by_result["fig1"]["note"]
    assert "overridden with data.r2=1.01" in done.stderr and "not the paper's Fig. 3" in done.stderr
    assert "Statements of the slides: 2 pass." in done.stderr
    documented = {"result", "claim", "verdict", "measured", "at_least", "at_most", "share", "reason", "threshold", "ok"}
    assert documented <= set(by_result["fig3"])
