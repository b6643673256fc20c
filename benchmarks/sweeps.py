"""Minimum-norm sweeps: against drawing the data, on two jobs, and in memory."""

import numpy as np

import advreg_cli

from .measure import advreg, config, row, seconds

REALIZATIONS = 10


def draw_and_square(n: int, widths: list[int]) -> None:
    """The work that no minimum-norm sweep can avoid."""
    rng = np.random.Generator(np.random.SFC64(0))
    for m in widths * REALIZATIONS:
        X = rng.standard_normal((n, m))
        _ = X @ X.T if m > n else X.T @ X


def compare_with_draws(what: str, data: dict[str, object], n: int, largest_ratio: float) -> None:
    ratio = {"from": 0.1, "to": largest_ratio, "points": 60, "spacing": "log"}
    sweep = {
        "realizations": REALIZATIONS,
        "data": data | {"n": n, "ratio": ratio},
        "attack": {"p": [1, 2, "inf"], "delta": [0, 0.1, 1]},
    }
    widths = np.unique(advreg_cli.run(sweep | {"realizations": 0}, name="widths")["m"]).tolist()
    row(
        f"A minimum-norm sweep of {what}, n = {n}, m/n up to {largest_ratio}, nine attacks",
        "numpy's draws and Gram matrices alone",
        seconds(advreg_cli.run, sweep, jobs=1, force=True),
        seconds(draw_and_square, n, widths),
    )


def main() -> None:
    settings = {"scaling": ["none", "sqrt", "sqrtlog"], "sigma2": [0.1, 1], "r2": [1, 4]}
    compare_with_draws("isotropic data", {"model": "isotropic"}, 300, 10)
    compare_with_draws("12 settings of scaling, noise and signal", {"model": "isotropic"} | settings, 300, 10)
    compare_with_draws("a power-law spectrum", {"model": "gaussian", "spectrum": "i^-0.5", "beta": "i^-1"}, 300, 10)
    rotated = {"model": "gaussian", "spectrum": "i^-0.5", "beta": "i^-1", "rotate": True}
    compare_with_draws("a power-law spectrum in a random basis", rotated, 300, 10)
    compare_with_draws("AR(1) features", {"model": "ar1", "rho": 0.5}, 300, 10)

    large = config(
        "large",
        "realizations: 50\ndata: {model: latent, n: 200, ratio: {from: 1.5, to: 100, points: 40, spacing: log}}",
    )
    two, one = (advreg("run", large, "--force", "--jobs", jobs).wall for jobs in (2, 1))
    row("A sweep of 2,000 draws on two jobs (wall time)", "one job", two, one)

    small, wide = (config(f"m{m}", f"realizations: 2\ndata: {{model: latent, n: 200, m: {m}}}") for m in (300, 200_000))
    extra = advreg("run", wide, "--jobs", 1).peak - advreg("run", small, "--jobs", 1).peak
    row("Memory of a sweep at 200 × 200,000, beyond the interpreter", "the matrix X", extra, 8 * 200 * 200_000, "bytes")
