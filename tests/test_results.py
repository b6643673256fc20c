"""Declared columns, formulas of them, summaries and oracle tuning, held against plain numpy on the stored table."""

import shutil

import numpy as np
import pytest
from conftest import ROOT

import advreg_cli
from advreg_cli import InputError
from advreg_cli.results.columns import COLUMNS
from advreg_cli.results.curves import Rows
from advreg_cli.results.selection import Best, Interval

PENALTIES = [0.01, 0.1, 1.0, 10.0]
TUNING = {
    "realizations": 5,
    "data": {"model": "isotropic", "n": 30, "m": [15, 60]},
    "estimator": [
        {"name": "ridge", "penalty": [*PENALTIES, "cv"]},
        {"name": "adversarial", "p": 2, "delta": [0.2, 0.6], "unit": "zero"},
        "min-norm",
    ],
    "attack": {"p": 2, "delta": [0.1, 3]},
    "also": [
        {"realizations": 0, "estimator": {"name": "ridge", "penalty": {"from": 0.25, "to": 4, "points": 16}}},
    ],
}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return advreg_cli.run(TUNING, out=tmp_path_factory.mktemp("outputs"), jobs=1)


def draws(table, name, **values):
    chosen = np.logical_and.reduce([table[key] == value for key, value in values.items()])
    return table[name][chosen & (table["status"] == "ok")]


def test_every_column_is_declared_in_the_stored_results(table):
    declared = table.meta["columns"]
    assert list(declared) == list(table)
    assert all(column["meaning"] for column in declared.values())
    assert (declared["unit"]["section"], declared["nonzeros"]["section"]) == ("estimator", "data")


def test_the_columns_that_change_with_the_attack_are_those_declared_so(folder):
    attack = [{"p": 2, "delta": 0.1}, {"p": "inf", "delta": 0.3}]
    estimator = {"name": "adversarial", "p": 2, "delta": 0.3}
    table = advreg_cli.run({"data": TUNING["data"], "estimator": estimator, "attack": attack}, jobs=1)
    changing = {name for name, column in table.items() if column[::2].tobytes() != column[1::2].tobytes()}
    assert changing == {name for name in table if name in COLUMNS and COLUMNS[name].depends_on_attack}


def test_roles_do_not_follow_from_names_or_order(folder):
    def misleading(coef, beta, X, y):
        return {"predicted_adv_risk_of_mine": 1.0}

    table = advreg_cli.run({"data": TUNING["data"], "measure": misleading, "realizations": 1}, jobs=1)
    keys = Rows(table).keys
    table["n"] = table.pop("n")
    rows = Rows(table)
    own = rows.describe("predicted_adv_risk_of_mine")
    assert (own.role, own.depends_on_attack, rows.keys) == ("measurement", False, keys)


def test_a_formula_takes_its_meaning_from_its_variables(table):
    rows = Rows(table)
    np.testing.assert_array_equal(rows["(risk - sigma2) * n"], (table["risk"] - 1) * 30)
    excess = rows.describe("risk - sigma2")
    assert (excess.role, excess.prediction, excess.depends_on_attack) == (
        "measurement",
        "predicted_risk - sigma2",
        False,
    )
    assert rows.describe("predicted_risk / m").role == "prediction"
    assert rows.describe("n / m").role == "input"
    assert rows.describe("risk * delta").depends_on_attack
    assert not rows.describe("risk * gap").prediction
    with pytest.raises(InputError, match="estimator holds text"):
        rows["2 * estimator"]


def test_summaries_count_each_draw_once(table):
    curve = Rows(table).where({"penalty": ["0.1"]}).simulated
    risks = [draws(table, "risk", m=m, penalty=0.1, delta=3) for m in (15, 60)]
    median, mean = (curve.summarise(curve["risk"], "m", kind) for kind in ("median", "mean"))
    np.testing.assert_allclose([median.low, median.centre, median.high], np.percentile(risks, [25, 50, 75], axis=1))
    np.testing.assert_allclose(mean.centre, np.mean(risks, axis=1))
    np.testing.assert_allclose(mean.high - mean.centre, np.std(risks, axis=1, ddof=1) / np.sqrt(5))
    assert mean.draws.tolist() == [5, 5]


def test_curves_along_the_strength(table):
    rows = Rows(table).where({"m": ["60"]}).simulated
    ridge, tuned, trained, _ = rows.split(rows.curve_keys("strength", ["risk"]))
    assert ridge.summarise(ridge["risk"], "strength").along.tolist() == PENALTIES
    assert tuned.distinct("penalty") == ["cv"]
    medians = [np.median(draws(table, "radius", m=60, train_delta=delta)) for delta in (0.2, 0.6)]
    np.testing.assert_allclose(trained.summarise(trained["risk"], "strength").along, medians)
    assert len(rows.where({"penalty": [Interval(to=0.1)]})) == 2 * 5 * 2


@pytest.mark.parametrize(("by", "kind"), [("risk", "median"), ("adv_risk", "mean")])
def test_best_keeps_the_strength_that_did_best_in_the_draws(table, by, kind):
    rows = Rows(table).best(Best(over="strength", by=by), kind).simulated
    # Ridge with the best penalty and with cv, adversarial training and min-norm; each under two attacks if they matter.
    assert len(rows.split(rows.curve_keys("m", ["risk"]))) == (4 if by == "risk" else 8)
    for m in (15, 60):
        for delta in (0.1, 3):
            scores = [getattr(np, kind)(draws(table, by, m=m, delta=delta, penalty=value)) for value in PENALTIES]
            kept = rows.where({"estimator": ["ridge"], "m": [m], "delta": [delta]}).distinct("penalty")
            assert kept == [PENALTIES[np.argmin(scores)], "cv"]


def test_the_theory_chooses_its_own_best(table):
    rows = Rows(table).where({"estimator": ["ridge"]}).best(Best(over="penalty")).holding(["predicted_risk"])
    # Ridge is then the Bayes estimator, whose penalty is σ²·m / (r²·n).
    for m in (15, 60):
        assert set(rows.where({"m": [m]}).distinct("penalty")) - {"cv"} == {m / 30}


def test_format_1_gains_its_strengths(folder):
    shutil.copytree(ROOT / "tests/formats/results-1", "old")
    old = advreg_cli.load("old")
    rows, again = Rows(old), advreg_cli.run(old.meta["config"], jobs=1)
    assert "strength" not in old and np.isfinite(rows["strength"]).any()
    for name in ("strength", "predicted_strength", "null_risk"):
        np.testing.assert_allclose(rows[name], again[name])
    assert set(rows.keys) <= set(Rows(again).keys)
