"""An estimator of the user's own: a function, or a scikit-learn class."""

import hashlib
import inspect
import math
from typing import Any, Self

import numpy as np
from pydantic import Field

from ..datasets.base import DataModel
from ..datasets.sample import Sample
from ..errors import FitError
from ..input_checks import finite_array
from ..plugins import PluginComponent
from ..solvers.fit import Fit
from .base import Estimate, Estimator


class ExternalEstimator(PluginComponent, Estimator):
    """`function(X, y, **arguments)` returns the coefficients, or them and an intercept. A class is
    built from the arguments, and must have `coef_` after `fit`."""

    cost = 200
    eta: float = Field(1.0, exclude=True)

    @property
    def given_strength(self) -> float:
        return self._number("strength")

    @property
    def training_radius(self) -> float:
        return self._number("delta")

    def _number(self, key: str) -> float:
        value = self.arguments.get(key)
        return float(value) if isinstance(value, int | float) else math.nan

    def unscaled(self, eta: float) -> Self:
        return self.model_copy(update={"eta": eta})

    def identity(self) -> dict[str, Any]:
        return super().identity() | {" eta": self.eta}

    def check(self, data: DataModel) -> None:
        super().check(data)
        if inspect.isclass(self.plugin.load()):
            try:
                getattr(self._instance(0), "_validate_params", lambda: None)()
            except TypeError as error:
                raise ValueError(str(error)) from None

    def _instance(self, seed: int) -> Any:
        # The built-in estimators have no intercept, and a run must be repeatable.
        defaults = {"fit_intercept": False, "random_state": seed}
        return self.plugin.load()(
            **{k: v for k, v in defaults.items() if k in self.plugin.signature()} | self.arguments
        )

    def estimate(self, sample: Sample) -> Estimate:
        # Copies, since other fits share the sample.
        X, y, target = sample.design.X / self.eta, sample.y.copy(), self.plugin.load()
        seed = int.from_bytes(hashlib.blake2b(y.tobytes(), digest_size=4).digest())
        if inspect.isclass(target):
            model = self._instance(seed)
            self.plugin.call(model.fit, X, y)
            if not hasattr(model, "coef_"):
                raise FitError(f"{self.label} is not a linear model: it has no coef_ after fitting.")
            answer = np.ravel(model.coef_), np.ravel(getattr(model, "intercept_", 0.0))[0]
        else:
            random = {"rng": np.random.default_rng(seed)} if "rng" in self.plugin.signature() else {}
            answer = self.plugin.call(target, X, y, **self.arguments, **random)
        paired = isinstance(answer, tuple) and len(answer) == 2 and np.ndim(answer[0]) == 1
        coef = finite_array("the returned coef", answer[0] if paired else answer, 1)
        if len(coef) != X.shape[1]:
            raise FitError(f"it returned {len(coef)} coefficients for {X.shape[1]} columns.")
        return Estimate(Fit(coef / self.eta, float(answer[1]) if paired else 0.0, solver=self.label))
