"""The radius `auto`: the δ at which a target of pure noise would give no model."""

import numpy as np

from ..attacks import MEAN_ABS_NORMAL, row_norms
from .prepared import PreparedData

NOISE_DRAWS = 200
DRAWS_AT_A_TIME = 20
NOISE_QUANTILE = 0.95
# From this many rows on, ‖ε‖₁ is within a percent of its mean.
MANY_ROWS = 10_000


def noise_radius(data: PreparedData, p: float, seed: int | None) -> float:
    """The 0.95 quantile of ‖Xᵀε‖_p / ‖ε‖₁ over Gaussian ε. The ratio does not depend on the size of the noise."""
    design, rng = data.design, np.random.default_rng(seed)
    is_plain = isinstance(design.X, np.ndarray) and data.weights is None and not len(data.fixed_columns)
    if is_plain and design.n > max(MANY_ROWS, design.m):
        # Xᵀε is exactly N(0, XᵀX), which takes m random numbers a draw in place of n.
        values, vectors = np.linalg.eigh(design.column_gram)
        correlations = rng.standard_normal((NOISE_DRAWS, design.m)) @ (vectors * np.sqrt(values.clip(0))) @ vectors.T
        ratios = list(row_norms(correlations, p) / (design.n * MEAN_ABS_NORMAL))
    else:
        ratios = [ratio for _ in range(NOISE_DRAWS // DRAWS_AT_A_TIME) for ratio in _draw_ratios(data, p, rng)]
    return float(np.quantile(ratios, NOISE_QUANTILE)) * data.x_unit


def _draw_ratios(data: PreparedData, p: float, rng: np.random.Generator) -> list[float]:
    """A row of weight s counts as s rows, whose noises add up to √s times that of one."""
    design = data.design
    counts = np.ones(design.n) if data.weights is None else data.weights / min(data.weights.mean(), 1.0)
    noise = rng.standard_normal((DRAWS_AT_A_TIME, design.n))
    if data.fixed is not None:
        fixed = data.fixed * np.sqrt(counts)[:, None]
        fixed /= row_norms(fixed.T, 2).clip(np.finfo(float).tiny)
        noise -= (fixed @ np.linalg.lstsq(fixed, noise.T)[0]).T
    sizes = np.abs(noise) @ counts
    correlations = design.transposed_times((noise * np.sqrt(counts)).T).T
    return list(row_norms(correlations, p) / np.where(sizes > 0, sizes, 1.0))
