"""The paper's bounds. Arguments may be numbers or arrays."""

from typing import Any

import numpy as np


def adversarial_bounds(risk: Any, delta: Any, lowest_norm: Any, highest_norm: Any) -> tuple[Any, Any]:
    """R + δ²N² ≤ adversarial risk ≤ (√R + δN)², for N = ‖β̂‖_q in the given range.

    With the norm itself this is Eq. (8), and with limits Eq. (15); with `norm_bounds`, (23) and (24).
    """
    return risk + (delta * lowest_norm) ** 2, (np.sqrt(risk) + delta * highest_norm) ** 2


def norm_bounds(norm_2: Any, m: Any, p: Any) -> tuple[Any, Any]:
    """The range of ‖β̂‖_q, for q dual to p, given ‖β̂‖₂ in m dimensions: Eq. (22)."""
    other = norm_2 * np.power(m, 0.5 - 1 / np.asarray(p, dtype=float))
    return np.minimum(norm_2, other), np.maximum(norm_2, other)
