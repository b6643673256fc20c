"""Tables as people save them, and the commands fit and attack."""

import csv
import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, write

from advreg_cli import InputError, train_adversarial
from advreg_cli.fitting.radius import noise_radius
from advreg_cli.solvers.adversarial import Trainer
from advreg_cli.solvers.design import Design
from advreg_cli.tables.dataset import read_dataset
from advreg_cli.tables.model import Model
from advreg_cli.tables.options import ReadOptions
from advreg_cli.tables.study import Study

CLEAN = "y,area,rooms\n1.5,72.25,3\n-2,1e-3,4\n0.1,1234.5,1\n"
VALUES = [[1.5, 72.25, 3], [-2, 1e-3, 4], [0.1, 1234.5, 1]]


def read(content, target="y", name="t.csv", **options):
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_dataset(Path(name), target, ReadOptions(**options))


def assert_clean(data):
    assert data.features == ["area", "rooms"]
    assert np.column_stack((data.y, data.X)).tolist() == VALUES


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace("y", " Y"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("-2", "−2"),
        b"\xef\xbb\xbf" + CLEAN.replace("y", '"y"').replace("\n", "\r\n").encode(),
        "Houses, 2024\n\n" + CLEAN,
        "y, by house\n,,\n" + CLEAN,
        '"A title\nof two lines",,\n' + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\n" + CLEAN.replace("3\n", "3\n\n,,\n  \n") + ",,\n\n",
        CLEAN.replace("\n", ",\n"),
        ",y,area,rooms\n0,1.5,72.25,3\n1,-2,1e-3,4\n2,0.1,1234.5,1",
        'y,area,rooms\n"1,5","72,25",3\n-2,1e-3,4\n"0,1","1234,5",1',
    ],
    ids=repr,
)
def test_files_as_people_save_them(folder, saved):
    assert_clean(read(saved))


def test_other_formats(folder):
    frame = pd.DataFrame(VALUES, columns=["y", "area", "rooms"], index=["a", "b", "c"])
    with pd.ExcelWriter("t.xlsx") as workbook:
        pd.DataFrame({"about": ["houses"]}).to_excel(workbook, sheet_name="notes")
        frame.to_excel(workbook, sheet_name="data", startrow=2, startcol=1)
    frame.to_parquet("t.parquet")
    np.savez("t.npz", **{name: frame[name].to_numpy() for name in frame})
    for name in ("t.xlsx", "t.parquet", "t.npz"):
        assert_clean(data := read(None, name=name))
        assert any("row index" in note for note in data.notes) == (name != "t.npz")
        with pytest.raises(InputError, match=f"{name} cannot be read"):
            read(Path(name).read_bytes()[:-30], name=name)
    np.savez("m.npz", X=np.eye(3, 2), y=np.ones(3))
    assert read(None, name="m.npz").features == ["X0", "X1"]
    assert_clean(read(CLEAN.encode("utf-16"), encoding="utf-16"))


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.replace("1e-3", ""), "line 3, column 'area': a value is missing.*--drop-missing"),
        (
            "T\n\n" + CLEAN.replace("3\n", "3\n\n,,\n \n", 1).replace("1e-3", "NA"),
            "line 8, column 'area': a value is missing",
        ),
        (CLEAN.replace("1234.5", "72 m2"), "line 4, column 'area': expected a number, found '72 m2'"),
        (CLEAN.replace("1234.5", "inf"), "line 4, column 'area': .*finite"),
        (CLEAN.replace(",4", ""), "line 3, column 3: this row has 2 cells"),
        (CLEAN.replace(",4", ",4,5"), "line 3, column 4: this row has 4 cells"),
        (CLEAN.replace("rooms", "area"), "line 1, column 'area': columns 2 and 3 have the same name"),
        (CLEAN.replace("area", ""), "line 1, column 2: it holds values but has no name"),
        (CLEAN.replace("y", "yy"), "there is no column 'y'. Did you mean 'yy'"),
        ("y,kind\n1,a\n2,b\n", "line 2, column 'kind': .*--encode"),
        ("y,day\n1,2024-01-02\n2,2024-01-03\n", "line 2, column 'day': expected a number"),
        ("y;a\n1.234;2\n5;6\n", "line 2, column 'y': .*thousands mark"),
        ('y,a\n"1,234",2\n5,6\n', "line 2, column 'y': .*thousands mark"),
        ("y;a\n1,5;2,5\n1.234;6\n", "line 3, column 'y': expected a number, found '1.234'"),
        ("1,2\ny,a\n3,4\n", "line 1: a row of numbers stands above the header"),
        ('y,a,note\n1,2,"open\n3,4,x\n', "line 2, column 'note': this cell runs on"),
        ("y,a\n", "no rows"),
        ("", "empty"),
        ("y,größe\n1,2\n".encode("cp1252"), "not utf-8 text.*--encoding"),
    ],
    ids=repr,
)
def test_faults_are_located(folder, saved, message):
    with pytest.raises(InputError, match=f"^t.csv.*{message}"):
        read(saved)


def test_dropping_and_encoding(folder):
    data = read("id,y,kind,a\nx,1,b,2\ny,2,a,\nz,3,None,4\n", drop=("ID",), encode=("kind",), drop_missing=True)
    assert data.features == ["kind=None", "kind=b", "a"] and data.X.tolist() == [[0, 1, 2], [1, 0, 4]]
    assert read("y,zip\n1,01\n2,1\n", encode=("zip",)).features == ["zip=01", "zip=1"]
    with pytest.raises(InputError, match="line 4, column 'kind': 'Flat' may be another spelling"):
        read("y,kind\n1,flat\n2,house\n3,Flat\n", encode=("kind",))
    assert "left out 1 row(s) with a missing value, the first at line 3" in data.notes[0]


