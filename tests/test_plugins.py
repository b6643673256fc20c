"""The user's own code in a sweep: it is run as written, scored rightly, and never answered from a stale cache."""

import functools
import importlib
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from conftest import assert_same_table, write
from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import Lasso, LinearRegression, PoissonRegressor, Ridge, SGDRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import advreg_cli
from advreg_cli import InputError
from advreg_cli.config.experiment import load_experiment
from advreg_cli.errors import FitError
from advreg_cli.plugins.linear_model import linear_function
from advreg_cli.runner.run import Run

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.filterwarnings("ignore:.*is kept as")]

ONE_FEATURE = {"realizations": 2, "data": {"model": "isotropic", "n": 9, "m": 1}}
FACTOR = 1.0


def run(estimator, jobs=1, **sections):
    return advreg_cli.run(ONE_FEATURE | {"estimator": estimator} | sections, jobs=jobs)


def coefficient(estimator, jobs=1):
    """The plug-ins below return one fixed coefficient, which the table shows as its norm."""
    (value,) = set(run(estimator, jobs)["norm_1"].tolist())
    return value


def is_cached(estimator):
    (tally,) = Run([load_experiment(ONE_FEATURE | {"estimator": estimator})], Path("outputs")).tallies
    return tally.remaining == 0


# Files and what they import

FIT = "\ndef fit(X, y): return [K]"
IMPORTS = {
    "beside the file": ("code/helper.py", {"code/mine.py": "from helper import K" + FIT}),
    "beside the config": ("helper.py", {"code/mine.py": "from helper import K" + FIT}),
    "in a function": ("code/helper.py", {"code/mine.py": "def fit(X, y):\n import helper\n return [helper.K]"}),
    "by a helper": (
        "code/deep.py",
        {"code/mine.py": "from helper import K" + FIT, "code/helper.py": "from deep import *"},
    ),
    "in a package": (
        "code/package/inner/values.py",
        {
            "code/mine.py": "import package\ndef fit(X, y): return [package.read()]",
            "code/package/__init__.py": "def read():\n from .inner import values\n return values.K",
        },
    ),
    "relative": ("code/helper.py", {"code/mine.py": "from .helper import K" + FIT}),
    "in a circle": (
        "code/package/values.py",
        {
            "code/mine.py": "from package.a import K" + FIT,
            "code/package/a.py": "from . import b\nfrom .values import K",
            "code/package/b.py": "from . import a",
        },
    ),
    "through sys.path": (
        "lib/helper.py",
        {
            "code/mine.py": "import sys\nsys.path.insert(0, 'lib')\ndef fit(X, y):\n import helper\n return [helper.K]",
            "code/helper.py": "K = 'hidden by the other'",
        },
    ),
    "by import_module": (
        "code/helper.py",
        {"code/mine.py": "import importlib\ndef fit(X, y): return [importlib.import_module('helper').K]"},
    ),
    "with a dataclass": (
        "code/helper.py",
        {
            "code/mine.py": "import dataclasses, pickle, helper\n@dataclasses.dataclass\nclass Box:\n value: 'int'\n"
            "K = pickle.loads(pickle.dumps(Box(helper.K))).value" + FIT
        },
    ),
}
UNTRACEABLE_IMPORTS = {
    "a computed name": "from importlib import import_module\ndef fit(X, y): return [import_module('hel' + 'per').K]",
    "exec": "import pathlib\nexec(pathlib.Path('helper.py').read_text())" + FIT,
    "sys.path in a function": "import sys\ndef fit(X, y):\n assert sys.path\n import helper\n return [helper.K]",
}


def write_layout(kind, value):
    """The files of one way to import K, in a folder of their own. Returns the name of the plug-in from there."""
    edited, files = IMPORTS[kind]
    for name, text in (files | {edited: f"K = {value}"}).items():
        write(Path(kind, name), text.replace("'lib'", repr(f"{kind}/lib")))
    return "code/mine.py:fit"


@pytest.mark.parametrize("kind", IMPORTS)
def test_an_edit_to_any_imported_file_is_noticed(kind):
    for value in 3, 4:
        config = write(
            f"{kind}/c.yaml", f"data: {{model: isotropic, n: 9, m: 1}}\nestimator: {write_layout(kind, value)}"
        )
        assert set(advreg_cli.run(config, jobs=1)["norm_1"]) == {value}
    write(f"{kind}/unrelated.py", "")
    assert not Run([load_experiment(config)], Path("outputs")).tasks


