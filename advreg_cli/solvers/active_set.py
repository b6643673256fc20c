"""Improves a guess of which residuals and coefficients are zero, until a Newton step confirms it."""

from collections.abc import Iterator

import numpy as np

from ..array_types import Vector
from ..attacks import norm
from .face import Face
from .problem import Candidate, Problem
from .starts import residual_signs

MAX_SOLVES = 12
# Descending takes about two steps for each zero residual. Those rise with the reach, up to one for each unknown.
FEW_ZEROS = 25


def refine(problem: Problem, start: Candidate, signs: Vector, *, distant: bool = False) -> Iterator[Candidate]:
    """Candidates from `start`, given the guessed `signs` of the residuals and the coefficients.
    A `distant` start is only roughly right, as the fit at another δ is."""
    face, (n, m) = Face(problem, start, signs), problem.X.shape
    if not distant or n <= 4 * m:
        yield from _mend_at_once(face)
        return
    _approach(face)
    # Where the reach outweighs the errors, the kinks rule and bold steps go astray.
    error = norm(face.residual, 1) / n
    if face.reach < error:
        yield from _mend_at_once(face)
    elif face.model.freedom() * face.reach > FEW_ZEROS * (face.reach + 3 * error):
        return
    yield from _descend(face)


def _approach(face: Face) -> None:
    """Over many rows the kinks of |r| blur into curvature, which a step with fixed signs ignores.
    Shortened steps account for it, until few residuals still change sign."""
    flips = n = len(face.residual)
    face.set_row_signs(np.copysign(1.0, face.dual))
    for _ in range(MAX_SOLVES):
        size = np.abs(face.residual)
        window = 0.3 * float(size.sum()) / n
        if not window > 0 or not face.step(1 / (1 + face.reach * np.count_nonzero(size < window) / (n * window))):
            return
        flips_before, (flips, column_changes) = flips, face.follow_residuals()
        if column_changes <= 3 and (flips <= face.model.freedom() or flips > 0.8 * flips_before):
            return


def _mend_at_once(face: Face) -> Iterator[Candidate]:
    """Corrects every wrong sign after each step. That is quick but can cycle, so a poor guess is given up."""
    fewest_changes, setbacks = len(face.residual) + len(face.coef), 0
    for _ in range(MAX_SOLVES):
        if not face.step():
            return
        candidate = face.candidate()
        changes = face.mend()
        if changes == 0:
            yield candidate
            face.recompute()
        elif changes < fewest_changes:
            fewest_changes = changes
        elif (setbacks := setbacks + 1) > 2 or changes > 2 * fewest_changes + 4:
            return


def _descend(face: Face) -> Iterator[Candidate]:
    """Holds or frees one row at a time, and goes only as far as the objective falls."""
    face.set_row_signs(residual_signs(face.residual, face.reach))
    for _ in range(5 * MAX_SOLVES):
        before = face.candidate(), face.residual, face.reach
        if not face.step():
            return
        if not face.stop_at_kink(*before):
            candidate = face.candidate()
            if not face.release():
                yield candidate
                face.recompute()
