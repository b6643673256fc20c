"""The search for the strength with the least cross-validated error."""

import math
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..errors import InputError
from ..input_checks import stored_entries
from .folds import Split
from .methods import Method
from .training_set import TrainingSet
from .validation import FAILED, CrossValidation, Fold, HeldOutErrors, Threat

POINTS_IN_THREE_DECADES = 30
# With this many rows, shrinking gains under 1% on least squares, so fine steps would only cost time.
MANY_ROWS = 10_000
MANY_ROWS_PER_COLUMN = 100
COARSE_STEP = 3
# The search goes at least this many steps past a minimum. On wide data each further one doubles its cost.
STEPS_PAST_A_MINIMUM = 2
# It gives up after this many failed fits in a row.
MOST_FAILURES = 3
# Fits have converged to least squares when their training error exceeds its by this share of the held-out error.
CONVERGED = 1e-4
# Squared errors below this share of the target's variance are rounding error.
ROUNDING = 1e-22
# Certificates cannot tell training errors below this share apart, so fits stop improving there.
CERTIFIED_RESOLUTION = 1e-19
# The held-out error can rest or rise a little before many weak effects show. So a rise counts as overfitting only
# once this share is left of the way from the best fit's training error down to that of least squares.
OVERFITTING_FALL = 0.5
# The chance that some column of pure noise passes for signal that the fit has not reached yet.
FALSE_ALARM = 0.01
# Strength 0 replaces the winner only if its error is at most this share of the winner's.
CLEARLY_BETTER = 0.99
# All folds stay in memory up to this size. Larger ones take turns, and do several strengths in each turn.
KEPT_BYTES = 256e6
STRENGTHS_IN_A_TURN = 5
# For the progress bar: the length of a search is not known, so each step counts as this share of what remains.
STEP_SHARE = 0.08

T = TypeVar("T")


