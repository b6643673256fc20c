"""How the norm t = ‖β‖_q enters an interior-point step.

Coefficient j has a size ρⱼ ≥ |βⱼ| and a price cⱼ ≥ |Xᵀu|ⱼ. At the optimum Hölder's inequality is tight, which is the
law (c/B)^p = (ρ/t)^q for the threshold B. A block linearises that law as

    own·dc − curvature·dρ = slope·ψ + error,       ψ = shift·(dt, dB),

and closes it with one scalar equation. Where `sums_sizes`, that is slope·dρ = dt, from t = ‖ρ‖_q. Otherwise it is
slope·dc + threshold_error = −dB, from B = ‖c‖_p. The form with the smaller exponent is nearer to linear, so it is used.
"""

import math
from typing import NamedTuple

import numpy as np

from ..array_types import Vector
from ..attacks import norm


class Block(NamedTuple):
    """The linearised law. `violation` tells how far a nonlinear law is from holding, in the objective's units."""

    t: float
    own: Vector | float
    curvature: Vector | float
    slope: Vector | float
    error: Vector
    shift: tuple[float, float]
    sums_sizes: bool = True
    threshold_error: float = 0.0
    violation: float = 0.0


def linearise(p: float, q: float, size: Vector, price: Vector, threshold: float) -> Block:
    if q == 1:
        return Block(float(size.sum()), own=1.0, curvature=0.0, slope=1.0, error=threshold - price, shift=(0.0, 1.0))
    if q <= p:
        t = norm(size, q)
        slope = (size / t) ** (q - 1)
        wanted = threshold * slope
        error = wanted - price
        return Block(
            t,
            own=1.0,
            curvature=(q - 1) * wanted / size,
            slope=slope,
            error=error,
            shift=((1 - q) * threshold / t, 1.0),
            violation=float(np.abs(error) @ size),
        )
    price_norm = norm(price, p)
    t = float(size @ price) / price_norm
    slope = (price / price_norm) ** (p - 1)
    wanted, threshold_error = t * slope, threshold - price_norm
    error = size - wanted + wanted * ((p - 1) * threshold_error / price_norm)
    return Block(
        t,
        own=(p - 1) * wanted / price,
        curvature=1.0,
        slope=-slope,
        error=error,
        shift=(1.0, (1 - p) * t / price_norm),
        sums_sizes=False,
        threshold_error=threshold_error,
        violation=0.0 if math.isinf(q) else float(np.abs(error) @ price) + abs(threshold_error) * t,
    )
