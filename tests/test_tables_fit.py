"""`advreg fit`, against cvxpy, scikit-learn and the Python functions."""

import os
import re
from pathlib import Path

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from table_tools import attack, coefficients, command, fit, houses, one_hot, predict, save

from advreg_cli import AdversarialRegressor, InputError, train_adversarial
from advreg_cli.fitting.folds import shuffled_folds

pytestmark = pytest.mark.usefixtures("folder")


def least_objective(X, y, budget, q):
    """The training problem as cvxpy solves it, on standardised columns for the sake of its accuracy."""
    coef, intercept = cp.Variable(X.shape[1]), cp.Variable()
    errors = y - (X / X.std(axis=0)) @ coef - intercept
    losses = cp.abs(errors) + cp.norm(cp.multiply(budget / X.std(axis=0), coef), q)
    return cp.Problem(cp.Minimize(cp.sum_squares(losses) / len(y))).solve(solver=cp.CLARABEL)


def printed(table, *options):
    return command("fit", save(table), "--target", "y", *options)


def test_the_default_recovers_a_small_clean_table():
    a, b = np.random.default_rng(0).uniform(2, 12, (2, 12)).round(1)
    report = fit({"a": a, "b": b, "y": 2 * a + 3 * b + 0.05 * np.cos(np.arange(12))})
    assert report["coefficients"] == pytest.approx({"a": 2, "b": 3}, rel=0.01)
    assert report["held_out_r2"] > 0.999


@pytest.mark.parametrize("rows", [2, 3, 4])
def test_tiny_tables_have_a_held_out_error(rows):
    report = fit({"a": [1, 2, 4, 7][:rows], "y": [2, 4, 8, 14][:rows]}, "--compare", "--plot", "p.svg")
    assert report["folds"] == rows and report["held_out_risk"] <= report["mean_alone_risk"]


def test_one_row_and_a_constant_target():
    assert fit("a,y\n1,5\n", "--delta", 0.1)["held_out_risk"] is None
    with pytest.raises(InputError, match="at least two rows"):
        fit("a,y\n1,5\n")
    result = printed("a,y\n1,5\n2,5\n4,5\n", "--compare", "--plot", "p.svg")
    assert "the same in every row" in result.stderr and "unknown" in result.stdout


@pytest.mark.parametrize("p", [np.inf, 2])
@pytest.mark.parametrize("delta", [0.05, "cv", "auto"])
def test_the_command_gives_the_model_of_the_estimator(p, delta):
    table = houses()
    report = fit(table, "--p", p, "--delta", delta)
    expected = AdversarialRegressor(p=p, delta=delta, budget="std").fit(one_hot(table), table["y"])
    assert report["delta"] == pytest.approx(expected.delta_)
    np.testing.assert_allclose(predict(table), expected.predict(one_hot(table)), rtol=1e-6)


def test_without_standardising_or_an_intercept():
    table = houses()
    expected = train_adversarial(one_hot(table), table["y"], p=2, delta=0.3, intercept=False)
    report = fit(table, "--p", 2, "--delta", 0.3, "--no-standardize", "--no-intercept")
    np.testing.assert_allclose(coefficients(report), expected.coef, rtol=1e-6)
    assert report["intercept"] == 0 and report["delta_units"] == "the table's own units"


@pytest.mark.parametrize(("p", "q"), [("inf", 1), (2, 2), (3, 1.5)])
def test_a_stated_budget_gives_the_optimal_model_and_attack_agrees(p, q):
    table = houses()
    report = fit(table, "--p", p, "--budget", "Area=5", "--budget", "age = 2e-4")
    best = least_objective(one_hot(table), table["y"].to_numpy(), np.array([5, 2e-4, 0, 0, 0, 0, 0]), q)
    assert report["delta"] == 1 and report["objective"] == pytest.approx(best, rel=1e-6)
    assert attack(table, "--delta", 1)["attacks"][0]["adv_risk"] == pytest.approx(report["objective"])


