"""Choosing the strength: the search ends where it should, and its errors are those of a plain cross-validation."""

import numpy as np
import pytest
import scipy.sparse
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LassoCV, LinearRegression, RidgeCV
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from advreg_cli import AdversarialRegressor, AdversarialRegressorCV, FitError, InputError, train_adversarial
from advreg_cli.fitting import search
from advreg_cli.fitting.methods import Adversarial, Lasso, Ridge, SqrtLasso
from advreg_cli.fitting.selection import choose_strength, cross_validate, shuffled_folds
from advreg_cli.fitting.training_set import TrainingSet

METHODS = [Adversarial(np.inf), Adversarial(2), Lasso(), SqrtLasso(), Ridge()]


def least_risk(X, y, method, strengths=None):
    validation = cross_validate(TrainingSet(X, y), method, shuffled_folds(len(y), 5, 0), strengths)
    return validation.risk()[validation.best]


@pytest.mark.parametrize("rows", [4, 5, 12])
def test_a_tiny_clean_table_gives_its_coefficients(rows):
    X = np.random.default_rng(0).standard_normal((rows, 2))
    assert AdversarialRegressor().fit(X, X @ [2, 3]).coef_ == pytest.approx([2, 3], abs=0.01)


@pytest.mark.parametrize("method", METHODS, ids=str)
def test_the_search_ends_on_an_exact_fit(method):
    data = TrainingSet([[1], [2], [4], [7]], [2, 4, 8, 14])
    validation = cross_validate(data, method, shuffled_folds(4, 4, 0))
    assert data.fit(method, validation.strengths[validation.best]).coef == pytest.approx([2])
    # Sixteen decades, which is all the digits there are.
    assert len(validation.strengths) < 160


def test_two_rows_or_a_constant_target_work_and_one_row_is_refused():
    assert AdversarialRegressor().fit([[0], [1]], [1, 2]).predict([[0.5]]) == pytest.approx(1.5)
    assert AdversarialRegressor().fit(np.eye(6), np.full(6, 0.1)).predict(np.eye(6)) == pytest.approx(0.1)
    with pytest.raises(InputError, match="at least 2 rows"):
        AdversarialRegressor().fit([[1.0]], [1.0])


@pytest.mark.parametrize("method", METHODS, ids=str)
@pytest.mark.parametrize("kind", ["one huge effect", "a plateau", "noise in large units"])
def test_the_search_reaches_least_squares_on_raw_columns(method, kind):
    rng = np.random.default_rng(0)
    Z = rng.standard_normal((200, 6))
    X, coef = {
        "one huge effect": (Z, [1e4, 1, 1, 1, 1, 1]),
        "a plateau": (Z * [1e6, 1, 1, 1, 1, 1e-3], [1, 1, 0, 0, 0, 2]),
        "noise in large units": (Z * [1e5, 1e5, 1e5, 1e5, 1, 1], [0, 0, 0, 0, 1, 1]),
    }[kind]
    y = Z @ coef + 0.1 * rng.standard_normal(200)
    folds = shuffled_folds(200, 5, 0)
    least_squares = -cross_val_score(LinearRegression(), Z, y, cv=folds, scoring="neg_mean_squared_error").mean()
    assert least_risk(X, y, method) < 1.02 * least_squares


def test_the_search_crosses_a_plateau_on_wide_data():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((60, 100))
    y = 3 * X[:, 50] + 0.1 * rng.standard_normal(60)
    X[:, :10] *= 1e5
    # The noise has the variance 0.01, and the mean alone leaves 9.
    assert least_risk(X, y, Adversarial(np.inf)) < 0.1


def test_the_search_crosses_an_early_rise_on_wide_data():
    """Thirty rare columns matter. The first few that enter a fit only make the held-out error worse."""
    X = scipy.sparse.random(200, 600, density=0.02, random_state=0, format="csr")
    y = X[:, :30] @ np.ones(30) + 0.05 * np.random.default_rng(0).standard_normal(200)
    top = TrainingSet(X, y).zero_strength(Adversarial(np.inf))
    assert least_risk(X, y, Adversarial(np.inf)) <= 1.01 * least_risk(X, y, Adversarial(np.inf), [top, top / 5])