class Search:
    """Scores a method in all folds at falling strengths."""

    def __init__(
        self,
        data: TrainingSet,
        method: Method,
        splits: Sequence[Split],
        threat: Threat,
        advance: Callable[[float], None],
    ) -> None:
        self.data, self.method, self.delta, self.advance = data, method, threat.delta, advance
        self.folds = [Fold(data, split, method, threat) for split in splits]
        weights = np.array([fold.weight for fold in self.folds])
        self.shares = weights / weights.sum()
        self.keeps_folds = 2 * len(splits) * stored_entries(data.X).nbytes <= KEPT_BYTES
        self.training_rows = min(len(train) for train, _ in splits)
        self.is_tall = self.training_rows > data.m
        self.mean_alone = HeldOutErrors([fold.score_mean_alone() for fold in self.folds], self.shares)
        self.rounding = ROUNDING * self.mean_alone.risk(0.0)
        self.tried: dict[float, HeldOutErrors] = {}
        self.risks: list[float] = []

    def among(self, strengths: Sequence[float]) -> CrossValidation:
        self._try(sorted(set(strengths), reverse=True), 1.0)
        return self._result(strengths)

    def downwards(self, points: int) -> CrossValidation:
        """From the strength at which all coefficients are zero, until no smaller one can win."""
        ratio = 10.0 ** (-3 * self.method.x_power / max(points - 1, 1))
        if self.training_rows >= max(MANY_ROWS, MANY_ROWS_PER_COLUMN * self.data.m) and not self.delta:
            ratio **= COARSE_STEP
        strength, remaining = self.data.zero_strength(self.method), 1.0
        count = 1 if self.keeps_folds else STRENGTHS_IN_A_TURN
        while True:
            share = remaining * (1 - (1 - STEP_SHARE) ** count)
            self._try([strength * ratio**step for step in range(count if strength else 1)], share)
            strength, remaining = strength * ratio**count, remaining - share
            if strength < sys.float_info.min or self._keeps_failing():
                break
            if self._has_converged() or self._is_past_the_minimum():
                break
        if self._least_squares_beats(CLEARLY_BETTER):
            self._record(0.0, self._least_squares)
        self.advance(remaining)
        return self._result(sorted(self.tried))

    def _keeps_failing(self) -> bool:
        return len(self.risks) >= MOST_FAILURES and all(map(math.isinf, self.risks[-MOST_FAILURES:]))

    def _has_converged(self) -> bool:
        """Whether the fits are already those of least squares, so that smaller strengths change nothing."""
        training_risks = [errors.training_risk for errors in self.tried.values()]
        tolerance = CONVERGED * min(self.risks) + CERTIFIED_RESOLUTION * self.mean_alone.risk(0.0)
        if training_risks[-1] <= tolerance:
            return True
        # Least squares is costly on large data, so it is asked for only when the training error has stopped falling.
        if len(training_risks) < 2 or not training_risks[-2] - training_risks[-1] <= tolerance:
            return False
        if self._least_squares.failed:
            return not self._has_signal_left()
        return training_risks[-1] - self._least_squares.training_risk <= tolerance

    def _is_past_the_minimum(self) -> bool:
        """Whether the fits overfit more and more, with nothing left to gain further down."""
        errors, best = list(self.tried.values()), self._best()
        if len(errors) - 1 - best < STEPS_PAST_A_MINIMUM or self.risks[-1] <= self.risks[-2] or errors[-1].failed:
            return False
        rise = errors[-1].in_each_fold(self.delta) - errors[best].in_each_fold(self.delta)
        if rise.mean() <= rise.std() / math.sqrt(max(len(rise) - 1, 1)):  # within one standard error
            return False
        if self._has_signal_left() or self._least_squares_beats(1.0):
            return False
        lowest = self._least_squares.training_risk if self.is_tall and not self._least_squares.failed else 0.0
        return errors[-1].training_risk - lowest <= OVERFITTING_FALL * (errors[best].training_risk - lowest)

    def _has_signal_left(self) -> bool:
        """Whether a column follows the residuals more closely than noise would, as one in small units can."""
        noise_level = math.sqrt(2 * math.log(2 * self.data.m / FALSE_ALARM) / self.training_rows)
        # The last fold is the one that is still in memory.
        return self.folds[-1].largest_correlation() > min(noise_level, 0.9)

    def _least_squares_beats(self, share: float) -> bool:
        """With more rows than columns, small strengths end at least squares."""
        return self.is_tall and self._least_squares.risk(self.delta) < share * min(self.risks) - self.rounding

    @cached_property
    def _least_squares(self) -> HeldOutErrors:
        try:
            scores = self._in_each_fold(Fold.score_least_squares, 0.0)
        except InputError:  # Its Gram matrix does not fit in memory.
            scores = [FAILED] * len(self.folds)
        return HeldOutErrors(scores, self.shares)

    def _try(self, strengths: Sequence[float], share: float) -> None:
        scores = self._in_each_fold(lambda fold: [fold.score(strength) for strength in strengths], share)
        for strength, in_folds in zip(strengths, zip(*scores, strict=True), strict=True):
            self._record(strength, HeldOutErrors(in_folds, self.shares))

    def _in_each_fold(self, work: Callable[[Fold], T], share: float) -> list[T]:
        outcomes = []
        for position, fold in enumerate(self.folds):
            if not self.keeps_folds:
                self.folds[position - 1].release()
            outcomes.append(work(fold))
            self.advance(share / len(self.folds))
        return outcomes

    def _record(self, strength: float, errors: HeldOutErrors) -> None:
        self.tried[strength] = errors
        self.risks.append(math.inf if errors.failed else errors.risk(self.delta))

    def _best(self) -> int:
        """The largest strength among those that tie for the least error."""
        return int(np.argmax(np.array(self.risks) <= min(self.risks) * (1 + 1e-9) + self.rounding))

    def _result(self, strengths: Sequence[float]) -> CrossValidation:
        if math.isinf(min(self.risks)):
            raise next(fold.last_error for fold in self.folds if fold.last_error)
        winner = list(self.tried)[self._best()]
        held_out = np.unique(np.concatenate([fold.test for fold in self.folds]))
        weights = np.ones(len(held_out)) if self.data.weights is None else self.data.weights[held_out]
        shares = weights / weights.sum()
        return CrossValidation(
            np.array(strengths, dtype=float),
            list(strengths).index(winner),
            [self.tried[strength] for strength in strengths],
            self.mean_alone,
            self.folds[0].unit,
            1 / float(shares @ shares),
        )
