"""Delimited text as people save it: each file gives the right table, or an error that names the place."""

import bz2
import gzip
import lzma
import random
import zipfile

import numpy as np
import pyarrow as pa
import pytest
from conftest import ROOT
from reading import CLEAN, VALUES, categories, options_in, read, refusal, save, values

from advreg_cli import InputError
from advreg_cli.csv_output import write_csv
from advreg_cli.tables import sheet as sheet_module
from advreg_cli.tables.readers import text_file

pytestmark = pytest.mark.usefixtures("folder")

HEADER, BODY = CLEAN.split("\n", 1)
# More rows than are examined before the whole file is read.
MANY = 1_500


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", " "),
        CLEAN.replace(",", "  \t ").replace("\n", " \n  "),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("-2", "−2"),
        b"\xef\xbb\xbf" + CLEAN.replace("y", '"y"').replace("\n", "\r\n").encode(),
        "# " + CLEAN,
        "# " + CLEAN.replace(",", " "),
        "Houses, 2024\n\n" + CLEAN,
        "y, by house\n,,\n" + CLEAN,
        '"A title\nof two lines",,\n' + CLEAN,
        "y,size,\n" + CLEAN,
        f"{HEADER}\n(EUR),m2,\n{BODY}",
        "".join(f"setting {letter},on\n" for letter in "abcdefgh") + CLEAN.replace("\n", ",,\n"),
        f"{HEADER}\n-,-,-\n{BODY}",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\n" + CLEAN.replace("3\n", "3\n\n  \n") + ",,\n\n",
        CLEAN.replace("\n", ",\n"),
        HEADER + "\n" + BODY.replace("\n", ",\n"),
        HEADER + ",\n" + BODY,
        HEADER + "\n" + BODY.replace("\n", ",\n", 2),
        ",y,area,rooms\n0,1.5,72.25,3\n1,-2,1e-3,4\n2,0.1,1234.5,1",
        '"y","area","rooms"\n"1",1.5,72.25,3\n"2",-2,1e-3,4\n"3",0.1,1234.5,1\n',
        '"y" "area" "rooms"\n"Mazda RX4" 1.5 72.25 3\n"Fiat 128" -2 1e-3 4\n"Valiant" 0.1 1234.5 1\n',
        'y,area,rooms\n"1,5","72,25",3\n-2,1e-3,4\n"0,1","1234,5",1',
        CLEAN.replace("1234.5", '"1,234.5"'),
        CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1\u202f234"),
        CLEAN.replace("1234", "1'234"),
        CLEAN + "\nSource: the land registry, 2024\n",
        CLEAN + ",,\nPrices are net,,\n",
        CLEAN + "(3 rows)\n",
        "```csv\n" + CLEAN + "```\n",
        CLEAN.replace("4\n", f"4\n\ufeff{HEADER}\n"),
    ],
    ids=repr,
)
def test_files_as_people_save_them(saved):
    assert values(read(save(saved))) == VALUES


@pytest.mark.parametrize(
    ("saved", "note"),
    [
        ("Houses\n" + CLEAN, "line 2: skipped 1 row(s) of text above"),
        (CLEAN + "\nSource: a survey\n", "line 6: skipped 1 row(s) of text below the table: 'Source: a survey'"),
        (f"{HEADER}\nEUR,m2,\n{BODY}", "line 2: skipped this row below the header, as one of units"),
        (CLEAN + CLEAN, "1 repeat(s) of the header, the first at line 5"),
        (",y\na,1\nb,2\n", "column 1, which has no name, as a row index"),
    ],
)
def test_what_is_left_out_has_a_note(saved, note):
    assert note in " ".join(read(save(saved)).notes)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.replace("1234.5", "72 m2"), "line 4, column 'area': expected a number, found '72 m2'"),
        ("T\n\n" + CLEAN.replace("3\n", "3\n\n,,\n \n", 1).replace("1e-3", "x"), "line 8, column 'area': expected"),
        (CLEAN + CLEAN.replace("1e-3", "x"), "line 7, column 'area': expected"),
        (CLEAN.replace("1234.5", "inf"), "line 4, column 'area': .*finite"),
        (CLEAN.replace("1e-3", "#DIV/0!"), "line 3, column 'area': .*spreadsheet error #DIV/0!"),
        (CLEAN.replace(",4", ""), "line 3, column 3: this row has 2 cells"),
        (CLEAN.replace(",4", ",4,5"), "line 3, column 4: this row has 4 cells"),
        (CLEAN + "0.7", "line 5, column 2: this row has 1 cells"),
        (CLEAN.replace("4\n", "4\nThe second half\n"), "line 4, column 2: this row has 1 cells"),
        ("id,y\n1,2,5\n2,3,5\n", "line 2, column 3: this row has 3 cells"),
        (CLEAN.replace("rooms", "area"), "line 1, column 'area': columns 2 and 3 have the same name"),
        (CLEAN.replace("area", ""), "line 1, column 2: it holds values but has no name"),
        (",y\n0.5,1\n0.7,2\n", "line 1, column 1: it holds values but has no name"),
        ("y;a\n1,5;2,5\n2.25;6\n", "line 3, column 'y': .*'2.25', which is not written like"),
        ("y,a\n1,5%\n2,0.3\n", "line 3, column 'a': .*not written like"),
        ("y,a\n1,$5\n2,€3\n", "line 3, column 'a': .*not written like"),
        ("1,2\ny,a\n3,4\n", "line 1: a row of numbers stands above the header"),
        ("y\n1\n2\n", "line 1: the table has only one column"),
        ("y,a\n", "line 1: there are no rows"),
        ("", "empty"),
    ],
    ids=repr,
)
def test_faults_are_located(saved, message):
    error = refusal(save(saved))
    assert error.message.startswith("t.csv")
    with pytest.raises(InputError, match=message):
        raise error


