"""The spectrum of the AR(1) covariance Σᵢⱼ = ρ^|i − j|, in O(m log m) time and with no m × m matrix.

Σ⁻¹ is tridiagonal. Its k-th eigenvector is a cosine (k odd) or a sine (k even) of frequency ω, centred on the middle
feature, where (m + 1)·ω + 2·arg(1/(1 − ρ·e^{iω})) = k·π. The eigenvalue of Σ is (1 − ρ²)/|1 − ρ·e^{iω}|².
"""

import math

import numpy as np
import scipy

from ..array_types import Vector

# Each halves the bracket of ω, which starts as the spacing of the frequencies.
BISECTIONS = 45
# The argument of the series below is at most π/2, and (π/2)²⁰/20! is under 1e-14.
SERIES_TERMS = 20


def chain_spectrum(m: int, rho: float, beta: Vector | None) -> tuple[Vector, Vector | None]:
    """The m eigenvalues, and the squared length of β along each eigenvector."""
    spacing, order = math.pi / (m + 1), np.arange(1, m + 1)
    grid = spacing * order
    frequencies, step = grid.copy(), spacing
    for _ in range(BISECTIONS):
        step /= 2
        phases = np.arctan2(rho * np.sin(frequencies), 1 - rho * np.cos(frequencies))
        frequencies -= np.copysign(step, (m + 1) * (frequencies - grid) + 2 * phases)
    eigenvalues = (1 - rho**2) / np.abs(1 - rho * np.exp(1j * frequencies)) ** 2
    if beta is None:
        return eigenvalues, None

    # The Fourier transform of β at these frequencies, by a Taylor series around the regular grid of an FFT.
    positions = (np.arange(m) - (m - 1) / 2) / m
    transform, factor = np.zeros(m, dtype=complex), np.exp(0.5j * (m - 1) * grid)
    for term in range(SERIES_TERMS):
        transform += factor * scipy.fft.rfft(beta * positions**term, 2 * (m + 1))[1 : m + 1]
        factor *= -1j * m * (frequencies - grid) / (term + 1)
    is_cosine, overlap = order % 2 == 1, np.sin(m * frequencies) / np.sin(frequencies)
    return eigenvalues, 2 * np.where(is_cosine, transform.real**2 / (m + overlap), transform.imag**2 / (m - overlap))