def test_fixing_a_column_leaves_the_others_as_they_are():
    table, X = houses(), one_hot(houses())
    report = fit(table, "--delta", 0.1, "--fixed", "area", "--fixed", "kind")
    best = least_objective(X, table["y"].to_numpy(), 0.1 * X.std(axis=0) * [0, 1, 0, 0, 0, 1, 1], 1)
    assert report["objective"] == pytest.approx(best, rel=1e-6)
    # The indicators of `lift` are shrunk, which the objective counts and a real attack does not.
    assert attack(table, "--delta", 0.1)["attacks"][0]["adv_risk"] == pytest.approx(report["train_adv_risk"])
    assert report["train_adv_risk"] < report["objective"]


def test_fixed_columns_that_fit_exactly_are_reported():
    table = houses().assign(y=lambda table: 3 * table["area"])
    assert "the fixed columns alone fit the rows exactly" in printed(table, "--budget", "age=1e-4").stderr
    assert fit(table, "--fixed", "area")["fixed_columns_fit_exactly"]
    assert not fit(houses(), "--fixed", "area")["fixed_columns_fit_exactly"]


def test_with_every_column_fixed_the_fit_is_least_squares():
    table = houses()
    fit(table, *(f"--fixed={name}" for name in table.columns[:-1]), "--compare", "--plot", "p.svg")
    expected = LinearRegression().fit(StandardScaler().fit_transform(one_hot(table)), table["y"])
    np.testing.assert_allclose(predict(table), expected.predict(StandardScaler().fit_transform(one_hot(table))))


def test_whole_weights_equal_repeated_rows():
    table = houses(30)
    table.loc[[3, 8], "area"] = np.nan
    counts = np.random.default_rng(1).integers(0, 4, 30)
    repeated = fit(table.loc[table.index.repeat(counts)], "--delta", 0.1, "--fill-missing")
    weighted = fit(table.assign(count=counts), "--delta", 0.1, "--fill-missing", "--weights", "count")
    for key in ("coefficients", "intercept", "objective", "means", "scales", "r2"):
        assert weighted[key] == pytest.approx(repeated[key], rel=1e-6, abs=1e-6)
    attacked = attack(table.assign(count=counts), "--delta", 0.1)
    assert attacked["attacks"][0]["adv_risk"] == pytest.approx(repeated["train_adv_risk"])


def test_held_out_errors_fill_and_standardise_inside_each_fold():
    table = houses()
    table.loc[::7, "area"] = np.nan
    report = fit(table, "--delta", 0.05, "--fill-missing", "--compare")
    X, y, folds = one_hot(table), table["y"].to_numpy(), shuffled_folds(60, 5, 0)
    rows = {row["method"]: row for row in report["comparison"]}

    def squared_errors(model):
        return (y - cross_val_predict(make_pipeline(SimpleImputer(), StandardScaler(), model), X, y, cv=folds)) ** 2

    for name, model in {
        "adversarial": AdversarialRegressor(delta=0.05),
        "mean alone": DummyRegressor(),
        "least squares": LinearRegression(),
        "lasso": Lasso(rows["lasso"]["strength"] / 2, tol=1e-10, max_iter=100_000),
    }.items():
        errors = squared_errors(model)
        assert rows[name]["risk"] == pytest.approx(errors.mean(), rel=1e-5)
        assert rows[name]["standard_error"] == pytest.approx(errors.std(ddof=1) / np.sqrt(60), rel=1e-4)
    assert report["held_out_r2"] == pytest.approx(1 - rows["adversarial"]["risk"] / rows["mean alone"]["risk"])
    assert report["r2"] == pytest.approx(1 - np.mean((y - predict(table)) ** 2) / y.var())


def test_the_comparison_attacks_real_rows_and_tunes_the_rivals_for_it():
    table = houses()
    report = fit(table, "--compare")
    rows = {row["method"]: row for row in report["comparison"]}
    X, y, losses = one_hot(table), table["y"].to_numpy(), []
    for train, test in shuffled_folds(60, 5, 0):
        scaler = StandardScaler().fit(X[train])
        model = LinearRegression().fit(scaler.transform(X[train]), y[train])
        shift = 0.1 * np.abs(model.coef_[:2]).sum()  # Only area and age move.
        losses += list((np.abs(y[test] - model.predict(scaler.transform(X[test]))) + shift) ** 2)
    assert report["comparison_delta"] == 0.1
    assert rows["least squares"]["adv_risk"] == pytest.approx(np.mean(losses))
    for name in ("adversarial", "ridge", "lasso"):
        assert rows[f"{name} tuned for the attack"]["adv_risk"] <= rows[name]["adv_risk"]


