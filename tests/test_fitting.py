"""The path from arrays to a model: its checks, its units, and its agreement with cvxpy and across interfaces."""

import json
import warnings
from concurrent.futures import ThreadPoolExecutor

import cvxpy as cp
import numpy as np
import pytest
import scipy.sparse
from sklearn.linear_model import Lasso as ScikitLasso
from threadpoolctl import threadpool_info, threadpool_limits

import advreg_cli
from advreg_cli import (
    AdversarialRegressor,
    AdversarialRegressorCV,
    InputError,
    adversarial_risk,
    lasso,
    train_adversarial,
    worst_perturbation,
)
from advreg_cli.fitting.columns import centre_columns

DUAL = {1: np.inf, 1.5: 3, 2: 2, np.inf: 1}
INTERFACES = {
    "train_adversarial": lambda X, y: train_adversarial(X, y, p=2, delta=0.01),
    "lasso": lambda X, y: lasso(X, y, penalty=0.01),
    "regressor": lambda X, y: AdversarialRegressor(delta=0.01).fit(X, y),
    "cross-validated": lambda X, y: AdversarialRegressorCV().fit(X, y),
    "risk": lambda X, y: adversarial_risk(X, y, [1, 1], p=2, delta=0.01),
    "perturbation": lambda X, y: worst_perturbation(X, y, [1, 1], p=2, delta=0.01),
}


def noisy_table(n, m, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, m)) * (rng.random((n, m)) < 0.7)
    X[:, 0] += 5
    return X, X[:, :3] @ [1, -2, 3] + 4 + rng.standard_normal(n)


@pytest.mark.parametrize("interface", INTERFACES)
@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda X, y: (X, y * 1e-170), "too small"),
        (lambda X, y: (X * 1e-170, y), "too small"),
        (lambda X, y: (X, y * 1e170), "squared"),
        (lambda X, y: (X, np.ma.masked_equal(np.r_[-9999, y[1:]], -9999)), r"y\[0\] is masked"),
        (lambda X, y: (np.ma.masked_greater(X, 1), y), "is masked"),
        (lambda X, y: (np.where(X > 1, np.nan, X), y), "(?i)nan"),
        (lambda X, y: (scipy.sparse.csr_array(np.where(X > 1, np.inf, X)), y), "inf"),
        (lambda X, y: (X.astype(int).astype("datetime64[D]"), y), "dates"),
        (lambda X, y: (X + 1j, y), "(?i)complex"),
        (lambda X, y: (X, y[1:]), "39"),
    ],
)
def test_every_interface_refuses_the_same_input(interface, spoil, message):
    X = np.random.default_rng(0).standard_normal((40, 2))
    with pytest.raises(InputError, match=message):
        INTERFACES[interface](*spoil(X, X @ [2, -1]))


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda X, y: adversarial_risk(X, y, [1, 0, 0], p=2, delta=0, intercept=True), "intercept"),
        (lambda X, y: adversarial_risk(X, y, [1, 0, 0], p=2, delta=0, intercept=np.nan), "intercept"),
        (lambda X, y: train_adversarial(X, y, p=2, delta=1, intercept="no"), "True or False"),
        (lambda X, y: train_adversarial(X, y, p=2, delta=1, intercept=3.5), "True or False"),
        (lambda X, y: train_adversarial(X, y, p=2, delta=True), "delta"),
        (lambda X, y: train_adversarial(X, y, p=2, delta=1, budget=[1, 1]), "3 columns"),
        (lambda X, y: train_adversarial(X, y, p=2, delta=1, budget=[1, -1, 1]), r"budget\[1\]"),
        (lambda X, y: train_adversarial(X, y, p=2, delta=1, budget=[1, 1e-320, 1]), "budget"),
        (lambda X, y: train_adversarial(X, y, p=2, delta=1, sample_weight=-abs(y)), "0 or more"),
        (lambda X, y: train_adversarial(X, y, p=2, delta=1, sample_weight=0 * y), "zero"),
        (lambda X, y: AdversarialRegressor(fit_intercept="False").fit(X, y), "True or False"),
        (lambda X, y: AdversarialRegressor(delta="best").fit(X, y), "'cv' or 'auto'"),
        (lambda X, y: AdversarialRegressor(budget="sd").fit(X, y), "'std'"),
        (lambda X, y: AdversarialRegressorCV(deltas=0.1).fit(X, y), "deltas"),
    ],
)
def test_an_argument_that_would_mean_something_else_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call(*noisy_table(10, 3))