def test_a_table_past_the_limit_is_refused(folder):
    with pytest.raises(InputError, match="past the limit"):
        read("y" + ",a" * 200_001 + "\n1" + ",1" * 200_001)


def test_generated_tables_give_a_fit_or_a_clear_error(folder):
    rng, outcomes = random.Random(0), set()
    pieces = [*',;\t\n\r" .-e0\x00é', "", "nan", "1e999", "TRUE", "y", "1" * 30, "12:30", "\ufeff"]
    for _ in range(600):
        text = list(CLEAN)
        for _ in range(rng.randint(1, 4)):
            text[rng.randrange(len(text))] = rng.choice(pieces)
        try:
            data = read("".join(text), drop_missing=rng.random() < 0.5, encode=("rooms",) * (rng.random() < 0.3))
        except InputError:
            outcomes.add("error")
        else:
            study = Study(data, np.inf, True, True, 2, 0)
            assert study.fit(study.choose_delta("auto")).gap <= 1e-8
            outcomes.add("fit")
    assert outcomes == {"error", "fit"}


@pytest.mark.parametrize("n", [40, 12_000])
def test_the_automatic_radius_zeroes_most_fits_of_pure_noise(n):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, 3)) @ rng.standard_normal((3, 5)) + 2
    radius = noise_radius(Trainer(Design(X), X[:, 0], np.inf, True), seed=1)
    zeroed = [Trainer(Design(X), 7 * rng.standard_normal(n), np.inf, True).zero_radius <= radius for _ in range(300)]
    assert 0.9 < np.mean(zeroed) < 0.995


def houses():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"=area": 100 + 30 * rng.standard_normal(80), "age": rng.uniform(0, 1e-3, 80), "same": 7.0})
    frame["price"] = 5 + 2 * frame["=area"] - 3e4 * frame["age"] + 5 * rng.standard_normal(80)
    frame.to_csv("t.csv", index=False)
    return frame


def test_fit_then_attack(advreg, folder):
    frame = houses()
    fit = json.loads(
        advreg("fit", "t.csv", "--target", "PRICE", "--delta", "0.05", "--json", "--save", "m.json").stdout
    )
    X, y = frame[["=area", "age"]].to_numpy(), frame["price"].to_numpy()
    expected = train_adversarial(X / X.std(axis=0), y, p=np.inf, delta=0.05, intercept=True)
    coef = np.array(list(fit["coefficients"].values()))
    np.testing.assert_allclose(coef, [*(expected.coef / X.std(axis=0)), 0], rtol=1e-7)
    assert fit["intercept"] == pytest.approx(expected.intercept) and fit["gap"] <= 1e-8
    assert Model.load(Path("m.json")).coef.tobytes() == coef.tobytes()

    frame[["price", "same", "age", "=area"]].rename(columns=str.upper).assign(extra="x").to_csv("u.csv", index=False)
    attacked = advreg("attack", "m.json", "u.csv", "--json", "--rows", "worst.csv")
    assert json.loads(attacked.stdout)["attacks"][0]["adv_risk"] == pytest.approx(fit["objective"])
    assert "does not use the column(s) 'extra'" in attacked.stderr
    with open("worst.csv") as file:
        header, *rows = csv.reader(file)
    worst = np.array(rows, dtype=float)
    assert header == ["'=area", "age", "same", "price"]
    assert np.mean((y - worst[:, :3] @ coef - fit["intercept"]) ** 2) == pytest.approx(fit["objective"])
    np.testing.assert_allclose(np.abs(worst[:, :2] - X) / X.std(axis=0), 0.05)
    assert json.loads(advreg("attack", "m.json", "worst.csv", "--json").stdout)["risk"] == pytest.approx(
        fit["objective"]
    )
    assert "would be overwritten" in advreg("attack", "m.json", "u.csv", "--rows", "u.csv", status=2).stderr


def test_cross_validation_standardises_inside_each_fold(folder):
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from advreg_cli import AdversarialRegressor
    from advreg_cli.fitting.radius import shuffled_folds

    houses()
    data = read(None, "price")
    study, folds = Study(data, np.inf, True, True, 5, 0), list(shuffled_folds(80, 5, 0))

    def error(model):
        return np.mean(
            (data.y - cross_val_predict(make_pipeline(StandardScaler(), model), data.X, data.y, cv=folds)) ** 2
        )

    risks = [error(AdversarialRegressor(delta=delta)) for delta in study.radii]
    np.testing.assert_allclose(study.path_validation.risk(), risks, rtol=1e-6)
    assert study.choose_delta("cv") == study.radii[np.argmin(risks)]
    assert {row.method: row.risk for row in study.compare(0.1)}["least squares"] == pytest.approx(
        error(LinearRegression())
    )


def test_saved_models(folder):
    stored = json.loads((ROOT / "tests/formats/model-1.json").read_text())
    assert json.loads(json.dumps(Model.load(ROOT / "tests/formats/model-1.json").as_json())) == stored
    for content, message in (
        (stored | {"format_version": 2}, "model format 2"),
        ({}, "lacks the key"),
        ([1], "not a saved model"),
    ):
        with pytest.raises(InputError, match=message):
            Model.load(write("m.json", json.dumps(content)))
