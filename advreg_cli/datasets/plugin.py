"""A data model of the user's own: a function that gives rows, or the distribution of Gaussian rows."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Self, TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, ValidationInfo

from ..errors import AdvregError, FitError, NoTheory
from ..input_checks import regression_data
from ..memory import process_memory
from ..parameters import Count
from ..plugins import Plugin, PluginComponent
from ..theory import Population
from .base import DataModel
from .gaussian_law import GaussianLaw
from .sample import Sample

LAW_KEYS = ("covariance", "beta", "sigma2")
# A function is first tried with at most this many features, to see whether its covariance is a full matrix.
TRIAL_FEATURES = 200
# The bytes that the theory needs for each number of a covariance, with its copies.
THEORY_BYTES_FOR_AN_ENTRY = 64


def gives_law(plugin: Plugin) -> bool:
    """Whether the function is written `f(m, ...)`, and so gives a covariance, β and σ²."""
    return next(iter(plugin.signature()), "") == "m"


class ExternalData(PluginComponent, DataModel):
    """`f(rng, n, m, **keys)` returns X and y. `f(m, **keys)` returns a covariance, β and σ², and so may the first."""

    test_rows: Count = Field(2000, description="Rows held out to measure the risks.")
    # The numbers in the covariance of `f(m, ...)`; 0 for a function that is asked for rows.
    covariance_entries: int = Field(0, exclude=True)

    def worked_out(self, info: ValidationInfo) -> dict[str, object]:
        m = self.number_of_features(self.n)
        if not gives_law(self.plugin):
            return {"m": m}
        trial = self.model_copy(update={"m": min(m, TRIAL_FEATURES), "covariance_entries": 1})
        try:
            covariance, beta, sigma2 = trial._ask_for_law(np.random.default_rng(0))
            trial._checked_law(covariance, beta, sigma2)
            is_matrix = np.ndim(covariance) == 2
        except AdvregError as error:
            if trial.m == m:
                raise ValueError(f"{self.label}: {error}") from None
            is_matrix = True  # It may need more features than the trial had.
        return {"m": m, "covariance_entries": m * m if is_matrix else m}

    def parameters(self) -> dict[str, object]:
        values = super().parameters()
        if self.covariance_entries:
            del values["test_rows"]
        return values

    def idle_keys(self) -> dict[str, str]:
        return {"test_rows": "the risks of a Gaussian model are exact"} if self.covariance_entries else {}

    def draw_entries(self) -> float:
        if self.covariance_entries:
            return self.n * self.m + 2 * self.covariance_entries
        return (self.n + self.test_rows) * self.m

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        sample = self._rows(rng) or self._law(rng)[0].sample(self.n, rng)
        return lambda model: sample

    def build_population(self) -> Population:
        if THEORY_BYTES_FOR_AN_ENTRY * (self.covariance_entries or self.draw_entries()) > process_memory():
            raise NoTheory(f"{self.label} data of this size does not fit in memory")
        rng = np.random.default_rng(0)
        if _findings(self.plugin.token).gives_rows or self._rows(rng):
            raise NoTheory(f"there is no theory for {self.label} data")
        law, is_fixed = self._law(rng)
        if not is_fixed:
            raise NoTheory(f"{self.label} draws its covariance or β at random")
        return law.population()

    def _rows(self, rng: np.random.Generator) -> Sample | None:
        """The training and test rows. None, with `rng` as it was, if the function gives a distribution."""
        findings = _findings(self.plugin.token)
        if self.covariance_entries or findings.law_of == self._point():
            return None
        shape, start = (self.n + self.test_rows, self.m), rng.bit_generator.state
        answer = self.plugin.call(self.plugin.load(), rng, *shape, **self.arguments)
        if isinstance(answer, Mapping) or _has_length(answer, 3):
            rng.bit_generator.state = start
            return None
        if not _has_length(answer, 2):
            raise FitError(f"{self.label} must return X and y, or a covariance, β and σ².")
        X, y = regression_data(*answer)
        if X.shape != shape:
            raise FitError(f"{self.label} returned X of shape {X.shape} when asked for {shape}.")
        findings.gives_rows = True
        return Sample.held_out(X, y, self.n)

    def _law(self, rng: np.random.Generator) -> tuple[GaussianLaw, bool]:
        """The distribution, and whether it is the same in every draw: it is, if the function leaves `rng` alone."""
        findings, point = _findings(self.plugin.token), self._point()
        if findings.law is not None and findings.law_of == point:
            return findings.law, True
        start = repr(rng.bit_generator.state)
        law = self._checked_law(*self._ask_for_law(rng))
        is_fixed = repr(rng.bit_generator.state) == start
        if is_fixed:
            findings.law, findings.law_of = law, point
        return law, is_fixed

    def _ask_for_law(self, rng: np.random.Generator) -> Sequence[Any]:
        """The covariance, β and σ² as the function gives them."""
        if self.covariance_entries:
            wanted = {key: value for key, value in (("n", self.n), ("rng", rng)) if key in self.plugin.signature()}
            answer = self.plugin.call(self.plugin.load(), self.m, **wanted, **self.arguments)
        else:
            answer = self.plugin.call(self.plugin.load(), rng, self.n, self.m, **self.arguments)
        if isinstance(answer, Mapping) and set(answer) == set(LAW_KEYS):
            answer = [answer[key] for key in LAW_KEYS]
        if not _has_length(answer, 3):
            raise FitError(f"it must return three things, in this order or by these names: {', '.join(LAW_KEYS)}.")
        return answer

    def _checked_law(self, covariance: ArrayLike, beta: ArrayLike, sigma2: float) -> GaussianLaw:
        law = GaussianLaw.from_arrays(covariance, beta, sigma2)
        if law.m != self.m:
            raise FitError(f"it returned a model of {law.m} features when asked for {self.m}.")
        return law

    def _point(self) -> str:
        return repr([self.n, self.m, self.arguments])


def _has_length(answer: object, length: int) -> TypeGuard[Sequence[Any]]:
    return isinstance(answer, tuple | list) and len(answer) == length


class _Findings(threading.local):
    """What the calls of one function have shown so far. The last fixed law is kept for its Cholesky factor."""

    gives_rows = False
    law: GaussianLaw | None = None
    law_of = ""


@lru_cache(maxsize=4)
def _findings(token: str) -> _Findings:
    return _Findings()
