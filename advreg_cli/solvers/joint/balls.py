"""Projections on the sets in which the slopes of a norm lie. They write to `slopes`; a column stands for a δ."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...array_types import Column
from ...attacks import dual_exponent, row_norms

Projection = Callable[[Column, Column], None]


def on_box(limit: Column | float, state: Column, slopes: Column) -> None:
    state.clip(-limit, limit, slopes)


def on_ball(p: float, limit: Column) -> Projection:
    """The unit ball of the ℓp norm; for p = ∞, with a `limit` for each entry."""
    if p == np.inf:
        return partial(on_box, limit)
    return _on_diamond if p == 1 else partial(_near_smooth_ball, p)


def _on_diamond(state: Column, slopes: Column) -> None:
    """All sizes fall by the amount that leaves a sum of one."""
    sizes = np.abs(state)
    excess = (np.sort(sizes, axis=0)[::-1].cumsum(axis=0) - 1) / np.arange(1, len(sizes) + 1)[:, None]
    slopes[:] = np.copysign((sizes - excess.max(axis=0)).clip(0), state)


def _near_smooth_ball(p: float, state: Column, slopes: Column) -> None:
    """The projection splits the state into slopes and a normal z, with |slope|^p = |z/‖z‖_q|^q. One reweighting
    of the last split, on the side whose exponent is below 2, keeps pace with the rounds."""
    q, sizes = dual_exponent(p), np.abs(state.T).astype(float) + 1e-38
    inside = np.abs(slopes.T) if slopes.any() else 0.9 * sizes / row_norms(sizes, p).clip(1)[:, None]
    normal = np.maximum(sizes - inside, 0.05 * sizes)
    if p > 2:
        length = row_norms(normal, q)[:, None]
        inside = sizes / (1 + length * (normal / length) ** (2 - q))
    else:
        inside = np.maximum(inside, 1e-3 * sizes / sizes.max(axis=1)[:, None])
        length = (np.vecdot(inside, normal) / row_norms(inside, p))[:, None]
        inside = sizes / (1 + length * inside ** (p - 2))
        inside /= row_norms(inside, p)[:, None]
    slopes[:] = np.copysign(inside.T, state)
