"""The commands `fit`, `predict` and `attack`, each from the start of its process to the end."""

import pyarrow as pa
import pyarrow.csv

from .measure import advreg, latent, python, row

READ = "import pyarrow.csv; table = pyarrow.csv.read_csv('t.csv')"
LASSO_CV = f"""{READ}
import numpy as np
from sklearn.linear_model import LassoCV
from sklearn.preprocessing import scale
columns = np.column_stack(table.columns)
LassoCV().fit(scale(columns[:, 1:]), columns[:, 0])
"""
FIT = "fit", "t.csv", "--target", "y"


def main() -> None:
    for n, m in ((400, 10), (100_000, 100)):
        X, y = latent(n, m, scaled=False)
        pyarrow.csv.write_csv(pa.table({"y": y} | {f"x{j}": X[:, j] for j in range(m)}), "t.csv")
        table = f"a CSV file of {n:,} × {m}"

        default, lasso = advreg(*FIT, "--save", "m.json"), python("-c", LASSO_CV)
        peer = "reading it with Arrow, and `LassoCV`"
        row(f"`fit` of {table}, choosing δ", peer, default.cpu, lasso.cpu)
        row(f"`fit --delta 0.01` of {table}", peer, advreg(*FIT, "--delta", 0.01).cpu, lasso.cpu)
        row(f"Peak memory of `fit` of {table}", peer, default.peak, lasso.peak, "bytes")

        reading = python("-c", READ, repeats=3).cpu
        for command in ("predict", "attack"):
            ours = advreg(command, "m.json", "t.csv", repeats=3).cpu
            row(f"`{command}` on {table}", "only reading it with Arrow", ours, reading)