@pytest.mark.parametrize("source", UNTRACEABLE_IMPORTS.values(), ids=UNTRACEABLE_IMPORTS)
def test_code_that_cannot_be_traced_is_not_cached_and_says_so(source):
    write("mine.py", source)
    for value in 3, 4:
        write("helper.py", f"K = {value}")
        with pytest.warns(UserWarning, match=r"mine.py:fit is not cached.*mine.py, line 2"):
            assert coefficient("mine.py:fit") == value


@pytest.fixture
def notebook(folder, monkeypatch):
    """A long-lived process that imports the module `helper` itself."""
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    write("helper.py", "K = 3\ndef scale(): return K" + FIT)
    yield importlib.import_module("helper")
    del sys.modules["helper"]


def test_a_file_is_read_afresh_even_if_the_caller_has_imported_it(notebook):
    write("mine.py", "from helper import K" + FIT)
    assert coefficient("mine.py:fit") == coefficient("helper.fit") == 3
    write("helper.py", "K = 4" + FIT)
    assert coefficient("mine.py:fit") == coefficient("helper.fit") == 4
    assert sys.modules["helper"] is notebook and notebook.K == 3


def test_an_edit_to_a_data_file_that_the_plugin_names_is_noticed():
    write("mine.py", "import numpy\ndef fit(X, y, file): return [numpy.loadtxt('a.csv') * numpy.loadtxt(file)]")
    for a, b in (2, 3), (20, 3), (20, 30):
        for name, value in ("a.csv", a), ("b.csv", b):
            if not Path(name).exists() or Path(name).read_text() != str(value):
                write(name, str(value))
        assert coefficient({"name": "mine.py:fit", "file": "b.csv"}) == a * b


def test_a_file_is_run_once_and_may_have_the_name_of_a_package():
    write("numpy.py", "import numpy\nprint(file=open('runs', 'a'), flush=True)\nf = g = lambda X, y: numpy.ones(1)")
    assert coefficient(["numpy.py:f", "numpy.py:g"]) == 1 and Path("runs").read_text() == "\n"


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        ("absent.py:fit", "cannot read absent.py"),
        ("mine.py:fat", "Did you mean 'fit'"),
        ("mine.py:fit", "estimator.c: mine.py:fit requires this key"),
        ({"name": "mine.py:fit", "cc": 1}, "unknown key. Did you mean 'c'"),
        ("mine.py:of_x_alone", r"must take X and y"),
        ("mine.py:Unfit", "has no fit method"),
        ("broken.py:fit", r"ZeroDivisionError.*\(helper.py, line 2\)"),
        ({"name": "sklearn.linear_model.Ridge", "alpha": [1, -1]}, "'alpha' parameter of Ridge"),
        ("sklearn.linear_model.Rige", "Did you mean 'Ridge'"),
        ("sklearn.linear_model.LogisticRegression", "is a classifier"),
        ({"name": "mine.py:fit", "c": len}, "functools.partial"),
    ],
)
def test_mistakes_are_refused_before_any_fit(estimator, message):
    write("mine.py", "def fit(X, y, c): return [c]\ndef of_x_alone(X): pass\nclass Unfit: pass")
    write("broken.py", "import helper")
    write("helper.py", "x = 1\n1 / 0")
    with pytest.raises(InputError, match=message):
        run(estimator)
    assert not Path("outputs").exists()


# Arguments


@pytest.mark.parametrize(
    ("parameter", "written", "received"),
    [
        ("value", '"007"', "007"),
        ("value", "'1e3'", "1e3"),
        ("value", "'true'", "true"),
        ("value", "!!str 007", "007"),
        ("value", "007", 7),
        ("value", "1e-3", 0.001),
        ("value", "True", True),
        ("value", "none", None),
        ("value", "no", "no"),
        ("value=True", "no", False),
        ("value: str", "007", "007"),
        ("value=1.0", "'1.5'", 1.5),
        ("value=1.0", "'007'", "007"),
    ],
)
def test_what_a_plugin_receives(parameter, written, received):
    write("mine.py", f"def fit(X, y, {parameter}): return [float(repr(value) == {repr(received)!r})]")
    config = write(
        "c.yaml", f"data: {{model: isotropic, n: 9, m: 1}}\nestimator: {{name: mine.py:fit, value: {written}}}"
    )
    assert set(advreg_cli.run(config, jobs=1)["norm_1"]) == {1}