@pytest.mark.parametrize("column", [0, 1, 2])
@pytest.mark.parametrize("closed_at", [None, 5, 20])
@pytest.mark.parametrize("dropped", [(), ("note",)])
def test_a_stray_quote_never_swallows_rows(column, closed_at, dropped):
    rows = [["y", "a"], *([f"{i}.5", str(i * i)] for i in range(30))]
    for line, row in enumerate(rows, 1):
        row.insert(column, {1: "note", 4: '"big', closed_at: 'wide 12"'}.get(line, "ok"))
    error = refusal(save("\n".join(map(",".join, rows))), drop=dropped)
    assert "line 4" in error.message and "quote" in error.message


def test_a_stray_quote_among_aligned_columns():
    assert "line 2" in refusal(save('y  note  a\n1  "big  2\n3  ok    4\n5  12"   6\n7  ok    8\n')).message


def test_a_quote_that_runs_through_a_large_file():
    error = refusal(save('y,note,a\n1,"big,2\n' + "1.5,ok,2.5\n" * 300_000))
    assert "line 2" in error.message and "quote" in str(error)


@pytest.mark.parametrize("note", ["one, two, three\nfour, five, six", "12 High St,\nFlat 2, York, UK", 'a 12" pipe'])
def test_quoted_cells_hold_separators_and_line_breaks(note):
    with open("t.csv", "w", newline="") as file:
        write_csv(file, ["y", "a", "note"], [[1, 2, note], [3, 4, "ok"], [5, 7, note]])
    tidied = " ".join(note.split())
    assert values(read("t.csv")) == {"y": [1, 3, 5], "a": [2, 4, 7], "note": [tidied, "ok", tidied]}


def test_a_quoted_cell_after_a_space():
    assert values(read(save('y, town\n1, "York, UK"\n2, Bath\n')))["town"] == ["York, UK", "Bath"]


def test_what_advreg_writes_reads_back():
    columns = {"y": [0.1 + 0.2, -1e-300, 1e22], "=a": [1.234, 5.678, 9.012], "kind": ["=1+1", "-x", "@b"]}
    with open("t.csv", "w", newline="") as file:
        write_csv(file, columns, zip(*columns.values(), strict=True))
    sheet = read("t.csv")
    assert list(values(sheet).values()) == list(columns.values())
    assert sheet.find("=a") == 1
    assert "'=1+1" in open("t.csv").read()  # noqa: SIM115


@pytest.mark.parametrize("target", ["y", "1.5"])
@pytest.mark.parametrize("first_column", ["", "north,"])
def test_a_first_row_of_values_is_not_taken_for_a_header(target, first_column):
    name = save("".join(first_column + line for line in BODY.splitlines(keepends=True)))
    column = len(first_column.split(",")) + (2 if target == "y" else 0)
    assert f"--no-header --target column{column}," in refusal(name, target).hint
    sheet = read(name, "column2", no_header=True)
    assert list(values(sheet).values())[-3:] == list(VALUES.values())
    assert sheet.find("2") == sheet.find("Column2") == 1
    assert sheet.locate(0) == "line 1"


