"""Drives the interior-point method, and hands over to the active set as soon as that can finish.

For p = ∞ at most n coefficients are non-zero, so wide data is solved on a few columns at a time.
"""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from ..array_types import Vector
from .active_set import refine
from .design import Design
from .interior_point import iterates
from .problem import Candidate, Problem
from .reweighted import reweighted_guess

# The estimated gap at which the signs are first worth a try.
HANDOVER_GAP = 0.05
# A set that drops columns can cycle; after this many rounds it only grows.
SWAPPING_ROUNDS = 3


def solve_from_scratch(problem: Problem) -> Iterator[Candidate]:
    n, m = problem.X.shape
    if problem.q != 1 or m < 1.5 * n + 30:
        yield from _solve_on(problem, None)
        return
    scores = np.abs(problem.y @ problem.X)
    # Far below the radius that gives β = 0 the support is large, and small sets only waste rounds.
    size = 10 * n if problem.delta * np.abs(problem.y).sum() < 0.15 * scores.max() else 3 * n // 4 + 30
    # With this column in the set, β = 0 is never its solution.
    strongest = scores.argmax()
    columns = None
    for round_number in count():
        scores[strongest] = math.inf
        if round_number >= SWAPPING_ROUNDS:
            scores[columns] = math.inf
        columns = np.sort(np.argpartition(scores, -size)[-size:]) if size < m else None
        new_scores = yield from _solve_on(problem, columns)
        if new_scores is None:
            return
        scores, size = new_scores, int(size * (1.15 if round_number < SWAPPING_ROUNDS else 1.6))


def _solve_on(problem: Problem, columns: np.ndarray | None) -> Generator[Candidate, None, Vector | None]:
    """Candidates from these columns alone. Returns |Xᵀu| if the set turns out to be too small."""
    n, m = problem.X.shape
    restricted = problem if columns is None else replace(problem, design=Design(problem.X[:, columns]))
    for candidate, signs, gap in _guesses(restricted):
        left_out = 0
        if columns is not None:
            scores = np.abs(candidate.dual @ problem.X)
            left_out = int(np.count_nonzero(scores > scores[columns].max()))
            if left_out > 0.05 * n:
                return scores
            candidate = candidate._replace(coef=_spread(candidate.coef, columns, m))
            signs = np.concatenate((signs[:n], _spread(signs[n:], columns, m)))
        if problem.q == 1 or (problem.q == 2 and m <= n):
            yield from refine(problem, candidate, signs)
        if left_out and gap < 0.01:
            return scores
        if gap < problem.tolerance:
            # An interior point has no exact zeros: round it, and let the certificate judge.
            yield candidate._replace(coef=candidate.coef * (signs[n:] != 0)) if problem.q == 1 else candidate
    return None


def _guesses(problem: Problem) -> Iterator[tuple[Candidate, Vector, float]]:
    """Ever better points, each with its likely signs and its estimated gap."""
    n, m = problem.X.shape
    if problem.q == 1 and n <= 4 * m and m < 3 * n and (guess := reweighted_guess(problem)):
        yield *guess, 1.0
    next_look = HANDOVER_GAP
    for iterate in iterates(problem):
        if iterate.gap <= max(next_look, problem.tolerance):
            next_look = iterate.gap / 10
            yield iterate.candidate(problem), iterate.signs(), iterate.gap


def _spread(values: Vector, columns: np.ndarray, m: int) -> Vector:
    spread = np.zeros(m)
    spread[columns] = values
    return spread
