"""The Gaussian linear model that a network of random features acts as."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
import scipy

from ..array_types import Matrix
from ..errors import NoTheory
from .arguments import amount, whole_number
from .models import merged_levels
from .population import Population
from .relu_features import moments, unit_rows

# The spectrum takes m³ time, and the weights m·d memory.
MOST_FEATURES, MOST_INPUTS = 4000, 10_000
# With fewer inputs, a combination of the features is far from normal, however many of them there are.
LEAST_INPUTS = 10


def random_features(m: int, d: int, r2: float = 1, sigma2: float = 1, *, gaussian: bool = False) -> Population:
    """Describe m random ReLU features of an input x ~ N(0, I), with y = x·β + noise.

    Parameters
    ----------
    m : int
        The number of features, up to 4,000.
    d : int
        The dimension of the input, up to 10,000.
    r2, sigma2 : float, default 1
        The squared length of β, and the variance of the noise.
    gaussian : bool, default False
        Describe the Gaussian equivalent of the features, Wx/2 + noise.

    Returns
    -------
    Population
        It is for ℓ2 adversarial training. Its coordinates are those in which an attack on the input is an ℓ2 attack,
        so the ℓ2 norm of a `Limit` is the root mean square of the network's input gradient.
    """
    m, d, r2, sigma2 = whole_number("m", m), whole_number("d", d, 2), amount("r2", r2), amount("sigma2", sigma2)
    if m > MOST_FEATURES or d > MOST_INPUTS:
        raise NoTheory(
            f"the random-features limit is computed for m up to {MOST_FEATURES:,} and d up to {MOST_INPUTS:,}"
        )
    if d < LEAST_INPUTS and not gaussian:
        raise NoTheory(f"random features of fewer than {LEAST_INPUTS} inputs do not behave as Gaussian features")
    levels = _unit_levels(m, d, gaussian) * [1, 1, r2]
    unexplained = max(r2 - float(levels[:, 0] @ levels[:, 2]), 0.0)
    # A few features see a small share of β, which varies much between draws.
    return Population(levels, sigma2 + unexplained, random_beta=2 * m < d)


@lru_cache(maxsize=64)
def _unit_levels(m: int, d: int, gaussian: bool) -> Matrix:
    """The eigenvalues of K relative to J² for one draw of W, with the signal averaged over unit vectors β."""
    # The stream does not depend on m, so a wider network extends a narrower one, and a curve over m is smooth.
    weights = unit_rows(m, d, np.random.default_rng(d))
    gradient, covariance = moments(weights, gaussian)
    try:
        values, vectors = scipy.linalg.eigh(covariance, gradient, check_finite=False)
    except np.linalg.LinAlgError:
        values = np.zeros(1)
    if not values[0] > 1e-12:
        raise NoTheory("the features are linearly dependent: d is too small for this m")
    signals = ((vectors.T @ weights / 2) ** 2).sum(axis=1) / (d * values**2)
    return merged_levels(values, signals)