@pytest.mark.parametrize("saved", [BODY.replace(",", ";").replace(".", ","), BODY.replace(",", " "), "Houses\n" + BODY])
def test_the_separator_is_found_without_a_header(saved):
    assert list(values(read(save(saved), "1", no_header=True)).values()) == list(VALUES.values())


@pytest.mark.parametrize("header", ["0,1,2", "2020,2021,2022", "400.5,410.25,y"])
def test_numbers_can_be_names(header):
    names = header.split(",")
    assert values(read(save(f"{header}\n{BODY}"), names[-1])) == dict(zip(names, VALUES.values(), strict=True))


def test_years_with_a_gap_are_names():
    assert read(save("1990,1991,1992,1994,1995,1996\n5,3,8,1,2,7\n4,4,1,0,9,2\n"), "1996").n_rows == 2


def test_a_cell_that_equals_the_target_is_no_header():
    sheet = read(save("price,sold\n1,n\n2,y\n3,n\n4,n\n"))
    assert sheet.names == ["price", "sold"] and sheet.n_rows == 4


@pytest.mark.parametrize(
    ("saved", "readings"),
    [
        ("y;a\n1.234;2\n5;6\n", [[1234, 5], [1.234, 5]]),
        ('y,a\n"1,234",2\n5,6\n', [[1234, 5], [1.234, 5]]),
        ("y;a\n1,5;2,5\n1.234;6\n", [[1.5, 1234]]),
        ('y,a\n"1,234",2.5\n5,6\n', [[1234, 5]]),
        ("y\ta\n1.234.567\t2\n5\t6\n", [[1234567, 5]]),
    ],
    ids=repr,
)
def test_an_ambiguous_mark_is_refused_with_hints_that_work(saved, readings):
    error = refusal(save(saved))
    assert "column 'y'" in error.message and "thousands mark" in error.message
    assert [values(read("t.csv", **options))["y"] for options in options_in(error.hint)] == readings


def test_one_column_proves_the_thousands_mark_of_another():
    sheet = read(save('y,a\n"12,345","1,234.5"\n678,9\n"1,00,000",-1\n'))
    assert values(sheet) == {"y": [12345, 678, 100_000], "a": [1234.5, 9, -1]}


def test_decimal_marks_late_in_a_file():
    assert values(read(save("y;a\n" + "1;2\n" * MANY + "1.5;2\n")))["y"][-1] == 1.5
    assert values(read(save("y\ta\n" + "1\t2\n" * MANY + "1,5\t2\n")))["y"][-1] == 1.5
    assert values(read(save("y;a\n" + "1,234;2\n" * MANY + "5;1,234.5\n")))["y"][0] == 1234
    for late in ("2.5", "2.500"):
        assert f"line {MANY + 2}" in refusal(save("y;a\n" + "1,5;2\n" * MANY + f"{late};2\n")).message


def test_a_column_that_is_not_read_as_numbers_says_nothing_of_the_decimal_mark():
    sheet = read(save("y;version\n1,5;1.2\n2;1.3\n3;1.10\n"), encode=("version",))
    assert values(sheet.with_columns([0])) == {"y": [1.5, 2, 3]}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252", "utf-32"])
def test_the_hint_for_an_encoding_works(encoding):
    name = save(CLEAN.replace("area", "größe").encode(encoding))
    (options,) = options_in(refusal(name).hint)
    assert values(read(name, **options))["größe"] == VALUES["area"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "UTF8", "utf_8", "latin-1", "ascii", "Windows-1252"])
def test_names_of_encodings(encoding):
    assert values(read(save(CLEAN), encoding=encoding)) == VALUES


@pytest.mark.parametrize("encoding", ["ansi", "hex", "rot13", "idna", "undefined", "utf-16", ""])
def test_wrong_encodings(encoding):
    assert "encoding" in str(refusal(save(CLEAN), encoding=encoding))


@pytest.mark.parametrize(("encoding", "last"), [("utf-8", b"1,\xe9"), ("utf-8", b"\xe9"), ("cp1252", b"1,\x81")])
def test_a_bad_byte_late_in_a_file(encoding, last):
    name = save(b"y,a\n" + (b"1," + b"x" * 500 + b"\n") * 2_500 + last)
    assert f"line 2502: this is not {encoding} text" in refusal(name, encoding=encoding).message


