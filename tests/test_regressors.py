"""The regressors keep scikit-learn's contract."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

from advreg_cli import AdversarialRegressor, AdversarialRegressorCV


@parametrize_with_checks(
    [AdversarialRegressor(), AdversarialRegressor(p=2, delta=0.1, budget="std"), AdversarialRegressorCV(deltas=4)]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_pipeline_with_sparse_indicators():
    rng = np.random.default_rng(0)
    labels = rng.integers(4, size=(300, 2))
    y = np.array([0, 5, -3, 8])[labels].sum(axis=1) + rng.standard_normal(300)
    ours, least_squares = (make_pipeline(OneHotEncoder(), m) for m in (AdversarialRegressor(), LinearRegression()))
    assert ours.fit(labels, y).score(labels, y) == pytest.approx(
        least_squares.fit(labels, y).score(labels, y), abs=0.01
    )


def test_a_grid_search_agrees_with_the_built_in_one():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.standard_normal((60, 20))).add_prefix("x")
    y, deltas = X["x0"] + rng.standard_normal(60), [0.01, 0.2, 2]
    search = GridSearchCV(AdversarialRegressor(), {"delta": deltas}, scoring="neg_mean_squared_error").fit(X, y)
    built_in = AdversarialRegressorCV(deltas=deltas, cv=KFold(5)).fit(X, y)
    assert built_in.cv_risk_ == pytest.approx(-search.cv_results_["mean_test_score"], rel=1e-6)
    assert built_in.delta_ == search.best_params_["delta"]
    with pytest.raises(ValueError, match="feature names"):
        built_in.predict(X[X.columns[::-1]])
