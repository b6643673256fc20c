import numpy as np
import pytest
from problems import sample
from sklearn.datasets import load_diabetes
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from advreg_cli import AdversarialRegressor, AdversarialRegressorCV, train_adversarial


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator", [AdversarialRegressor(), AdversarialRegressor(p=2, delta=0.1), AdversarialRegressorCV()]
)
def test_scikit_learn_accepts_them(estimator):
    assert {check["status"] for check in check_estimator(estimator, on_fail=None)} <= {"passed", "skipped"}


def test_pipelines_searches_and_data_frames():
    X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    X, radii = StandardScaler().set_output(transform="pandas").fit_transform(X), [0.001, 0.03, 0.3]
    grid = {"adversarialregressor__delta": radii}
    search = GridSearchCV(
        make_pipeline(AdversarialRegressor()), grid, cv=KFold(2), scoring="neg_mean_squared_error"
    ).fit(X, y)
    chosen = AdversarialRegressorCV(deltas=radii, cv=KFold(2)).fit(X, y)
    np.testing.assert_allclose(chosen.cv_risk_, -search.cv_results_["mean_test_score"], rtol=1e-7)
    assert list(chosen.feature_names_in_) == list(X)
    np.testing.assert_array_equal(
        chosen.coef_, train_adversarial(X, y, p=np.inf, delta=chosen.delta_, intercept=True).coef
    )


def test_cross_validation_leaves_the_data_alone():
    X, y = sample(40, 3)
    X += 5
    before = X.copy()
    AdversarialRegressorCV(cv=[(slice(30), np.arange(30, 40))]).fit(X, y)
    np.testing.assert_array_equal(X, before)