@pytest.mark.parametrize("p", DUAL)
@pytest.mark.parametrize("shape", [(40, 6), (15, 30)])
@pytest.mark.parametrize("intercept", [False, True])
def test_budgets_and_weights_match_cvxpy(p, shape, intercept):
    (X, y), rng = noisy_table(*shape), np.random.default_rng(1)
    budget, weights = rng.uniform(0.2, 3, shape[1]), rng.uniform(0, 2, shape[0])
    budget[[1, 4]], weights[3] = 0, 0
    coef, b = cp.Variable(shape[1]), cp.Variable() if intercept else 0
    losses = cp.abs(y - X @ coef - b) + 0.2 * cp.norm(cp.multiply(budget, coef), DUAL[p])
    optimum = cp.Problem(cp.Minimize(weights @ cp.square(losses) / weights.sum())).solve(cp.CLARABEL)
    threat = {"p": p, "delta": 0.2, "budget": budget}
    for inputs in X, scipy.sparse.csr_matrix(X):
        fit = train_adversarial(inputs, y, intercept=intercept, sample_weight=weights, **threat)
        assert fit.objective == pytest.approx(optimum, rel=2e-6)
        risk = adversarial_risk(inputs, y, fit.coef, intercept=fit.intercept, sample_weight=weights, **threat)
        assert risk == pytest.approx(fit.objective, rel=1e-10)
        change = worst_perturbation(inputs, y, fit.coef, intercept=fit.intercept, **threat)
        assert scipy.sparse.issparse(change) == scipy.sparse.issparse(inputs)
        assert np.average((y - fit.predict(inputs + change)) ** 2, weights=weights) == pytest.approx(risk)
        change = scipy.sparse.csr_array(change).toarray()
        assert not change[:, budget == 0].any()
        assert np.linalg.norm(change[:, budget > 0] / budget[budget > 0], p, axis=1) == pytest.approx(0.2)


def test_whole_number_weights_equal_repeated_rows():
    X, y = noisy_table(30, 5)
    counts = np.random.default_rng(0).integers(0, 4, 30)
    weighted = AdversarialRegressor(delta=0.1, budget="std").fit(X, y, sample_weight=counts)
    repeated = AdversarialRegressor(delta=0.1, budget="std").fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert weighted.predict(X) == pytest.approx(repeated.predict(X), rel=1e-7)


def test_with_every_column_fixed_the_fit_is_least_squares():
    X, y = noisy_table(30, 3)
    fit = train_adversarial(X, y, p=np.inf, delta=1, intercept=True, budget=[0, 0, 0])
    assert [*fit.coef, fit.intercept] == pytest.approx(np.linalg.lstsq(np.c_[X, np.ones(30)], y)[0])


def test_fixed_columns_that_fit_exactly_are_pointed_out():
    X, _ = noisy_table(30, 3)
    with pytest.warns(UserWarning, match="fixed columns alone"):
        fit = train_adversarial(X, 2 * X[:, 1] + 1, p=2, delta=1, intercept=True, budget=[1, 0, 1])
    assert [*fit.coef, fit.intercept] == pytest.approx([0, 2, 0, 1], abs=1e-9)


@pytest.mark.parametrize("sparse", [False, True])
def test_the_lasso_with_an_intercept_matches_scikit_learn(sparse):
    X, y = noisy_table(40, 60)
    fit = lasso(scipy.sparse.coo_array(X) if sparse else X, y, penalty=0.3, intercept=True)
    expected = ScikitLasso(alpha=0.15, tol=1e-12, max_iter=10**5).fit(X, y)
    assert [*fit.coef, fit.intercept] == pytest.approx([*expected.coef_, expected.intercept_], abs=1e-6)


@pytest.mark.parametrize("x_unit, y_unit", [(1e150, 1), (1, 1e150), (1e140, 1e-70), (1e-70, 1e140), (1e-70, 1e-70)])
def test_units_do_not_matter(x_unit, y_unit):
    X, y = noisy_table(30, 4)
    for fit in (
        lambda X, y, x, _: train_adversarial(X, y, p=2, delta=0.1 * x, intercept=True).coef,
        lambda X, y, x, _: train_adversarial(X, y, p=np.inf, delta=0.1 * x).coef,
        lambda X, y, x, unit: lasso(X, y, penalty=0.1 * x * unit).coef,
        lambda X, y, *_: AdversarialRegressor().fit(X, y).coef_,
    ):
        scaled = fit(X * x_unit, y * y_unit, x_unit, y_unit) * (x_unit / y_unit)
        assert scaled == pytest.approx(fit(X, y, 1, 1), abs=1e-5)