def test_text_from_python_and_from_an_override_stays_text():
    write("mine.py", "def fit(X, y, code): return [len(code)]")
    config = ONE_FEATURE | {"estimator": {"name": "mine.py:fit", "code": "007"}}
    table = advreg_cli.run(config, jobs=1)
    assert set(table["norm_1"]) == {3} and set(table["code"]) == {"007"}
    assert set(advreg_cli.run(config, jobs=1, overrides=["estimator.code='0007'"])["norm_1"]) == {4}


# Estimators


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((60, 4)) * [1, 10, 0.1, 1] + [5, -300, 0, 1e4]
    return X, 20 + 2 * X[:, 0] + 0.1 * rng.standard_normal(60)


@pytest.mark.parametrize(
    "model",
    [
        Ridge(),
        PLSRegression(),
        make_pipeline(StandardScaler(), Lasso(0.1)),
        TransformedTargetRegressor(LinearRegression(), transformer=StandardScaler()),
    ],
    ids=lambda model: type(model).__name__,
)
def test_an_estimator_is_scored_by_what_it_predicts(model, rows):
    X, y = rows
    coef, intercept = linear_function(model.fit(X[:30], y[:30]), X[:30])
    np.testing.assert_allclose(X[30:] @ coef + intercept, model.predict(X[30:]), rtol=1e-9)


def test_the_zeros_of_a_pipeline_stay_zeros(rows):
    model = make_pipeline(StandardScaler(), Lasso(0.1)).fit(*rows)
    assert linear_function(model, rows[0])[0].nonzero()[0].tolist() == model[-1].coef_.nonzero()[0].tolist() == [0]


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), PoissonRegressor()),
        KNeighborsRegressor(1),
        make_pipeline(PolynomialFeatures(), Lasso()),
    ],
    ids=["exponential", "neighbours", "quadratic"],
)
@pytest.mark.filterwarnings("ignore")
def test_an_estimator_that_is_not_linear_is_refused(model, rows):
    with pytest.raises(FitError, match="not a linear model"):
        linear_function(model.fit(*rows), rows[0])


def test_scikit_learn_and_our_own_estimators_equal_the_built_in_ones():
    data = {"model": "isotropic", "n": 50, "m": 8, "scaling": "sqrt"}
    ridges = [{"name": "ridge", "penalty": 0.1}, {"name": "sklearn.linear_model.Ridge", "alpha": 50 * 0.1}]
    ridges += [Ridge(5, fit_intercept=False), {"name": Ridge(fit_intercept=False), "alpha": 5}]
    names = ["adversarial", "advreg_cli.AdversarialRegressor", "advreg_cli.train_adversarial"]
    for estimators, count in (ridges, 4), ({"name": names, "p": "inf", "delta": 0.02}, 3):
        risks = run(estimators, data=data)["risk"].reshape(count, 2)
        np.testing.assert_allclose(risks, risks[[0] * count], rtol=1e-6)
    assert set(run("advreg_cli.AdversarialRegressorCV", data=data)["status"]) == {"ok"}


@pytest.mark.filterwarnings("ignore")
def test_an_estimator_object_is_seeded_and_left_unfitted():
    model = make_pipeline(StandardScaler(), SGDRegressor(max_iter=5))
    config = ONE_FEATURE | {"estimator": model}
    assert_same_table(advreg_cli.run(config, jobs=1), advreg_cli.run(config, jobs=1, out="again"))
    assert not hasattr(model[-1], "coef_") and model[-1].random_state is None


class Counting(BaseEstimator):
    def fit(self, X, y):
        self.coef_, self.numbers_ = [2.0], {"steps": len(y)}
        return self


@pytest.mark.parametrize(
    "estimator",
    [
        lambda X, y: ([2.0], {"steps": len(y)}),
        lambda X, y: ([2.0], 0.0, {"steps": len(y)}),
        lambda X, y: {"coef": [2.0], "steps": len(y)},
        lambda X, y: Counting().fit(X, y),
        Counting,
    ],
)
def test_an_estimator_may_report_numbers_of_its_own(estimator):
    for _ in "computed", "cached":
        table = run(estimator)
        assert table["steps"].tolist() == [9, 9] and table["norm_1"].tolist() == [2, 2]
    assert is_cached(estimator)


