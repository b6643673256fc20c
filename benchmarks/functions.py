"""The other public functions and table formats, each against the least that its job takes."""

from math import inf
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet
from scipy.optimize import linprog

import advreg_cli
from advreg_cli.tables.dataset import read_dataset
from advreg_cli.tables.options import ReadOptions

from .measure import cost, latent, seconds, speedup

READERS = {
    "parquet": lambda path: np.column_stack(pyarrow.parquet.read_table(path).columns),
    "npz": lambda path: np.column_stack(list(np.load(path).values())),
    "xlsx": lambda path: list(openpyxl.load_workbook(path, read_only=True).worksheets[0].values),
}


def main() -> None:
    for n, m in ((100, 10), (50_000, 200)):
        X, y = latent(n, m)
        arguments, attack = (X, y, np.ones(m)), {"p": inf, "delta": 0.1}
        risk, perturbation = (
            seconds(f, *arguments, **attack) for f in (advreg_cli.adversarial_risk, advreg_cli.worst_perturbation)
        )
        cost(f"`adversarial_risk`, {n} × {m}; one product Xβ", risk, seconds(np.dot, X, np.ones(m)))
        cost(f"`worst_perturbation`, {n} × {m}; one copy of X", perturbation, seconds(X.copy))

    X, y = latent(100, 1000)
    program = seconds(linprog, np.ones(2000), A_eq=np.hstack([X, -X]), b_eq=y)
    speedup("Minimum ℓ1 norm, 100 × 1000; scipy's `linprog`", seconds(advreg_cli.lasso, X, y, penalty=0), program)

    for points in (2, 2000):
        attack = {"delta": {"from": 0, "to": 1, "points": points}}
        rows = advreg_cli.run(
            {"realizations": 50, "data": {"model": "isotropic", "n": 9, "m": 5}, "attack": attack}
        ).row_count
        plain = seconds(lambda: dict(np.load("outputs/experiment/results.npz")))
        cost(f"`load`, {rows:,} rows; `numpy.load`", seconds(advreg_cli.load, "experiment"), plain)

    for kind, n, m in (("parquet", 100_000, 50), ("npz", 100_000, 50), ("xlsx", 5000, 20)):
        frame, path = pd.DataFrame(latent(n, m)[0]).add_prefix("x"), Path(f"t.{kind}")
        if kind == "npz":
            np.savez(path, **{name: frame[name] for name in frame})
        else:
            getattr(frame, "to_excel" if kind == "xlsx" else "to_parquet")(path, index=False)
        ours = seconds(read_dataset, path, "x0", ReadOptions())
        cost(f"Reading {n} × {m} {kind}; its library alone", ours, seconds(READERS[kind], path))
