"""Tables that store typed columns: Parquet, npz, data frames and mappings. And what a column is found to hold."""

import datetime
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import VALUES, categories, read, refusal, save, values

from advreg_cli import InputError
from advreg_cli.tables import cells
from advreg_cli.tables.cells import Kind

pytestmark = pytest.mark.usefixtures("folder")


def parquet(name="t.parquet", **columns):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), name)
    return name


def column(entries):
    return read({"a": entries}, None, ["a"])


def test_every_source_gives_the_same_table():
    frame = pd.DataFrame(VALUES, index=["a", "b", "c"])
    frame.to_parquet("t.parquet")
    np.savez("t.npz", **VALUES)
    np.savez("records.npz", frame.to_records(index=False))
    for table in (VALUES, frame, frame.astype(object), frame.convert_dtypes(), pa.table(VALUES), dict(frame.items())):
        assert values(read(table)) == VALUES
    for name in ("t.parquet", "t.npz", "records.npz"):
        assert values(read(Path(name))) == VALUES
        assert refusal(save(Path(name).read_bytes()[:-30], name)).message.startswith(f"{name} cannot be read")


def test_categories_are_spelled_alike_in_every_format():
    day = datetime.datetime(2024, 1, 31)
    frame = pd.DataFrame({"y": [1, 2], "cyl": [4.0, 6.5], "ok": [True, False], "day": day, "town": ["New  York", None]})
    frame["small"] = np.array([0.1, 1e-7], dtype=np.float32)
    frame.to_parquet("t.parquet")
    frame.to_csv("t.csv")
    frame.to_csv("comma.csv", sep=";", decimal=",")
    frame.astype({"small": str}).to_excel("t.xlsx")
    for table in (frame, frame.astype("category"), "t.parquet", "t.csv", "comma.csv", "t.xlsx"):
        for encode in ((), tuple(frame)[1:]):
            sheet = read(table, encode=encode)
            assert [categories(sheet, name) for name in sheet.names[1:]] == [
                ["4", "6.5"],
                ["True", "False"],
                ["2024-01-31"] * 2,
                ["New York", None],
                ["0.1", "0.0000001"],
            ]


@pytest.mark.parametrize(
    ("entries", "known", "expected"),
    [
        (["yes", "NA", "?", "N/A", ".", " ", "null", "None"], (), ["yes", *[None] * 6, "None"]),
        (["EU", "NA", "AS"], (), ["EU", "NA", "AS"]),
        (["NA", "Pave"], ("NA", "Pave"), ["NA", "Pave"]),
        (["4", "6.0"], ("4.0", "6.0"), ["4.0", "6.0"]),
        ([True, False], ("FALSE", "TRUE"), ["TRUE", "FALSE"]),
        ([True, False], ("0", "1"), ["1", "0"]),
        (["AA", "Aa", "007", "7", "2E5", "-0.0"], (), ["AA", "Aa", "007", "7", "2E5", "0"]),
        (["3.1", "3.10"], (), ["3.1", "3.10"]),
        (["4", "4.0", "0.50"], (), ["4", "4", "0.5"]),
        (np.array([2**62, 2**62 + 1]), (), [str(2**62), str(2**62 + 1)]),
    ],
    ids=repr,
)
def test_categories(entries, known, expected):
    assert categories(column(entries), "a", known) == expected


