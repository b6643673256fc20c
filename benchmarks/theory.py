"""A predicted curve beside the fits that it saves, and each Gaussian model beside a plain draw."""

from collections.abc import Callable
from functools import partial
from math import inf

import numpy as np

from advreg_cli import theory, train_adversarial
from advreg_cli.datasets.ar1 import Ar1
from advreg_cli.datasets.base import DataModel
from advreg_cli.datasets.gaussian import Gaussian
from advreg_cli.datasets.latent import Latent

from .measure import row, seconds

POINTS, DRAWS = 30, 10


def curve(predict: Callable[[float], theory.Limit], radii: list[float]) -> list[float]:
    return [predict(delta).risk for delta in radii]


def draw_and_gram(model: DataModel | None, n: int, m: int) -> None:
    rng = np.random.Generator(np.random.SFC64(0))
    X = rng.standard_normal((n, m)) if model is None else model.draw(rng)(model).design.X
    np.matmul(X, X.T)


def main() -> None:
    latent, power_law = Latent(n=200, m=1000, sigma2=0.01), Gaussian(n=200, m=1000, spectrum="i^-0.5", beta="i^-1")
    for what, model, p, largest in (
        ("ℓ2 training, latent data", latent, 2, 5.0),
        ("ℓ∞ training, latent data", latent, inf, 0.3),
        ("ℓ∞ training, a power-law spectrum", power_law, inf, 0.1),
    ):
        radii = np.geomspace(largest / 30, largest, POINTS).tolist()
        sample = model.draw(np.random.default_rng(0))(model)
        row(
            f"The predicted risk at {POINTS} radii: {what}, 200 × 1000",
            f"fitting {DRAWS} draws at those radii",
            seconds(curve, partial(theory.adversarial, model.population(), model.n, p), radii),
            DRAWS * seconds(train_adversarial, sample.design.X, sample.y, p=p, delta=radii),
        )
    n, m = 200, 20_011
    for what, wide in (
        ("`gaussian`", Gaussian(n=n, m=m, spectrum="i^-0.5")),
        ("`gaussian` with `rotate`", Gaussian(n=n, m=m, spectrum="i^-0.5", rotate=True)),
        ("`ar1`", Ar1(n=n, m=m)),
    ):
        row(
            f"A draw of {what} and its Gram matrix, {n} × {m:,}",
            "the same for numpy's standard normal values",
            seconds(draw_and_gram, wide, n, m),
            seconds(draw_and_gram, None, n, m),
        )
