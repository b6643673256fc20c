"""How the norm t = ‖β‖_q enters an interior-point step.

Coefficient j has a size ρⱼ ≥ |βⱼ| and a price cⱼ ≥ |Xᵀu|ⱼ; the budget is B = δ·Σa. At the optimum
Hölder's inequality is tight: (c/B)^p = (ρ/t)^q. A block linearises that law as

    own·dc − curvature·dρ = slope·ψ + error,       ψ = shift·(dt, dB),

and closes it with one scalar equation. Where `sums_sizes`, that is slope·dρ = dt, from t = ‖ρ‖_q.
Otherwise it is slope·dc + budget_error = −dB, from B = ‖c‖_p. The form with the smaller
exponent is nearer to linear, and is the one used.
"""

from typing import NamedTuple

from ..array_types import Vector
from ..attacks import norm


class Block(NamedTuple):
    t: float
    own: Vector | float
    curvature: Vector | float
    slope: Vector | float
    error: Vector
    shift: tuple[float, float]
    sums_sizes: bool = True
    budget_error: float = 0.0


def linearise(p: float, q: float, size: Vector, price: Vector, budget: float) -> Block:
    if q == 1:
        return Block(float(size.sum()), 1.0, 0.0, 1.0, budget - price, (0.0, 1.0))
    if q <= p:
        t = norm(size, q)
        slope = (size / t) ** (q - 1)
        wanted = budget * slope
        return Block(t, 1.0, (q - 1) * wanted / size, slope, wanted - price, ((1 - q) * budget / t, 1.0))
    spent = norm(price, p)
    t = float(size @ price) / spent
    slope = (price / spent) ** (p - 1)
    wanted, shift = t * slope, (1.0, (1 - p) * t / spent)
    error = size - wanted + wanted * ((p - 1) * (budget / spent - 1))
    return Block(t, (p - 1) * wanted / price, 1.0, -slope, error, shift, False, budget - spent)
