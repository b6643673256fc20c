"""A workbook gives the table that its user sees."""

import datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
import xlwt
from reading import VALUES, categories, options_in, read, refusal, save, values

from advreg_cli.tables import cells

pytestmark = pytest.mark.usefixtures("folder")

ROWS = [list(VALUES), *map(list, zip(*VALUES.values(), strict=True))]


def workbook(rows, edit=None, **other_sheets):
    book = openpyxl.Workbook()
    book.active.title = "data"
    for row in rows:
        book.active.append(row)
    for name, other_rows in other_sheets.items():
        other = book.create_sheet(name, 0)
        for row in other_rows:
            other.append(row)
    if edit:
        edit(book["data"])
    book.save("t.xlsx")
    return "t.xlsx"


def test_a_table_among_titles_margins_and_other_sheets():
    rows = [[], [None, "Houses"], [], *([None, None, None, None, *row] for row in ROWS), [], [None, "Source: survey"]]
    sheet = read(workbook(rows, notes=[["column", "meaning"], ["y", "price"], ["area", "floor area"]]))
    assert values(sheet) == VALUES
    assert (sheet.source, sheet.locate(0)) == ("t.xlsx, sheet 'data'", "row 5")


def test_a_column_without_a_name_is_found_by_its_letters():
    rows = [[None, *row, *[None] * 23, "check" if number == 2 else None] for number, row in enumerate(ROWS)]
    assert "row 1, column AB: it holds values but has no name" in refusal(workbook(rows)).message


def test_the_choice_of_a_sheet():
    name = workbook(ROWS, old=[["y", "b"], [1, 2]])
    (options,) = options_in(refusal(name).hint)
    assert values(read(name, **options)) == {"y": [1], "b": [2]}
    assert values(read(name, None, ["area", "rooms"])) == values(read(name, sheet="DATA")) == VALUES
    assert "Did you mean 'data'" in refusal(name, sheet="date").hint


def test_a_hidden_sheet_is_read_only_by_name():
    def hide_the_other(sheet):
        sheet.parent["old"].sheet_state = "hidden"
        sheet.parent.active = 1

    name = workbook(ROWS, hide_the_other, old=[["y", "b"], [1, 2]])
    assert values(read(name)) == VALUES
    assert read(name, sheet="old").names == ["y", "b"]


def test_hidden_rows_and_columns_are_left_out():
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True
        sheet.column_dimensions.group("D", "E", hidden=True)

    rows = [[*row, f"k{i}", f"m{i}"] for i, row in enumerate([*ROWS[:2], [9, 9, 9], *ROWS[2:]])]
    sheet = read(workbook(rows, hide))
    assert values(sheet) == VALUES and sheet.locate(1) == "row 4"
    assert "1 hidden or filtered row(s), the first at row 3" in sheet.notes[0] and "'k0', 'm0'" in sheet.notes[1]
    assert read("t.xlsx", keep=("m0",)).names == [*VALUES, "m0"]


def test_merged_cells():
    def merge(sheet):
        for cell_range in ("A1:A2", "B1:C1", "D1:D2", "D3:D4"):
            sheet.merge_cells(cell_range)

    rows = [["y", "size", None, "town"], [None, "area", "rooms"], [*ROWS[1], "York"], ROWS[2], [*ROWS[3], "Bath"]]
    assert values(read(workbook(rows, merge))) == VALUES | {"town": ["York", "York", "Bath"]}


