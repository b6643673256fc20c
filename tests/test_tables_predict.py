"""Saved models: their files, and their predictions."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from table_tools import coefficients, command, fit, houses, one_hot, predict, save

from advreg_cli import InputError, load_model
from advreg_cli.tables.saved_model import model_as_json

pytestmark = pytest.mark.usefixtures("folder")
FORMATS = ROOT / "tests/formats"


def test_predictions_in_any_order_and_format():
    report, new = fit(houses(), "--delta", 0.05), houses(seed=1)
    expected = one_hot(new) @ coefficients(report) + report["intercept"]
    shuffled = new[["lift", "age", "kind", "area"]].rename(columns=str.upper).assign(remark="x")
    np.testing.assert_allclose(predict(shuffled), expected)
    shuffled.to_parquet("new.parquet")
    shuffled.to_excel("new.xlsx", index=False)
    for table in ("new.csv", Path("new.parquet"), "new.xlsx", shuffled, shuffled.to_dict("list")):
        np.testing.assert_allclose(load_model("m.json").predict(table), expected)


def test_a_table_without_a_header_may_lack_its_target():
    save("8,1,2\n8,4,0\n9,0,3\n16,5,2\n")  # The first column is 2 times the second plus 3 times the third.
    command("fit", "t.csv", "--no-header", "--target", "1", "--delta", 0, "--save", "m.json")
    for rows in ("10,1\n", "0,10,1\n"):
        assert predict(rows, "--no-header") == pytest.approx([23])


@pytest.mark.filterwarnings("ignore:t.csv")
def test_columns_without_a_header_are_not_taken_for_their_neighbours():
    save("8,1,2,7\n8,4,0,1\n9,0,3,5\n16,5,2,2\n")  # As above, with a last column to drop.
    command("fit", "t.csv", "--no-header", "--target", "1", "--drop", "column4", "--delta", 0, "--save", "m.json")
    model = load_model("m.json")
    for rows in ("10,1\n", "0,10,1,7\n"):
        assert model.predict(save(rows), no_header=True) == pytest.approx([23])
    with pytest.raises(InputError, match="unclear which is which"):
        model.predict(save("10,1,7\n"), no_header=True)


def test_an_unseen_category_is_the_average_category():
    table = houses()
    fit(table, "--delta", 0.01)
    model, row = load_model("m.json"), {"area": 90, "age": 0, "lift": "no"}
    in_training_proportions = model.predict(pd.DataFrame(row | {"kind": table["kind"]})).mean()
    with pytest.warns(UserWarning, match="has not seen 'barn', and scores 1 row"):
        assert model.predict(pd.DataFrame(row | {"kind": ["barn"]})) == pytest.approx([in_training_proportions])
    assert model.predict(pd.DataFrame(row | {"kind": ["FLAT", "flat"]})).std() == 0


def test_a_category_is_the_same_in_every_spelling_of_its_value():
    fit("cyl,new,y\n4,TRUE,1\n6,FALSE,5\n4,FALSE,2\n6,TRUE,4\n", "--encode", "cyl", "--encode", "new", "--delta", 0)
    assert predict("cyl,new\n4.0,true\n6.0,False\n") == pytest.approx([1, 5])
    assert load_model("m.json").predict({"cyl": [6.0, 4.0], "new": [True, False]}) == pytest.approx([4, 2])


def test_genotypes_keep_their_letter_case():
    fit({"gene": ["AA", "Aa"] * 3, "y": [0, 1] * 3}, "--delta", 0)
    assert predict("gene\nAa\nAA\naa\n") == pytest.approx([1, 0, 0.5])


def test_gaps_are_filled_from_the_training_rows():
    table = houses()
    table.loc[:4, ["area", "kind"]] = np.nan
    report = fit(table, "--fill-missing", "--delta", 0.01)
    coef = report["coefficients"]
    expected = report["intercept"] + coef["kind=(missing)"] + coef["area"] * np.array([table["area"].mean(), 1000])
    assert predict("area,age,kind,lift\n,0,,no\n1000,0,NA,no\n") == pytest.approx(expected)


def test_gaps_stop_a_model_that_was_not_trained_to_fill():
    fit("a,b,y\n1,2,8\n4,0,8\n1,3,11\n2,3,13\n", "--delta", 0)
    with pytest.raises(InputError, match=r"line 3, column 'a': a value is missing.*--fill-missing"):
        predict("a,b\n1,1\n,1\n")
    assert predict("a,b\n1,1\n,1\n", "--fill-missing") == pytest.approx([5, 7])
    assert predict("a,b\n1,1\n,\n2,2\n") == pytest.approx([5, np.nan, 10], nan_ok=True)
    with pytest.raises(InputError, match=r"row 2, column 'a'.*fill_missing=True"):
        load_model("m.json").predict({"a": [1, None], "b": [1, 1]})
    with pytest.raises(InputError, match=r"expected a number.*the model needs a number"):
        predict("a,b\n1,1\nx,1\n")
    with pytest.raises(InputError, match="no column 'b'"):
        predict("a,c\n1,1\n")


def test_a_model_of_format_1_opens_whole():
    stored, model = json.loads((FORMATS / "model-1.json").read_text()), load_model(FORMATS / "model-1.json")
    assert model_as_json(model).items() >= (stored | {"format_version": 2}).items()
    area, a, b = stored["coefficients"].values()
    with pytest.warns(UserWarning, match="has not seen 'c'"):
        predictions = model.predict({"kind": ["a", "b", "c"], "area": [2, 2, 2]})
    assert predictions == pytest.approx(stored["intercept"] + 2 * area + np.array([a, b, (a + b) / 2]))
    with pytest.raises(InputError, match="without its training means"):
        model.predict({"kind": ["a"], "area": [np.nan]}, fill_missing=True)


def test_a_model_of_format_2_opens_whole():
    stored, model = json.loads((FORMATS / "model-2.json").read_text()), load_model(FORMATS / "model-2.json")
    assert model_as_json(model) == stored
    coef = stored["coefficients"]
    expected = stored["intercept"] + 2 * coef["area"] + 31 * coef["sold"] + coef["lift"] + coef["kind=b"]
    assert model.predict({"area": [2], "sold": ["1970-02-01"], "lift": [True], "kind": ["b"]}) == pytest.approx(
        [expected]
    )


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format_version": 3}, "model format 3"),
        ({"coefficients": {}}, "lacks the key 'area'"),
        ({"inputs": [1]}, "not a saved model"),
        ({"intercept": "much"}, "not a saved model: intercept"),
        ({"scales": {"area": -1, "kind=a": 1, "kind=b": 1}}, "cannot be negative"),
    ],
)
def test_damaged_models_are_refused(change, complaint):
    stored = json.loads((FORMATS / "model-1.json").read_text())
    with pytest.raises(InputError, match=complaint):
        load_model(save(json.dumps(stored | change), "m.json"))
