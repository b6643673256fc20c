"""Choosing the strength of a fit."""

import math
from collections.abc import Callable, Iterable, Sequence

from numpy.typing import ArrayLike

from ..array_types import Mask
from ..errors import InputError
from ..input_checks import number_at_least
from .folds import shuffled_folds, usable_splits
from .methods import Adversarial, Method
from .noise_radius import noise_radius
from .search import POINTS_IN_THREE_DECADES, Search
from .training_set import TrainingSet
from .validation import CrossValidation, Threat

__all__ = ["choose_strength", "cross_validate", "shuffled_folds"]


def choose_strength(
    data: TrainingSet, method: Method, choice: float | str, *, folds: int = 5, seed: int | None = 0
) -> float:
    """The strength that `choice` stands for: a number, "cv" for cross-validation, or "auto" for the noise radius."""
    word = choice.strip().casefold() if isinstance(choice, str) else None
    if word == "cv":
        validation = cross_validate(data, method, shuffled_folds(data.n, folds, seed))
        return float(validation.strengths[validation.best])
    if word == "auto" and isinstance(method, Adversarial):
        with data.threads():
            return noise_radius(data.prepared, method.p, seed)
    try:
        return number_at_least("delta" if isinstance(method, Adversarial) else "penalty", choice, 0)
    except InputError as error:
        words = "'cv' or 'auto'" if isinstance(method, Adversarial) else "'cv'"
        raise InputError(error.message, f"It may also be {words}.") from None


def cross_validate(
    data: TrainingSet,
    method: Method,
    folds: Iterable[tuple[ArrayLike, ArrayLike]],
    strengths: Sequence[float] | None = None,
    *,
    attack: tuple[float, float] | None = None,
    attacked: Mask | None = None,
    points: int = POINTS_IN_THREE_DECADES,
    advance: Callable[[float], None] = lambda share: None,
) -> CrossValidation:
    """The held-out errors of a method, and the strength at which they are least.

    Parameters
    ----------
    data : TrainingSet
        The rows. Each fold is filled, centred and scaled by its own training rows.
    method : Method
        What to fit.
    folds : iterable of (training rows, held-out rows)
        The splits, as from `shuffled_folds`.
    strengths : sequence of float, optional
        The strengths to try. By default the search starts where all coefficients are zero, and goes down for as long
        as a smaller strength can still win.
    attack : (p, delta), optional
        The winner is the best under this attack. By default there is none, and `risk(delta)` uses the method's own p.
    attacked : boolean array of shape (m,), optional
        The columns that an attack on the held-out rows may move.
    points : int, default=30
        How many strengths the search tries in three decades.
    advance : callable, optional
        Is told each further share of the work, out of 1.

    Returns
    -------
    CrossValidation
        The strengths that a search tried are in rising order. Given strengths keep their order.
    """
    p, delta = attack or (method.p if isinstance(method, Adversarial) else math.inf, 0.0)
    search = Search(data, method, usable_splits(folds, data.n, data.weights), Threat(p, delta, attacked), advance)
    with data.threads():
        return search.downwards(points) if strengths is None else search.among(strengths)
