"""What each column of a training table becomes, and that every hint about it works."""

import random
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from table_tools import command, fit, read, save

import advreg_cli
from advreg_cli import InputError
from advreg_cli.tables.study import Study

# A sweep that is run from Python gives its notes as warnings.
pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.filterwarnings("ignore:t.csv", "ignore:outputs")]
ROWS = 24
OPTIONS = r"(?:--[a-z-]+(?: '[^']*')? ?)+"


def table(**columns):
    a = np.random.default_rng(0).normal(size=ROWS).round(2)
    return pd.DataFrame(
        {"a": a, "y": 2 * a} | {name: np.resize(np.array(c, object), ROWS) for name, c in columns.items()}
    )


DAYS = [f"2024-01-{day:02}" for day in range(1, ROWS + 1)]
NAMES = [f"person {letter}" for letter in "abcdefghijklmnopqrstuvwx"]


def test_words_become_categories_with_one_note():
    data = read("y,u,a,v\n1,p,5,None\n2,q,6,some\n3,p,7,None\n4,q,9,None\n")
    assert data.features == ["u=p", "u=q", "a", "v=None", "v=some"]
    assert data.X.tolist() == [[1, 0, 5, 1, 0], [0, 1, 6, 0, 1], [1, 0, 7, 1, 0], [0, 1, 9, 1, 0]]
    assert data.notes == ["t.csv: read the words in 'u', 'v' as categories"]


def test_codes_are_categories_only_when_asked():
    assert read("y,zip\n1,01\n2,1\n3,1.0\n").features == ["zip"]
    assert read("y,zip\n1,01\n2,1\n3,1.0\n", encode=("ZIP",)).features == ["zip=01", "zip=1"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("name", NAMES),
        ("name", [*NAMES[:20], *NAMES[:4]]),
        ("comment", [*NAMES[:11], *[""] * 13]),
        ("code", [f"A{number:03}" for number in range(ROWS)]),
        ("id", range(1, ROWS + 1)),
        ("PassengerId", [1000 + 7 * number for number in range(ROWS)]),
        ("Row No.", range(ROWS, 0, -1)),
        ("sample_id", [*range(100, 120), "x1", "x2", "x3", "x4"]),
        ("id", [10**18 + number for number in range(ROWS)]),
        ("nothing", [""]),
        ("remarks", ["checked"]),
    ],
)
def test_names_and_identifiers_are_left_out_with_a_note(name, cells):
    data = read(table(**{name: list(cells)}))
    assert data.features == ["a"] and len(data.y) == ROWS
    assert "left out" in data.notes[0] and repr(name) in data.notes[0]


@pytest.mark.parametrize(("name", "cells"), [("year", range(1990, 2014)), ("acid", range(0, 72, 3)), ("no", [1, 5, 2])])
def test_measurements_are_not_taken_for_identifiers(name, cells):
    data = read(table(**{name: list(cells)}))
    assert data.features == ["a", name] and not data.notes


def test_a_running_number_that_may_be_a_time_is_used_and_named():
    data = read(table(week=list(range(1, ROWS + 1))))
    assert data.features == ["a", "week"] and "'week' counts the rows" in data.notes[0]


def test_a_kept_date_counts_days():
    data = read("y,day\n1,1970-01-03\n2,1970-02-01T12:00\n3,1970-01-02T01:00+01:00\n", keep=("day",))
    assert data.X[:, 0].tolist() == [2, 31.5, 1]


def test_letter_case_tells_genotypes_apart_but_not_words():
    assert read(table(gene=["AA", "Aa", "aa"])).features == ["a", "gene=AA", "gene=Aa", "gene=aa"]
    with pytest.raises(InputError, match="line 4, column 'kind': 'Flat' may be another spelling"):
        read(table(kind=["flat", "house", "Flat"]), encode=("kind",))


def test_missing_values_among_categories():
    members = table(member=["NA", "?", "N/A", *["yes", "no", "no"] * 7])
    assert len(read(members, drop_missing=True).y) == ROWS - 3
    filled = read(members, fill_missing=True)
    assert filled.features[1:] == ["member=no", "member=yes", "member=(missing)"]
    assert filled.X[:, 1:].sum(axis=0).tolist() == [14, 7, 3]


def test_filling_leaves_out_only_rows_without_a_target():
    data = read("y,a,b\n1,,2\n,3,4\n,,\n5,6,7\n", fill_missing=True, drop_missing=True)
    np.testing.assert_array_equal(data.X, [[np.nan, 2], [6, 7]])
    assert [note.removeprefix("t.csv: ") for note in data.notes] == [
        "skipped 1 row(s) without any value",
        "left out 1 row(s) with a missing value, the first at line 3",
        "filled 1 missing value(s) in 'a'",
    ]