@pytest.mark.parametrize(
    ("entries", "kind", "stray_row"),
    [
        ([1.5, None], Kind.NUMBERS, None),
        (["1.5", "NA", "None", "."], Kind.NUMBERS, None),
        (["1.5", "NA", "abc", "2"], Kind.SPOILED_NUMBERS, 2),
        ([f"{area} m2" for area in range(50, 70)], Kind.SPOILED_NUMBERS, 0),
        ([f"({loss}.5)" for loss in range(20)], Kind.SPOILED_NUMBERS, 0),
        (["1.5", "2.5", "4", *["unknown"] * 9], Kind.SPOILED_NUMBERS, 3),
        (["36 months", "60 months"], Kind.WORDS, None),
        (["18-24", "25-34"], Kind.WORDS, None),
        (["Market 12", "Decile 10"], Kind.WORDS, None),
        ([f"{year} Jan" for year in range(1990, 2010)], Kind.DATES, None),
        (["May", "June"], Kind.WORDS, None),
        (["TRUE", "false", ""], Kind.TRUTHS, None),
        (["", "NA"], Kind.EMPTY, None),
        ([float("nan")], Kind.EMPTY, None),
        (pa.array([b"\xff"]), Kind.OTHER, None),
        (pa.array([[1, 2]]), Kind.OTHER, None),
        *(
            ([text], Kind.DATES, None)
            for text in ("2024-01-31T10:00:00Z", "31.01.2024", "1/31/24", "31 Jan 2024", "Jan-24", "2024Q1", "9:30 pm")
        ),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_a_column_holds(entries, kind, stray_row):
    assert cells.contents(column(entries), 0) == (kind, stray_row)


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["12.3%", "-5 %", ""], [0.123, -0.05, None]),
        (["$1,234.50", "-$5", "$-6"], [1234.5, -5, -6]),
        (["1.234,5 €", "7 €"], [1234.5, 7]),
        ([1, "2.5", None, np.float32(0.5), Decimal("0.1"), pd.NA], [1, 2.5, None, 0.5, 0.1, None]),
        (np.ma.array([1.0, 2.0], mask=[False, True]), [1, None]),
        (np.ma.array([1, 2], mask=[False, True]), [1, None]),
        (np.array([1.5, 2], dtype=">f8"), [1.5, 2]),
        (np.array([1.5, np.nan], dtype=np.float16), [1.5, None]),
        (np.array([1.5, 2], dtype=np.longdouble), [1.5, 2]),
        (np.array([2**64 - 1, 0], dtype=np.uint64), [2.0**64, 0]),
        (np.array([b"1.5", b"2"]), [1.5, 2]),
        (pd.array([True, None]), [1, None]),
        (pa.array([1.0, None, 3.0])[1:], [None, 3]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_numbers(entries, expected):
    assert values(column(entries))["a"] == expected


def test_whole_numbers_that_a_float_cannot_tell_apart():
    ticks = [1_700_000_000_000_000_001 + step for step in range(3)]
    text = "y,a\n" + "".join(f"1,{tick}\n" for tick in ticks)
    for table in (parquet(y=[1, 2, 4], a=ticks), save(text), {"y": [1, 2, 4], "a": ticks}):
        assert "1700000000000000001 has too many digits" in refusal(table).message


@pytest.mark.parametrize("entries", [np.array([1 + 2j]), np.array([5], dtype="m8[s]"), np.array([5], dtype="M8[D]")])
def test_values_that_are_not_real_numbers(entries):
    with pytest.raises(InputError, match="column 'a'"):
        cells.numbers(column(entries), 0)


def test_parquet_types():
    name = parquet(
        y=pa.array([Decimal("0.30"), Decimal("1234567.89"), None], pa.decimal128(20, 2)),
        town=pa.array(["York", None, "Bath"]).dictionary_encode(),
        long=pa.array(["a", "b", "NA"], pa.large_string()),
        nothing=pa.nulls(3),
        picture=[b"\xff", b"\x00", None],
    )
    sheet = read(name, drop=("picture",))
    assert cells.blank(sheet, 4).tolist() == [False, False, True]
    assert values(sheet.with_columns(range(4))) == {
        "y": [0.3, 1234567.89, None],
        "town": ["York", None, "Bath"],
        "long": ["a", "b", None],
        "nothing": [None] * 3,
    }
    assert "--drop 'picture'" in refusal(name).hint


@pytest.mark.parametrize("index", [pd.RangeIndex(2020, 2023, name="year"), pd.Index([2020, 2021, 2022], name="year")])
def test_a_named_index_is_a_column(index):
    frame = pd.DataFrame(VALUES, index=index)
    frame.to_parquet("t.parquet")
    assert values(read("t.parquet")) == values(read(frame)) == VALUES | {"year": [2020, 2021, 2022]}


def test_a_folder_of_parquet_files():
    parquet("t/town=York/part-2.parquet", y=[1, 2])
    parquet("t/town=York/part-10.parquet", y=[2.5], a=[7])
    parquet("t/town=Bath/part-0.parquet", y=[0])
    save("", "t/_SUCCESS")
    sheet = read("t")
    assert values(sheet) == {"y": [0, 1, 2, 2.5], "town": ["Bath", *["York"] * 3], "a": [None, None, None, 7]}
    assert sheet.locate(3) == "town=York/part-10.parquet, row 1"
    save("damaged", "t/town=York/part-3.parquet")
    assert "part-3.parquet cannot be read" in refusal("t").message
    Path("empty").mkdir()
    assert "without Parquet files" in refusal("empty").message


def test_npz_files():
    np.savez("t.npz", X=np.eye(3, 2), y=np.ones((3, 1)))
    assert values(read("t.npz")) == {"X0": [1, 0, 0], "X1": [0, 1, 0], "y": [1, 1, 1]}
    np.savez("t.npz", y=np.array([1, "a"], dtype=object))
    assert "'y' holds Python objects" in refusal("t.npz").message
    with zipfile.ZipFile("t.npz", "w") as archive, archive.open("y.npy", "w") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "|i1", "fortran_order": False, "shape": (10**6, 1000)})
    assert "past the limit" in refusal("t.npz").message


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"y": [1, 2], "a": [1]}, "'a' has 1 rows, but 'y' has 2"),
        ({"y": 1.5}, "'y' is a float, not a column"),
        ({"y": np.ones((2, 2, 2))}, "'y' has the shape (2, 2, 2)"),
        (np.ones((2, 2)), "must name its columns"),
        ({}, "empty"),
        ("absent.csv", "no such file"),
    ],
)
def test_what_is_not_a_table(table, message):
    assert message in refusal(table).message


@pytest.mark.parametrize(
    ("name", "options"),
    [("t.csv", {"sheet": "data"}), ("t.xlsx", {"encoding": "cp1252"}), ("t.parquet", {"no_header": True})],
)
def test_an_option_without_effect_is_refused(name, options):
    assert "has no effect" in refusal(save("", name), **options).message