@pytest.mark.parametrize(
    ("answer", "message"),
    [(None, "returned nothing"), ([1, 2], "2 coefficients for 1 column"), (([1.0], np.nan), "intercept"), ({}, "coef")],
)
def test_a_wrong_answer_fails_its_fit(answer, message):
    with pytest.warns(UserWarning, match=message):
        assert set(run(lambda X, y: answer)["status"]) == {"failed"}


# Objects from a notebook


def scaled(X, y, extra=1.0):
    return [FACTOR * extra]


@functools.cache
def remembered():
    return 5.0


def test_a_change_to_a_global_or_a_closure_is_noticed(monkeypatch):
    weights = np.array([1.0])

    def fit(X, y):
        return weights * scaled(X, y) * remembered()

    assert coefficient(fit) == 5 and is_cached(fit)
    weights[0] = 2
    assert coefficient(fit) == 10
    monkeypatch.setitem(globals(), "FACTOR", 3.0)
    assert coefficient(fit) == 30
    monkeypatch.setitem(globals(), "remembered", functools.cache(lambda: 7.0))
    assert coefficient(fit) == 42


def test_an_object_uses_the_modules_of_the_notebook_as_they_are_in_memory(notebook):
    def imports_late(X, y):
        import helper

        return [helper.scale()]

    def values():
        return {coefficient(fit) for fit in (lambda X, y: [notebook.K], imports_late, notebook.fit)}

    assert values() == {3}
    notebook.K = 4
    assert values() == {4}
    write("helper.py", "K = 5\ndef scale(): return K" + FIT)
    assert not is_cached(imports_late)
    importlib.reload(notebook)
    assert values() == {5}


def test_a_module_that_only_the_object_imports_is_read_afresh_and_not_left_behind():
    def fit(X, y):
        from late_package import values

        return [values.K]

    for value in 3, 4:
        write("late_package/values.py", f"K = {value}")
        assert coefficient(fit) == value and is_cached(fit) and "late_package" not in sys.modules


def test_workers_that_outlive_a_run_see_every_change(notebook, monkeypatch):
    def imports_late(X, y):
        import helper

        return [helper.scale()]

    class Mine:
        def fit(self, X, y):
            from late_package import values

            self.coef_ = [min(notebook.K, values.K)]

    layouts = [kind for kind in IMPORTS if kind != "beside the config"]
    for value in 3, 4:
        notebook.K = value
        write("late_package/values.py", f"K = {value}")
        monkeypatch.setitem(globals(), "FACTOR", value)
        files = [f"{kind}/{write_layout(kind, value)}" for kind in layouts]
        assert coefficient([*files, scaled, imports_late, notebook.fit, Mine], jobs=2) == value


def test_a_cell_that_is_run_again_is_cached_unless_its_code_changed():
    def cell(value, name):
        namespace = {"__name__": "__main__"}
        exec(compile(f"class Mine:\n def fit(self, X, y): self.coef_ = [{value}]", name, "exec"), namespace)
        return namespace["Mine"]

    assert coefficient(cell(2, "first cell")) == 2 and is_cached(cell(2, "later cell"))
    assert coefficient(cell(3, "first cell")) == 3


def test_objects_get_labels_that_tell_them_apart():
    def ridge(X, y):
        return [9.0]

    objects = [ridge, lambda X, y: [1.0], lambda X, y: [2.0], functools.partial(scaled, extra=4.0), Ridge(alpha=2)]
    table = run([*objects, {"name": "ridge", "penalty": 1}], realizations=1)
    labels = ["ridge()", "lambda()", "lambda() #2", "scaled(extra=4.0)", "Ridge(alpha=2)", "ridge"]
    assert table["estimator"].tolist() == labels and table["norm_1"][:4].tolist() == [9, 1, 2, 4]


def test_an_object_that_cannot_be_copied_runs_here_alone_and_is_not_cached():
    state = {"lock": threading.Lock(), "value": 2.0}

    def fit(X, y):
        return [state["value"]]

    for state["value"] in 2.0, 3.0:
        with pytest.warns(UserWarning, match="is not cached"):
            assert coefficient(fit, jobs=2) == state["value"]