def test_standardising_sees_a_column_in_tiny_units():
    X, y = noisy_table(30, 3)
    usual, tiny = (AdversarialRegressor(delta=0.05, budget="std").fit(X * [1, unit, 1], y) for unit in (1, 1e-170))
    assert tiny.coef_ * [1, 1e-170, 1] == pytest.approx(usual.coef_)


@pytest.mark.parametrize("sparse", [False, True])
def test_rounding_is_told_from_signal(sparse):
    rng = np.random.default_rng(0)
    shares = rng.dirichlet([2, 2, 2], 200)
    rounding = [shares.sum(axis=1), shares.astype(np.float32).sum(axis=1), (shares * 1e9).sum(axis=1)]
    noise, counter = rng.standard_normal(200), np.arange(200.0) % 2
    signal = [1e12 + noise, 1e15 + counter, 1e6 + counter]
    X = np.column_stack(rounding + signal)
    assert np.ptp(X, axis=0).all()
    deviations = centre_columns(scipy.sparse.csc_array(X) if sparse else X).deviations
    assert deviations == pytest.approx([0, 0, 0, noise.std(), 0.5, 0.5], rel=1e-4, abs=0)


def test_least_squares_beside_a_timestamp():
    rng = np.random.default_rng(0)
    stamp, groups = (1.6e9 + rng.uniform(0, 1.5e8, 1000)) * 1e6, np.eye(3)[rng.integers(3, size=1000)]
    y = groups @ [0, 5, 10] + 0.1 * rng.standard_normal(1000)
    optimum = np.linalg.lstsq(np.c_[stamp / 1e15, groups], y)[1][0] / 1000
    assert train_adversarial(np.c_[stamp, groups], y, p=2, delta=0, intercept=True).objective == pytest.approx(optimum)


@pytest.mark.parametrize("delta", [0.1, "cv", "auto"])
def test_every_interface_gives_the_same_model(advreg, delta):
    X, y = noisy_table(40, 4)
    np.savetxt("t.csv", np.c_[X, y], delimiter=",", header="a,b,c,d,y", comments="")
    printed = json.loads(advreg("fit", "t.csv", "--target", "y", "--delta", delta, "--json").stdout)
    model = AdversarialRegressor(delta=delta, budget="std").fit(X, y)
    fit = train_adversarial(X, y, p=np.inf, delta=model.delta_, intercept=True, budget=X.std(axis=0))
    assert printed["delta"] == pytest.approx(model.delta_)
    for coef in list(printed["coefficients"].values()), fit.coef:
        assert coef == pytest.approx(model.coef_, abs=1e-9)

    rest = {"model": "table", "path": "t.csv", "target": "y", "n": 30, "split": "first"}
    estimator = {"name": "adversarial", "p": "inf", "delta": model.delta_, "intercept": True}
    swept = advreg_cli.run({"realizations": 1, "data": rest, "estimator": estimator}, jobs=1)
    on_first_rows = AdversarialRegressor(delta=model.delta_, budget="std").fit(X[:30], y[:30])
    assert swept["risk"][0] == pytest.approx(np.mean((y[30:] - on_first_rows.predict(X[30:])) ** 2))


def test_the_inputs_are_left_as_they_were():
    X, y = noisy_table(30, 4)
    sparse, budget = scipy.sparse.csc_array(X), np.array([2.0, 0, 1, 3])
    for inputs in X, sparse:
        for intercept in False, True:
            AdversarialRegressor(budget=budget, fit_intercept=intercept).fit(inputs, y, sample_weight=abs(y))
    fresh_X, fresh_y = noisy_table(30, 4)
    assert (fresh_X == X).all() and (sparse.toarray() == fresh_X).all() and (y == fresh_y).all()


def test_calls_from_many_threads_leave_the_process_as_it_was():
    X, y = noisy_table(30, 60)

    def work(strength):
        AdversarialRegressor(delta=strength).fit(X.tolist(), y).predict(X.tolist())
        return lasso(X, y, penalty=strength)

    def state():
        return list(warnings.filters), [pool["num_threads"] for pool in threadpool_info()], np.geterr()

    work(0.1)
    with threadpool_limits(2), ThreadPoolExecutor(8) as pool:
        before = state()
        list(pool.map(work, np.geomspace(0.01, 1, 48)))
        assert state() == before


def test_offsets_do_not_move_the_least_norm_fit():
    X = np.random.default_rng(0).standard_normal((20, 60))
    expected = np.linalg.lstsq(X - X.mean(axis=0), X[:, 0] - X[:, 0].mean(), rcond=1e-10)[0]
    fit = train_adversarial(X + 300, X[:, 0] + 1e4, p=2, delta=0, intercept=True)
    assert fit.coef == pytest.approx(expected, abs=1e-8)
