"""Running the table commands inside the test's own process, on tables that the test makes."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
from typer.testing import CliRunner

from advreg_cli.cli import app
from advreg_cli.tables.dataset import read_dataset
from advreg_cli.tables.options import ReadOptions


def command(*words):
    """The result of a command, with `stdout` and `stderr`. Its errors are raised."""
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def save(table, name="t.csv"):
    if isinstance(table, str):
        Path(name).write_text(table, encoding="utf-8")
    else:
        pd.DataFrame(table).to_csv(name, index=False)
    return name


def read(table, weights=None, **options):
    return read_dataset(save(table), "y", ReadOptions(**options), weights)


def fit(table, *options):
    """The JSON of `fit`, which also saves the model as m.json."""
    return json.loads(command("fit", save(table), "--target", "y", "--json", "--save", "m.json", *options).stdout)


def attack(table, *options):
    return json.loads(command("attack", "m.json", save(table, "rows.csv"), "--json", *options).stdout)


def predict(table, *options):
    printed = pd.read_csv(io.StringIO(command("predict", "m.json", save(table, "new.csv"), *options).stdout))
    assert list(printed) == ["prediction"]
    return printed["prediction"].to_numpy()


def coefficients(report):
    return np.array(list(report["coefficients"].values()))


def houses(rows=60, seed=0):
    """Made-up houses, with columns in mixed units, three kinds and a yes or no."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "area": 100 + 30 * rng.standard_normal(rows),
            "age": rng.uniform(0, 1e-3, rows),
            "kind": rng.choice(["flat", "house", "loft"], rows),
            "lift": rng.choice(["no", "yes"], rows),
        }
    )
    effect = table["kind"].map({"flat": 0, "house": 40, "loft": 15}) + 20 * (table["lift"] == "yes")
    return table.assign(y=5 + 2 * table["area"] - 3e4 * table["age"] + effect + 5 * rng.standard_normal(rows))


def one_hot(table):
    """X as pandas builds it, which for `houses` is in the order of our features."""
    return pd.get_dummies(table.drop(columns="y"), dtype=float).to_numpy()