def test_rivals_are_tuned_far_enough():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((80, 4))
    table = pd.DataFrame(X, columns=list("abcd")).assign(y=X @ [1e4, 1, 1, 1] + 0.1 * rng.standard_normal(80))
    risks = {row["method"]: row["risk"] for row in fit(table, "--compare")["comparison"]}
    assert max(risks["adversarial"], risks["lasso"], risks["ridge"]) < 2 * 0.1**2  # twice the noise


def test_a_column_that_is_constant_but_for_rounding_gets_no_coefficient():
    shares = np.random.default_rng(0).dirichlet([2, 2, 2], 100)
    report = fit({"a": shares[:, 0], "total": shares.sum(axis=1), "y": 5 * shares[:, 0] + shares[:, 1]}, "--p", 2)
    assert report["coefficients"]["total"] == 0


def test_a_yes_or_no_is_one_contrast():
    lines = printed(houses(400), "--delta", 0).stdout.splitlines()
    (line,) = [line for line in lines if line.startswith("lift")]
    assert line.startswith("lift=yes (against no)") and float(line.split()[-1]) == pytest.approx(20, abs=1.5)


def test_a_wide_model_lists_its_effects_by_size_and_plots_them():
    X = np.random.default_rng(0).standard_normal((60, 400)) * np.r_[1e3, np.ones(399)]
    table = pd.DataFrame(X).add_prefix("_$g").assign(y=X[:, [0, 150, 399]] @ [0.003, -5, 2])
    text = printed(table, "--delta", 0.3, "--plot", "p.svg").stdout
    assert re.findall(r"^_\$g\d+", text, re.M) == ["_$g150", "_$g0", "_$g399"]
    assert "Not shown: 397 coefficient(s) of 0" in text
    assert re.findall(r"\$g\d+", Path("p.svg").read_text()) == ["$g150", "$g0", "$g399"]


def test_the_end_of_interpolation():
    X = np.random.default_rng(0).standard_normal((10, 30))
    table = pd.DataFrame(X).add_prefix("x").assign(y=X[:, :15].sum(axis=1))
    end = fit(table, "--p", 2)["interpolation_delta"]
    assert fit(table, "--p", 2, "--delta", 0.99 * end)["r2"] == pytest.approx(1, abs=1e-9)
    assert fit(table, "--p", 2, "--delta", 1.1 * end)["r2"] < 1 - 1e-7


def test_the_end_of_interpolation_is_not_sought_where_it_is_slow():
    X = np.random.default_rng(0).standard_normal((120, 120))
    table = pd.DataFrame(X).add_prefix("x").assign(y=X.sum(axis=1))
    assert fit(table, "--p", 2, "--delta", 0.1)["interpolation_delta"] is None


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--budget", "area"], "expected a column and a size"),
        (["--budget", "area=-1"], "expected a column and a size"),
        (["--budget", "areas=1"], "no input has that name.*Did you mean 'area'"),
        (["--budget", "y=1"], "no input has that name"),
        (["--budget", "kind=1"], "holds categories"),
        (["--budget", "area=1", "--fixed", "AREA"], "already has the budget 1"),
        (["--delta", "best"], "expected cv, auto, or a finite radius"),
        (["--drop", "age", "--keep", "age"], "both dropped and used"),
        (["--delta", "1e90", "--compare"], "too far to compare"),
        (["--plot", "p.jpg"], "must end in"),
        (["--save", "t.csv"], "would be overwritten"),
        (["--save", "same.csv"], "would be overwritten"),
    ],
)
def test_bad_options(options, complaint):
    os.link(save(houses()), "same.csv")
    with pytest.raises(InputError, match=complaint):
        command("fit", "t.csv", "--target", "y", *options)
