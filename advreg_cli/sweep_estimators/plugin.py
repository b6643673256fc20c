"""An estimator of the user's own: a function, a scikit-learn class, or an estimator object."""

import hashlib
import math
import threading
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from pydantic import Field

from ..array_types import Matrix, Vector
from ..datasets.base import DataModel
from ..datasets.sample import Sample
from ..errors import FitError
from ..input_checks import finite_array
from ..plugins import PluginComponent
from ..plugins.estimator_objects import check_estimator, fresh_estimator
from ..plugins.linear_model import linear_function
from ..solvers.fit import Fit
from .base import Estimate, Estimator

# scikit-learn swaps the process's warning filters while it checks its input. Two threads at once would leave its
# filters behind, so they take turns.
_scikit_learn_lock = threading.RLock()


class ExternalEstimator(PluginComponent, Estimator):
    """docs/plugins.md says how a plug-in is called, and what it may return."""

    cost = 200
    # A plug-in's strength may scale in any way, so it is given the scaled inputs X/η.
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

    def identity(self) -> dict[str, object]:
        # The space keeps this apart from a key of the plug-in that is called eta.
        return super().identity() | {" eta": self.eta}

    def check(self, data: DataModel) -> None:
        super().check(data)
        if self.plugin.has_fit_method:
            check_estimator(self.plugin, self.arguments)

    def estimate(self, sample: Sample) -> Estimate:
        answer = self._answer(sample)
        if hasattr(answer, "fit"):
            with _scikit_learn_lock:
                linear = self.plugin.call(linear_function, answer, sample.design.X / self.eta)
            answer = *linear, getattr(answer, "numbers_", {})
        given_coef, intercept, own = _parts(answer)
        coef, m = finite_array("the returned coef", given_coef, 1), sample.design.X.shape[1]
        if len(coef) != m:
            raise FitError(f"it returned {len(coef)} coefficients for {m} columns.")
        if np.size(intercept) != 1 or not np.isfinite(intercept):
            raise FitError(f"the returned intercept is {intercept}, and not one finite number.")
        return Estimate(Fit(coef / self.eta, float(np.ravel(intercept)[0]), solver=self.label), own=own)

    def _answer(self, sample: Sample) -> object:
        """What the function returns, or the fitted estimator."""
        # Copies, since other fits share the sample.
        X, y = sample.design.X / self.eta, sample.y.copy()
        seed = int.from_bytes(hashlib.blake2b(y.tobytes(), digest_size=4).digest())
        if self.plugin.has_fit_method:
            return self.plugin.call(self._fitted, X, y, seed)
        random = {"rng": np.random.default_rng(seed)} if "rng" in self.plugin.signature() else {}
        return self.plugin.call(self.plugin.load(), X, y, **self.arguments, **random)

    def _fitted(self, X: Matrix, y: Vector, seed: int) -> object:
        with _scikit_learn_lock:
            estimator = fresh_estimator(self.plugin, self.arguments, seed)
            estimator.fit(X, y)
        return estimator


def _parts(answer: Any) -> tuple[Any, Any, Mapping[Any, object]]:
    """The coefficients, the intercept and the further numbers in what a plug-in returned."""
    match answer:
        case None:
            raise FitError("it returned nothing, and not the coefficients.")
        case Fit():
            return answer.coef, answer.intercept, {}
        case {"coef": coef, **others}:
            return coef, others.pop("intercept", 0.0), others
        case Mapping():
            raise FitError("it returned a dict without the key 'coef'.")
        case tuple((coef, Mapping() as own)):
            return coef, 0.0, own
        case tuple((coef, intercept, Mapping() as own)):
            return coef, intercept, own
        case tuple((coef, intercept)) if np.ndim(coef) > 0:
            return coef, intercept, {}
    return answer, 0.0, {}