def test_formulas_are_read_by_their_saved_values():
    def write(saved_values):
        with xlsxwriter.Workbook("t.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["a", "y"])
            for row, value in enumerate(saved_values, 1):
                sheet.write(row, 0, row)
                sheet.write_formula(row, 1, f"=2*A{row + 1}-2", None, value)
        return "t.xlsx"

    assert values(read(write([0, 2, 4])))["y"] == [0, 2, 4]
    # XlsxWriter, and pandas through it, saves 0 for a formula unless it is given the value.
    assert "row 2, column 'y': this formula has no saved value" in refusal(write([0, 0, 0])).message


@pytest.mark.parametrize("rows", [[[1, 2], [2, "=A3"], [3, 5]], [[1, 2], ["=1", "=A3"]]])
def test_a_formula_without_a_value_is_not_a_missing_value(rows):
    assert "row 3, column '" in (message := refusal(workbook([["y", "a"], *rows])).message)
    assert "this formula has no saved value" in message


def test_a_total_whose_formulas_have_no_value_is_left_out():
    rows = [["site", "y"], ["a", 1], ["b", 5], ["c", 2], ["Total", "=SUM(B2:B4)"]]
    assert values(read(workbook(rows)))["y"] == [1, 5, 2]


@pytest.mark.parametrize("others", [1.5, "flat"])
def test_error_cells(others):
    rows = [["y", "a"], [1, others], [2, "#N/A"], [3, others]]
    assert values(read(workbook(rows)))["a"] == [others, None, others]
    message = refusal(workbook([*rows, [4, "#REF!"]])).message
    assert "row 5, column 'a': the cell holds the spreadsheet error #REF!" in message


def test_dates_percentages_and_truths():
    def as_percent(sheet):
        sheet["C2"].number_format = "0%"

    day, time = datetime.datetime(2024, 1, 31), datetime.timedelta(hours=30, minutes=5)
    rows = [["y", "day", "share", "sold", "time"], [1, day, 0.125, True, time], [2, day + time, 1, False, time]]
    sheet = read(workbook(rows, as_percent))
    assert values(sheet) == {
        "y": [1, 2],
        "day": ["2024-01-31", "2024-02-01 06:05:00"],
        "share": [0.125, 1],
        "sold": [1, 0],
        "time": ["30:05:00"] * 2,
    }
    assert [cells.contents(sheet, p).kind.name for p in (1, 3, 4)] == ["DATES", "TRUTHS", "DATES"]
    assert categories(sheet, "sold") == ["True", "False"]
    # A spreadsheet turns a typed 1.5 into the first of May.
    assert "row 3, column 'a'" in refusal(workbook([["y", "a"], [1, 2.5], [2, day], [3, 4.5]])).message


@pytest.mark.parametrize("decimal", ["auto", "comma"])
def test_numbers_stored_as_text_beside_real_numbers(decimal):
    rows = [["y", "a"], [1.234, "1.234,5"], ["2,5", 0.5]]
    assert values(read(workbook(rows), decimal=decimal)) == {"y": [1.234, 2.5], "a": [1234.5, 0.5]}


def test_a_workbook_without_a_header():
    assert "--no-header" in refusal(workbook([[None, *row] for row in ROWS[1:]])).hint
    assert list(values(read("t.xlsx", "1", no_header=True)).values()) == list(VALUES.values())


def test_old_workbooks():
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, row_cells in enumerate([*ROWS, [9, 9, 9]]):
        for column, cell in enumerate([*row_cells, f"k{row}"]):
            sheet.write(row, column, cell)
    sheet.row(4).hidden = sheet.col(3).hidden = True
    book.save("t.xls")
    assert values(read("t.xls")) == VALUES
    # Excel stores a theme inside the file as a zip archive, which must not make it pass for xlsx.
    empty_archive = b"PK\x05\x06".ljust(512, b"\0")
    assert values(read(save(Path("t.xls").read_bytes() + empty_archive, "t.xls"))) == VALUES


def test_a_far_cell_is_refused_before_the_sheet_is_loaded():
    assert "past the limit" in refusal(workbook(ROWS, lambda sheet: sheet.cell(1_000_000, 16_000, "x"))).message


def test_a_far_cell_with_only_a_style_is_harmless():
    def style(sheet):
        sheet.cell(1_000_000, 16_000).number_format = "0%"

    assert values(read(workbook(ROWS, style))) == VALUES


@pytest.mark.parametrize("name", ["t.xlsx", "t.xls"])
def test_damaged_and_empty_workbooks(name):
    assert "no visible cells" in refusal(workbook([])).message
    for content in (Path(workbook(ROWS)).read_bytes()[:-30], b"", b"y,a\n1,2\n"):
        assert refusal(save(content, name)).message.startswith(f"{name} cannot be read")