@pytest.mark.parametrize("content", [CLEAN, "Title\n" + CLEAN.replace(",", " ")], ids=["regular", "irregular"])
def test_compressed_files(content):
    data = content.encode()
    with zipfile.ZipFile("t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", data)
    save(gzip.compress(data), "t.csv.GZ")
    save(bz2.compress(data), "t.csv.bz2")
    save(lzma.compress(data), "t.xz")
    save(pa.compress(data, "zstd", asbytes=True), "t.csv.zst")
    for name in ("t.zip", "t.csv.GZ", "t.csv.bz2", "t.xz", "t.csv.zst"):
        assert values(read(name)) == VALUES
        with open(name, "rb+") as file:
            file.truncate(file.seek(0, 2) - 12)
        assert refusal(name).message.startswith(f"{name} cannot be read")


def test_limits_are_tested_before_the_cells_are_read(monkeypatch):
    monkeypatch.delattr("pyarrow.csv.read_csv")
    assert "past the limit" in refusal(save("y" + ",a" * 200_001 + "\n1" + ",1" * 200_001)).message
    # 3 million rows of 100 cells. All but the first are empty lines, which keeps the test small.
    bomb = gzip.compress(b"y" + b",a" * 99 + b"\n1" + b",1" * 99 + b"\n" * 3_000_000)
    assert "past the limit" in refusal(save(bomb, "t.csv.gz")).message
    monkeypatch.setattr(sheet_module, "MOST_BYTES", 10_000)
    assert "limit of 10,000 bytes" in refusal(save(gzip.compress((CLEAN + BODY * 500).encode()), "t.gz")).message
    monkeypatch.setattr(text_file, "MOST_LINE_CHARACTERS", 100)
    assert "line 2: this line is longer" in refusal(save(gzip.compress(b"y,a\n" + b"1" * 999), "t.gz")).message


def test_a_table_for_predictions_keeps_every_row():
    def read_inputs(content, *inputs):
        return values(read(save(content), None, inputs))

    assert read_inputs("Title, 2024\nb,a\n1,2\n,\n3,4\nNA,NA\n,\n", "a", "b")["a"] == [2, None, 4, None]
    assert read_inputs('floor area\n1.5\n\n2\n""\n\n', "floor area") == {"floor area": [1.5, None, 2, None]}
    assert read_inputs("a\n1,5\n2,25\n", "a") == {"a": [1.5, 2.25]}
    assert read_inputs("town\nNew York\nBath\n", "town") == {"town": ["New York", "Bath"]}
    assert read_inputs("a,town\n1,York\n,Bath\n", "a", "town")["town"] == ["York", "Bath"]


def test_a_table_for_predictions_without_a_header():
    assert refusal(save(BODY), None, list(VALUES)).hint == "Give --no-header."
    assert values(read("t.csv", None, list(VALUES), no_header=True)) == VALUES
    # With a column too many, nothing says which is which.
    assert "--no-header" not in refusal("t.csv", None, ["area", "rooms"]).hint


def test_codes_keep_their_digits():
    sheet = read(save("y,zip,id\n1,01,9007199254740993\n2,1,9007199254740992\n"))
    assert categories(sheet, "zip") == ["01", "1"]
    assert categories(sheet, "id") == ["9007199254740993", "9007199254740992"]


def test_damaged_files_give_a_table_or_a_clear_error():
    rng, outcomes = random.Random(0), set()
    pieces = [*',;\t\n\r" .-e0\x00é#%', "", "nan", "1e999", "TRUE", "y", "1" * 30, "12:30", "\ufeff", "Total"]
    for _ in range(600):
        text = list(CLEAN)
        for _ in range(rng.randint(1, 6)):
            text[rng.randrange(len(text))] = rng.choice(pieces)
        try:
            sheet = read(save("".join(text)), rng.choice(["y", None]), ["area"], no_header=rng.random() < 0.2)
            outcomes.add(len(np.unique([len(column) for column in values(sheet).values()])))
        except InputError as error:
            outcomes.add(error.message[:5])
    assert outcomes == {1, "t.csv"}


def test_the_example_of_the_manual():
    page = (ROOT / "docs/reading-tables.md").read_text(encoding="utf-8")
    sheet = read(save(page.split("```text\n")[1].split("```")[0]), "sales")
    assert values(sheet) == {"area": [1204.5, 860, 415.25], "staff": [12, 9, 4], "sales": [310.2, 255, 120.8]}
    assert len(sheet.notes) == 4
