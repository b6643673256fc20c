"""`advreg attack`, against a search over every corner of the attacker's choices."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from table_tools import attack, command, fit, houses, predict, save

from advreg_cli import InputError, load_model

pytestmark = pytest.mark.usefixtures("folder")


def worst_by_search(table, moves, choices):
    """The ℓ∞ attack by brute force: a squared error is convex, so it is greatest at a corner."""
    model, errors = load_model("m.json"), []
    options = {name: [table[name] - size, table[name] + size] for name, size in moves.items()} | choices
    for corner in itertools.product(*options.values()):
        errors.append((model.predict(table.assign(**dict(zip(options, corner, strict=True)))) - table["y"]) ** 2)
    return np.max(errors, axis=0).mean()


@pytest.mark.parametrize("flips", [[], ["kind"], ["kind", "lift", "new"]])
def test_the_attack_is_the_worst_and_its_rows_are_real(flips):
    table = houses().assign(new=np.arange(60) % 3 == 0)
    table["y"] -= 10 * table["new"]
    fit(table, "--delta", 0.02)
    report = attack(table, "--delta", 0.2, "--rows", "worst.csv", *(f"--flip={name}" for name in flips))
    moves = {name: 0.2 * table[name].std(ddof=0) for name in ("area", "age")}
    worst = worst_by_search(table, moves, {name: list(table[name].unique()) for name in flips})
    assert report["attacks"][0]["adv_risk"] == pytest.approx(worst)

    rows = pd.read_csv("worst.csv")
    assert list(rows) == ["area", "age", "kind", "lift", "new", "y"]
    for name in ("kind", "lift", "new"):
        assert set(rows[name]) <= set(table[name]) and (name in flips or (rows[name] == table[name]).all())
    for name, size in moves.items():
        np.testing.assert_allclose(abs(rows[name] - table[name]), size)
    assert attack(Path("worst.csv").read_text())["risk"] == pytest.approx(worst)


@pytest.mark.parametrize("p", [1, 2, 3])
def test_other_norms_use_their_whole_radius(p):
    table = houses()
    coef = fit(table, "--delta", 0.02)["coefficients"]
    report = attack(table, "--p", p, "--budget", "area=4", "--budget", "age=2e-4", "--rows", "worst.csv")
    change = (pd.read_csv("worst.csv")[["area", "age"]] - table[["area", "age"]]) / [4, 2e-4]
    np.testing.assert_allclose(np.linalg.norm(change, p, axis=1), 1)
    shift = np.linalg.norm([4 * coef["area"], 2e-4 * coef["age"]], np.inf if p == 1 else p / (p - 1))  # Hölder
    assert report["attacks"][0]["adv_risk"] == pytest.approx(np.mean((abs(table["y"] - predict(table)) + shift) ** 2))


def test_the_damage_is_split_by_how_far_each_column_moves_the_prediction():
    a, b, c = np.random.default_rng(0).integers(0, 9, (3, 20))
    table = pd.DataFrame({"a": a, "b": b, "c": c, "k": ["u", "v"] * 10})
    table["y"] = 2 * a - 3 * b + c + 5 * (table["k"] == "v")
    fit(table, "--delta", 0)
    options = "--budget", "a=1", "--budget", "b=1", "--flip", "k", "--delta", 1
    (result,) = attack(table, *options)["attacks"]
    assert result["adv_risk"] == pytest.approx((5 + 3 + 2) ** 2)
    assert [part["column"] for part in result["damage"]] == ["k", "b", "a"]
    assert [part["share"] for part in result["damage"]] == pytest.approx([0.5, 0.3, 0.2])
    assert "50.0%" in command("attack", "m.json", "rows.csv", *options).stdout


def test_rows_with_awkward_cells_read_back():
    days = pd.date_range("2024-01-01", periods=60).astype(str)
    table = houses().rename(columns={"area": "=area"}).assign(sold=days, w=np.arange(60) % 4)
    table["y"] += np.arange(60)
    table["kind"] = table["kind"].map({"flat": "=1+1", "house": "a, b"})  # and blanks
    fit(table, "--fill-missing", "--keep", "sold", "--weights", "w", "--delta", 0.01)
    table.loc[0, "lift"] = "unseen"
    report = attack(table, "--flip", "kind", "--delta", 0.1, "--rows", "worst.csv")
    text = Path("worst.csv").read_text()
    assert text.startswith("'=area,") and ",'=1+1," in text and ",unseen," in text
    assert attack(text)["risk"] == pytest.approx(report["attacks"][0]["adv_risk"])


def test_refusals():
    fit(houses(), "--delta", 0.02)
    with pytest.raises(InputError, match=r"reads this column as numbers.*--encode 'area'"):
        attack(houses(), "--flip", "area")
    with pytest.raises(InputError, match="one radius"):
        attack(houses(), "--rows", "worst.csv", "--delta", 1, "--delta", 2)
    with pytest.raises(InputError, match="would be overwritten"):
        command("attack", "m.json", save(houses()), "--rows", "m.json")


@pytest.mark.parametrize("name", ["worst.parquet", "worst.xlsx", "worst.csv.gz"])
def test_rows_are_not_written_under_the_name_of_another_format(name):
    fit(houses(), "--delta", 0.02)
    with pytest.raises(InputError, match="written as CSV"):
        attack(houses(), "--rows", name)
    assert not Path(name).exists()
