"""The errors of fits on held-out rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..array_types import Mask, Vector
from ..attacks import dual_exponent, norm
from ..errors import FitError
from ..solvers.fit import Fit
from .folds import Split
from .methods import Method
from .training_set import TrainingSet


class Threat(NamedTuple):
    """The attack that fits are scored under. `attacked` marks the columns that it may move; None is all."""

    p: float = math.inf
    delta: float = 0.0
    attacked: Mask | None = None


class Score(NamedTuple):
    """What one fit did in one fold, in the fold's unit of error. All of it is NaN if the fit failed.

    `moments` has the mean of |error|ᵏ on the held-out rows for k = 0 to 4, which gives the risk under an attack of any
    radius and its standard error. An attack of radius δ moves a prediction by δ·`sensitivity`.
    """

    moments: Vector
    sensitivity: float
    training_risk: float

    def attacked_moment(self, power: int, delta: float) -> float:
        """The mean of (|error| + δ·sensitivity) to this power."""
        shift = delta * self.sensitivity
        return sum(math.comb(power, k) * float(self.moments[k]) * shift ** (power - k) for k in range(power + 1))


FAILED = Score(np.full(5, math.nan), math.nan, math.nan)


class Fold:
    """One split of the rows. It fits a method at falling strengths, each time from its last fit."""

    def __init__(self, data: TrainingSet, split: Split, method: Method, threat: Threat) -> None:
        self.data, (self.train, self.test), self.method, self.threat = data, split, method, threat
        weights = np.ones(len(self.test)) if data.weights is None else data.weights[self.test]
        self.weight, self.shares = float(weights.sum()), weights / weights.sum()
        # Errors are measured in this unit, so that their fourth powers stay in range.
        self.unit = data.prepared.y_unit
        self.last_error: FitError | None = None
        self._last_fit: Fit | None = None
        self._training: TrainingSet | None = None

    @property
    def training(self) -> TrainingSet:
        if self._training is None:
            self._training = self.data.subset(self.train)
            self._held_out = self._training.filled(self.data.X[self.test])
        return self._training

    def release(self) -> None:
        """Frees the copies of the rows. They are made again if more fits follow."""
        self._training = self._held_out = None

    def score(self, strength: float) -> Score:
        try:
            self._last_fit = self.training.solve(self.method, strength, self._last_fit)
        except FitError as error:
            self.last_error = error
            return FAILED
        return self._scored(self._last_fit)

    def score_least_squares(self) -> Score:
        """The fit at strength 0, which leaves the warm start as it is."""
        try:
            return self._scored(self.training.solve(self.method, 0.0))
        except FitError:
            return FAILED

    def score_mean_alone(self) -> Score:
        weights = None if self.data.weights is None else self.data.weights[self.train]
        errors = self.data.y[self.test] - np.average(self.data.y[self.train], weights=weights)
        return Score(self._moments(errors), 0.0, math.nan)

    def largest_correlation(self) -> float:
        """How closely any one column follows the training residuals of the last fit.

        No column counts as longer than the median one. So the result stays large for as long as a few columns in large
        units keep the others out of the fit.
        """
        assert self._last_fit is not None
        prepared = self.training.prepared
        residuals, lengths = self._residuals(self._last_fit), prepared.design.column_norms
        if prepared.weights is not None:
            residuals = residuals * prepared.weights
        varying = lengths > 0
        if not varying.any() or not residuals.any():
            return 0.0
        products, lengths = np.abs(prepared.design.transposed_times(residuals))[varying], lengths[varying]
        return float(np.max(products / np.minimum(lengths, np.median(lengths)))) / norm(residuals, 2)

    def _scored(self, solved: Fit) -> Score:
        training, threat = self.training, self.threat
        prepared = training.prepared
        coef, intercept = prepared.in_original_units(solved.coef, solved.fixed_coef)
        errors = self.data.y[self.test] - intercept - self._held_out @ coef
        movable = training.budget * coef if threat.attacked is None else training.budget * coef * threat.attacked
        residuals = self._residuals(solved) * (prepared.y_unit / self.unit)
        return Score(
            self._moments(errors),
            norm(movable / self.unit, dual_exponent(threat.p)),
            float(np.average(residuals**2, weights=prepared.weights)),
        )

    def _residuals(self, solved: Fit) -> Vector:
        prepared = self.training.prepared
        residuals = prepared.y - prepared.design.times(solved.coef)
        return residuals if prepared.fixed is None else residuals - prepared.fixed @ solved.fixed_coef

    def _moments(self, errors: Vector) -> Vector:
        sizes = np.abs(errors) / self.unit
        squares = sizes * sizes
        return np.array([1.0, *(self.shares @ power for power in (sizes, squares, squares * sizes, squares * squares))])


@dataclass(frozen=True)
class HeldOutErrors:
    """The scores of one strength in all folds."""

    scores: Sequence[Score]
    # Each fold's share of the held-out weight.
    shares: Vector

    def in_each_fold(self, delta: float) -> Vector:
        return np.array([score.attacked_moment(2, delta) for score in self.scores])

    def risk(self, delta: float) -> float:
        return float(self.shares @ self.in_each_fold(delta))

    def deviation(self, delta: float) -> float:
        """The standard deviation of one row's squared error."""
        second_moment = float(self.shares @ [score.attacked_moment(4, delta) for score in self.scores])
        return math.sqrt(max(second_moment - self.risk(delta) ** 2, 0.0))

    @property
    def training_risk(self) -> float:
        return float(self.shares @ [score.training_risk for score in self.scores])

    @property
    def failed(self) -> bool:
        return any(score is FAILED for score in self.scores)


@dataclass(frozen=True)
class CrossValidation:
    """The held-out errors of a method at the `strengths` that were tried. `best` is the position of the winner."""

    strengths: Vector
    best: int
    _errors: Sequence[HeldOutErrors]
    _mean_alone: HeldOutErrors
    _unit: float
    _effective_rows: float

    def risk(self, delta: float = 0.0) -> Vector:
        """For each strength, the mean squared error under an attack of radius δ. It is NaN where a fit failed."""
        return np.array([errors.risk(delta) for errors in self._errors]) * self._unit**2

    def standard_error(self, delta: float = 0.0) -> Vector:
        """The standard error of each `risk`, as a mean over the held-out rows."""
        return np.array([self._standard_error(errors, delta) for errors in self._errors])

    @property
    def mean_alone(self) -> float:
        """The risk of predicting the mean of the training target, which no attack can move."""
        return self._mean_alone.risk(0.0) * self._unit**2

    @property
    def mean_alone_standard_error(self) -> float:
        return self._standard_error(self._mean_alone, 0.0)

    def _standard_error(self, errors: HeldOutErrors, delta: float) -> float:
        return errors.deviation(delta) / math.sqrt(max(self._effective_rows - 1, 1.0)) * self._unit**2