def test_a_function_that_looks_up_its_globals_by_name_is_not_cached(monkeypatch):
    for value in 2.0, 3.0:
        monkeypatch.setitem(globals(), "FACTOR", value)
        with pytest.warns(UserWarning, match="is not cached.*uses globals"):
            assert coefficient(lambda X, y: [globals()["FACTOR"]], jobs=2) == value


def test_a_measurement_from_a_file_or_a_notebook():
    write("mine.py", "from helper import K\ndef size(coef, beta, X, y): return {'rows': K * len(y)}")
    for value in 1, 2:
        write("helper.py", f"K = {value}")
        table = run("min-norm", measure=["mine.py:size", lambda coef, beta, X, y, k=value: {"other": k}])
        assert set(table["rows"]) == {9 * value} and set(table["other"]) == {value}


# Data models


def test_own_rows_are_scored_on_held_out_rows():
    def signs(rng, n, m, noise=1):
        X = rng.choice([-1.0, 1.0], (n, m))
        return X, X[:, 0] + noise * rng.normal(size=n)

    table = advreg_cli.run({"data": {"model": signs, "n": 500, "m": 3, "noise": 2}}, jobs=1)
    # Least squares with n ≫ m has about the variance of the noise, 2².
    assert np.median(table["risk"]) == pytest.approx(4, rel=0.08)


def test_data_points_with_equal_values_under_other_keys_do_not_share_a_draw():
    write("mine.py", "def data(rng, n, m, a=0, b=0): return rng.normal(size=(n, m)) + a, rng.normal(size=n) + b")
    entries = [{"model": "mine.py:data", "n": 9, "m": 2, key: 5} for key in "ab"]
    together = advreg_cli.run({"data": entries}, jobs=1)
    alone = advreg_cli.run({"data": entries[1]}, out="alone", jobs=1)
    np.testing.assert_array_equal(together["risk"][10:], alone["risk"])


def correlated(m, rho=0.5):
    return rho ** np.abs(np.subtract.outer(range(m), range(m))), np.ones(m), 0.25


@pytest.mark.parametrize(
    ("model", "covariance"),
    [
        (correlated, correlated(3)[0]),
        (lambda rng, n, m: correlated(m), correlated(3)[0]),
        (lambda m: {"covariance": [1, 2, 3], "beta": np.ones(m), "sigma2": 0.25}, np.diag([1, 2, 3])),
    ],
)
def test_a_gaussian_model_has_exact_risks_and_a_prediction(model, covariance):
    table = run([lambda X, y: [0, 1, 3], "min-norm"], data={"model": model, "n": 300, "m": 3})
    error = np.array([0, 1, 3]) - 1
    np.testing.assert_allclose(table["risk"][:2], 0.25 + error @ covariance @ error, rtol=1e-12)
    assert table["coef_error"][:2].tolist() == [5, 5]
    # Least squares has the risk σ²(1 + m/(n − m)), whatever the covariance.
    np.testing.assert_allclose(table["predicted_risk"][2:], 0.25 * (1 + 3 / 297), rtol=1e-3)


def test_a_gaussian_model_that_is_drawn_at_random_has_no_prediction():
    data = {"model": lambda m, rng: (np.ones(m), rng.standard_normal(m), 1.0), "n": 30, "m": 3}
    table = run(lambda X, y: np.zeros(3), data=data)
    assert table["risk"][0] != table["risk"][1]
    table = run("min-norm", data=data)
    assert np.isnan(table["predicted_risk"]).all() and "at random" in table.meta["notes"][0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"model": correlated, "m": 3, "test_rows": 10}, "test_rows"),
        ({"model": correlated, "m": 3_000_000}, "of memory"),
        ({"model": correlated, "m": 3, "rho": 2}, "covariance"),
        ({"model": lambda rng, n, m, scaling=1: 0, "m": 3, "scaling": 2}, "Rename that parameter"),
        ({"model": lambda size: 0, "m": 3}, r"must take \(rng, n, m\)"),
    ],
)
def test_mistakes_in_a_data_model_are_refused_before_any_fit(data, message):
    with pytest.raises(InputError, match=message):
        advreg_cli.run({"data": data | {"n": 9}}, jobs=1)
