"""`fit`, `attack`, cross-validation and the scikit-learn estimators."""

import json
from math import inf
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from advreg_cli import AdversarialRegressor, AdversarialRegressorCV, train_adversarial
from advreg_cli.array_types import Matrix, Vector
from advreg_cli.fitting.radius import shuffled_folds

from .measure import advreg, cost, latent, python, seconds

SHAPES = (30, 5), (400, 10), (120, 30), (100, 300), (200, 200), (2000, 20), (5000, 50), (100_000, 10), (100_000, 100)
READ = "import numpy as np, pyarrow.csv; A = np.column_stack(pyarrow.csv.read_csv('t.csv').columns)"
TRAIN = "; import advreg_cli; advreg_cli.train_adversarial(A[:, 1:], A[:, 0], p=np.inf, delta={}, intercept=True)"


def main() -> None:
    interpreter = 0.0
    for n, m in ((400, 10), (100_000, 100)):
        X, y = latent(n, m, scaled=False)
        X /= X.std(axis=0)
        pyarrow.csv.write_csv(pa.table({"y": y} | {f"x{j}": X[:, j] for j in range(m)}), "t.csv")
        fit = advreg("fit", "t.csv", "--target", "y", "--save", "m.json", repeats=3)
        delta = json.loads(Path("m.json").read_bytes())["delta"]
        plain = python("-c", READ + TRAIN.format(delta), repeats=3)
        cost(f"`fit`, {n} × {m} CSV; Arrow's reader + `train_adversarial`", fit.cpu, plain.cpu, 1.5 * (n > 1000))
        if interpreter:
            cost("Its memory beyond the interpreter; the array", fit.peak - interpreter, X.nbytes, 6, "bytes")
            chosen = advreg("fit", "t.csv", "--target", "y", "--delta", "cv", "--compare")
            cost("The same with `--delta cv --compare`; the array", chosen.peak - interpreter, X.nbytes, 6, "bytes")
        interpreter = fit.peak
        cost(
            f"`attack`, {n} × {m}; Arrow's reader",
            advreg("attack", "m.json", "t.csv", repeats=3).cpu,
            python("-c", READ, repeats=3).cpu,
        )
        alone = seconds(train_adversarial, X, y, p=inf, delta=delta, intercept=True)
        cost(
            f"`AdversarialRegressor`, {n} × {m}; `train_adversarial`", seconds(AdversarialRegressor().fit, X, y), alone
        )

    for n, m in SHAPES:
        for p in (inf, 2):
            cross_validation(f"p = {p}, {n} × {m}", *latent(n, m, scaled=False), p)
    for n, m in ((400, 10), (200, 200), (5000, 50)):
        for p in (1, 4):
            cross_validation(f"p = {p}, {n} × {m}", *latent(n, m, scaled=False), p)
    rng = np.random.default_rng(0)
    for n, m, noise in ((2000, 20, 0.01), (20_000, 20, 0.01), (20_000, 20, 0.001)):
        X = rng.standard_normal((n, m))
        signal = X @ rng.standard_normal(m)
        y = signal / signal.std() + noise * rng.standard_normal(n)
        cross_validation(f"p = inf, {n} × {m}, {100 * noise:g}% noise", X, y, inf)


def cross_validation(case: str, X: Matrix, y: Vector, p: float) -> None:
    model = AdversarialRegressorCV(p=p)
    ours = seconds(model.fit, X, y)
    folds = [(X[train], y[train]) for train, _ in shuffled_folds(len(y), 5, 0)]

    def separately() -> None:
        for fold in folds:
            for radius in model.deltas_:
                train_adversarial(*fold, p=p, delta=radius, intercept=True)

    cost(f"Cross-validating 30 radii, {case}; the 150 fits one by one", ours, seconds(separately), 0.5)