@pytest.mark.parametrize("seed", range(6))
def test_no_smaller_strength_would_have_won(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((40, [8, 30, 80][seed % 3])) + rng.standard_normal((40, 1))
    y = X[:, :5] @ rng.standard_normal(5) + rng.standard_normal(40)
    method = METHODS[seed % len(METHODS)]
    top = TrainingSet(X, y).zero_strength(method)
    far_down = top * 10 ** (-3 / 29 * method.x_power * np.arange(45))
    assert least_risk(X, y, method) <= 1.01 * least_risk(X, y, method, far_down.tolist())


def test_the_search_stops_soon_after_a_clear_minimum():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((150, 300))
    model = AdversarialRegressor().fit(X, X[:, 0] + rng.standard_normal(150))
    assert model.deltas_.min() > TrainingSet(X, X[:, 0]).zero_strength(Adversarial(np.inf)) / 100
    assert model.cv_risk_[0] > model.cv_risk_.min()


def test_the_default_is_as_good_as_the_rivals_on_the_diabetes_table():
    X, y = load_diabetes(return_X_y=True, scaled=False)

    def error(model):
        folds = KFold(3, shuffle=True, random_state=0)
        return -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error").mean()

    rivals = [make_pipeline(StandardScaler(), rival) for rival in (LassoCV(), RidgeCV())]
    assert error(AdversarialRegressor(budget="std")) < 1.03 * min(map(error, rivals))
    assert error(AdversarialRegressor()) < 1.1 * error(LinearRegression())


@pytest.mark.parametrize("keeps_folds", [True, False])
def test_errors_match_a_plain_loop_over_the_folds(monkeypatch, keeps_folds):
    monkeypatch.setattr(search, "KEPT_BYTES", 1e9 if keeps_folds else 0)
    rng = np.random.default_rng(0)
    X, weights = rng.standard_normal((50, 4)) * [1, 10, 1, 1], rng.uniform(0.5, 2, 50)
    y = X @ [1, 0.2, -1, 0] + rng.standard_normal(50)
    X[::7, 1] = np.nan
    folds, attacked, losses = shuffled_folds(50, 3, 0), np.array([True, True, False, True]), np.empty(50)
    for train, test in folds:
        known = train[~np.isnan(X[train, 1])]
        filled = np.nan_to_num(X, nan=np.average(X[known, 1], weights=weights[known]))
        budget = np.sqrt(np.cov(filled[train].T, aweights=weights[train], ddof=0).diagonal())
        fit = train_adversarial(
            filled[train], y[train], p=2, delta=0.1, intercept=True, budget=budget, sample_weight=weights[train]
        )
        shift = 0.3 * np.linalg.norm((budget * fit.coef)[attacked])
        losses[test] = (np.abs(y[test] - fit.predict(filled[test])) + shift) ** 2

    data = TrainingSet(X, y, standardize=True, sample_weight=weights, fill_missing=True)
    validation = cross_validate(data, Adversarial(2), folds, [0.1, 0.5], attack=(2, 0.3), attacked=attacked)
    assert validation.risk(0.3)[0] == pytest.approx(np.average(losses, weights=weights), rel=1e-6)
    # The standard error of a weighted mean, with Kish's effective number of rows.
    rows = weights.sum() ** 2 / (weights @ weights)
    expected = np.sqrt(np.cov(losses, aweights=weights, ddof=0) / (rows - 1))
    assert validation.standard_error(0.3)[0] == pytest.approx(expected, rel=1e-6)


def test_folds_that_take_turns_choose_the_same_radius(monkeypatch):
    X, y = load_diabetes(return_X_y=True)
    kept = AdversarialRegressor().fit(X[:60], y[:60]).delta_
    monkeypatch.setattr(search, "KEPT_BYTES", 0)
    assert AdversarialRegressor().fit(X[:60], y[:60]).delta_ == pytest.approx(kept)


def test_one_radius_that_fails_does_not_end_the_search(monkeypatch):
    solve = TrainingSet.solve

    def failing(self, method, strength, start=None):
        if strength == 0.1:
            raise FitError("no certificate.")
        return solve(self, method, strength, start)

    monkeypatch.setattr(TrainingSet, "solve", failing)
    X = np.random.default_rng(0).standard_normal((30, 2))
    model = AdversarialRegressorCV(deltas=[0.01, 0.1, 10]).fit(X, X[:, 0])
    assert model.delta_ == 0.01 and np.isnan(model.cv_risk_).tolist() == [False, True, False]
    with pytest.raises(FitError, match="no certificate"):
        AdversarialRegressorCV(deltas=[0.1]).fit(X, X[:, 0])


def test_an_empty_test_fold_changes_nothing():
    X, y = load_diabetes(return_X_y=True)
    folds, empty = shuffled_folds(442, 3, 0), (np.arange(442), [])
    plain, padded = (AdversarialRegressor(cv=cv).fit(X, y) for cv in (folds, [*folds, empty]))
    assert padded.cv_risk_.tolist() == plain.cv_risk_.tolist()
    with pytest.raises(InputError, match="holds out"):
        AdversarialRegressor(cv=[empty]).fit(X, y)


@pytest.mark.parametrize("cv", [5, GroupKFold(5)], ids=["number", "splitter"])
def test_groups_keep_repeated_rows_from_leaking(cv):
    rng = np.random.default_rng(0)
    groups = np.arange(20).repeat(4)
    X, y = rng.standard_normal((20, 40))[groups], rng.standard_normal(20)[groups]
    # The target is noise. It can be predicted only from a copy of the held-out row.
    assert AdversarialRegressor(cv=cv).fit(X, y, groups=groups).cv_risk_.min() > 0.5 * y.var()
    assert AdversarialRegressor().fit(X, y).cv_risk_.min() < 0.5 * y.var()


@pytest.mark.parametrize("rows, budget", [(80, None), (80, [1, 0, 2, 1, 1]), (10_500, None)])
def test_auto_gives_no_model_for_19_in_20_targets_of_noise(rows, budget):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((rows, 5)) + 3
    delta = choose_strength(TrainingSet(X, X[:, 0], budget=budget), Adversarial(np.inf), "auto")
    targets = (rng.standard_normal(rows) for _ in range(300))
    share = np.mean([TrainingSet(X, y, budget=budget).zero_strength(Adversarial(np.inf)) > delta for y in targets])
    # Three standard errors of a share of 5%, from 200 draws for the radius and 300 here.
    assert share < 0.05 + 3 * np.sqrt(0.05 * 0.95 * (1 / 200 + 1 / 300)) and share > 0