def test_one_run_reports_every_column_that_needs_a_decision():
    untidy = table(day=DAYS, size=[1.5, 2.5, "big", 4.5], kind=["x", "X"], gap=[1, 2, 3, 4, ""], name=NAMES)
    with pytest.raises(InputError) as refusal:
        read(untidy)
    assert re.findall(r"\(\d\) (line \d+, column '\w+')", refusal.value.message) == [
        "line 1, column 'day'",
        "line 4, column 'size'",
        "line 3, column 'kind'",
        "line 6, column 'gap'",
    ]


NEEDS_A_DECISION = {
    "dates": (table(day=DAYS), "dates", 2),
    "a few dates": (table(day=DAYS[:3]), "dates", 3),
    "dates in a local form": (table(day=[f"{day}/01/2024" for day in range(1, 25)]), "dates", 1),
    "a stray word": (table(doors=[2, 4, "5 or more"]), "line 4, column 'doors': expected a number", 2),
    "two spellings": (table(unit=["mL", "ML"]), "another spelling", 1),
    "a few gaps": (table(b=[1.5, 2, 4, 3, "."]), "line 6, column 'b': a value is missing", 3),
    "blank means none": (table(alley=["paved", ""], pool=["", "yes"]), "a value is missing", 2),
    "gaps in the target": (table(b=[1, 2, 7, ""]).assign(y=[np.nan, *range(23)]), "column 'y'", 2),
}


@pytest.mark.parametrize(("untidy", "complaint", "remedies"), NEEDS_A_DECISION.values(), ids=NEEDS_A_DECISION)
def test_every_hint_works_in_fit_and_in_a_config(untidy, complaint, remedies):
    with pytest.raises(InputError, match=complaint) as refusal:
        fit(untidy)
    offered = re.findall(OPTIONS, refusal.value.hint)
    assert len(offered) == remedies
    for options in offered:
        assert fit(untidy, "--delta", 0.01, *shlex.split(options))["rows"] > ROWS / 2

    def sweep(keys):
        data = ", ".join(["model: table, path: t.csv, target: y", *keys])
        return advreg_cli.run(save(f"{{realizations: 1, data: {{{data}}}}}", "c.yaml"), jobs=1)

    with pytest.raises(InputError, match=complaint) as refusal:
        sweep([])
    offered = re.findall(r"`[^`]+`(?: and `[^`]+`)?", refusal.value.hint)
    assert len(offered) == remedies and "--" not in refusal.value.hint
    for keys in offered:
        assert np.isfinite(sweep(re.findall("`([^`]+)`", keys))["risk"]).all()


@pytest.mark.parametrize(
    ("name", "cells", "features"),
    [("id", range(1, ROWS + 1), 2), ("t", range(ROWS), 1), ("site_id", [11, 12, 17], 4)],
)
def test_the_advice_in_a_note_works(name, cells, features):
    untidy = save(table(**{name: list(cells)}))
    (options,) = re.findall(OPTIONS, command("fit", untidy, "--target", "y", "--delta", 0.01).stderr)
    assert len(fit(table(**{name: list(cells)}), "--delta", 0.01, *shlex.split(options))["coefficients"]) == features


@pytest.mark.parametrize(
    ("untidy", "options", "complaint"),
    [
        (table(name=NAMES), {"encode": ("name",)}, "every row has its own value"),
        (table(), {"drop": ("y",)}, "the target cannot be dropped"),
        (table(), {"drop": ("a",)}, "no column to predict 'y' from"),
        (table(w=[1, -2]), {"weights": "w"}, "line 3, column 'w': the weight -2 is negative"),
        (table(w=[0]), {"weights": "w"}, "every weight is 0"),
        (table(w=[1, ""]), {"weights": "w", "fill_missing": True}, "column 'w': a value is missing"),
        (table(), {"weights": "y"}, "cannot also be the weights"),
        (table(**{"k": ["u", "v"], "k=u": [1, 2, 4]}), {}, "name of another's category indicator"),
        ({"y": range(4004), "k": [f"c{row % 1001}" for row in range(4004)]}, {}, "1,001 categories, above the limit"),
    ],
)
def test_refusals(untidy, options, complaint):
    with pytest.raises(InputError, match=complaint):
        read(untidy, **options)


def test_damaged_tables_give_a_fit_or_a_clear_error():
    rng, outcomes = random.Random(0), set()
    pieces = [*',;\t\n\r" .-e0\x00é', "", "nan", "1e999", "TRUE", "y", "1" * 30, "12:30", "\ufeff"]
    for _ in range(300):
        text = list("y,area,rooms\n1.5,72.25,3\n-2,1e-3,4\n0.1,1234.5,1\n")
        for _ in range(rng.randint(1, 4)):
            text[rng.randrange(len(text))] = rng.choice(pieces)
        options = rng.choice([{}, {"drop_missing": True}, {"fill_missing": True}, {"encode": ("rooms",)}])
        try:
            study = Study(read("".join(text), **options), np.inf)
        except InputError:
            outcomes.add("error")
        else:
            assert study.fit(study.choose_delta("auto")).gap <= 1e-8
            outcomes.add("fit")
    assert outcomes == {"error", "fit"}
