"""Minimum-norm sweeps: against drawing the data, on two jobs, and in memory."""

import numpy as np

import advreg_cli

from .measure import advreg, config, cost, seconds, speedup


def draw_and_square(n: int, widths: list[int], realizations: int) -> None:
    rng = np.random.Generator(np.random.SFC64(0))
    for m in widths * realizations:
        X = rng.standard_normal((n, m))
        _ = X @ X.T if m > n else X.T @ X


def main() -> None:
    swept = {"scaling": ["none", "sqrt", "sqrtlog"], "sigma2": [0.1, 1], "r2": [1, 4]}
    attack = {"p": [1, 2, "inf"], "delta": [0, 0.1, 1]}
    for model, n, top, more in (("isotropic", 300, 10, {}), ("isotropic", 300, 10, swept), ("latent", 200, 100, swept)):
        ratio = {"from": 0.1, "to": top, "points": 60, "spacing": "log"}
        sweep = {"data": {"model": model, "n": n, "ratio": ratio} | more, "attack": attack}
        widths = np.unique(advreg_cli.run(sweep | {"realizations": 0})["m"]).tolist()
        what = f"{model}, n = {n}, m/n up to {top}{', with scaling, noise and signal swept' * bool(more)}"
        ours = seconds(advreg_cli.run, sweep, jobs=1, force=True)
        cost(f"{what}; drawing and Gram matrices", ours, seconds(draw_and_square, n, widths, 10), 2)

    large = config(
        "large",
        "realizations: 50\ndata: {model: latent, n: 200, ratio: {from: 1.5, to: 100, points: 40, spacing: log}}",
    )
    speedup("Two jobs; one job", *(advreg("run", large, "--force", "--jobs", jobs).wall for jobs in (2, 1)), 1.7)

    small, wide = (config(f"m{m}", f"realizations: 2\ndata: {{model: latent, n: 200, m: {m}}}") for m in (300, 200_000))
    extra = advreg("run", wide, "--jobs", 1).peak - advreg("run", small, "--jobs", 1).peak
    cost("Memory beyond the interpreter at 200 × 200,000; the matrix", extra, 8 * 200 * 200_000, 3, "bytes")
