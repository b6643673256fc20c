"""Theory curves against fits, and the five trade-off figures against Fig. 9."""

from math import inf

import numpy as np

from advreg_cli import theory, train_adversarial

from .measure import advreg, cost, latent, seconds


def curve(population: theory.Population, p: float, largest: float) -> list[float]:
    radii = np.linspace(largest / 200, largest, 200).tolist()
    return [theory.adversarial(population, 200, p, delta).adv_risk(p, largest / 4) for delta in radii]


def main() -> None:
    X, y = latent(200, 1000)
    for name, population, p, delta, largest in (
        ("isotropic", theory.isotropic(1000), 2, 0.1, 2.5),
        ("latent", theory.latent(1000, sigma2=0.01), 2, 0.1, 8),
        ("isotropic", theory.isotropic(1000), inf, 0.01, 0.15),
    ):
        fits = 10 * seconds(train_adversarial, X, y, p=p, delta=delta)
        cost(
            f"200 points, {name}, p = {p}; ten such fits at 200 × 1000", seconds(curve, population, p, largest), fits, 1
        )
    five = advreg("run", *(f"tradeoff{i}" for i in range(1, 6)), "--jobs", 1)
    cost("The five trade-off configs; fig9", five.cpu, advreg("run", "fig9", "--jobs", 1).cpu, 1)
