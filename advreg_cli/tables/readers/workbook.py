"""Excel workbooks, xlsx and xls: the cells that a user sees on opening one."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ...errors import InputError, suggest
from ..cells import UNSAVED_FORMULA
from ..notation import find_notation
from ..options import name_key, some
from ..sheet import HEADER, Sheet
from .columns import cell_text, mixed_column
from .damage import reporting_damage
from .header import Head, Row, check_head, footer_notes, has_number, is_remark, split_head
from .request import Request
from .workbook_details import check_unpacked_size, read_details

# The header is looked for in this many rows of each sheet.
HEAD_ROWS = 200


class Worksheet(NamedTuple):
    """The visible `rows` of one sheet by their numbers, from 1, and the place of each of their `columns`, from 0."""

    name: str
    rows: dict[int, list[object]]
    columns: list[int]
    hidden_rows: list[int]
    hidden_columns: set[int]


def read_workbook(path: Path, request: Request) -> Sheet:
    """The sheet that the user names, or else the one visible sheet that has the expected columns."""
    with reporting_damage(path, path.suffix[1:].casefold()):
        check_unpacked_size(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            worksheet, head = _choose_worksheet(path, workbook, request)
            source = f"{path}, sheet {worksheet.name!r}" if len(workbook.sheet_names) > 1 else str(path)
    return _as_sheet(source, worksheet, head, request)


def _choose_worksheet(path: Path, workbook: CalamineWorkbook, request: Request) -> tuple[Worksheet, Head]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted := request.options.sheet:
        names = [sheet.name for sheet in sheets if name_key(sheet.name) == name_key(wanted)]
        if not names:
            raise InputError(f"{path} has no sheet {wanted!r}.", suggest(wanted, [sheet.name for sheet in sheets]))
    else:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    tables = []
    for name in names:
        worksheet = _load(path, workbook, name)
        if head := _find_head(worksheet, request):
            tables.append((worksheet, head))
    if not tables:
        raise InputError(f"{path}: there are no visible cells in the sheet(s) {some(names)}.")
    matching = [(worksheet, head) for worksheet, head in tables if head.names_expected_columns]
    # A sheet that explains the columns names them too, but has no numbers below.
    with_numbers = [
        (worksheet, head) for worksheet, head in matching if any(has_number(row.cells) for row in head.body)
    ]
    choices = with_numbers or matching or tables
    if len(choices) > 1:
        titles = [worksheet.name for worksheet, _ in choices]
        columns = "the model's columns" if request.target is None else f"a column {request.target!r}"
        problem = f"all have {columns}" if matching else f"hold tables, but none has a header with {columns}"
        hint = f"Choose one, as in --sheet {titles[0]!r}."
        raise InputError(f"{path}: the sheets {some(titles)} {problem}.", hint)
    return choices[0]


def _read_grid(sheet: CalamineSheet, unsaved_formulas: list[tuple[int, int]]) -> list[list[object]]:
    """Every row from the top of the sheet, with None for an empty cell and text for an error."""
    grid: list[list[object]] = [
        [cell.value if type(cell) is CellError else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    ]
    if unsaved_formulas:
        # They count as empty, so they may lie outside the grid.
        rows, columns = zip(*unsaved_formulas, strict=True)
        width = max(max(columns) + 1, len(grid[0]) if grid else 0)
        grid += [[] for _ in range(len(grid), max(rows) + 1)]
        for cells in grid:
            cells += [None] * (width - len(cells))
        for row, column in unsaved_formulas:
            grid[row][column] = UNSAVED_FORMULA
    # A cell that is merged over several rows is seen in each of them, but stored only in the first.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for cells in grid[top + 1 : bottom + 1]:
            if left < len(cells):
                cells[left] = grid[top][left]
    return grid


def _load(path: Path, workbook: CalamineWorkbook, name: str) -> Worksheet:
    details = read_details(path, name)
    grid = _read_grid(workbook.get_sheet_by_name(name, load_merged_cells=True), details.unsaved_formulas)
    hidden_rows = sorted(row + 1 for row in details.hidden_rows if row < len(grid) and _is_filled(grid[row]))
    visible = {row + 1: cells for row, cells in enumerate(grid) if row not in details.hidden_rows}
    # Margins and gaps between columns are no part of the table.
    used = [column for column, cells in enumerate(zip(*visible.values(), strict=True)) if _is_filled(cells)]
    if grid and len(used) < len(grid[0]):
        visible = {number: [cells[column] for column in used] for number, cells in visible.items()}
    return Worksheet(name, visible, used, hidden_rows, details.hidden_columns)


def _find_head(worksheet: Worksheet, request: Request) -> Head | None:
    filled = ((number, cells) for number, cells in worksheet.rows.items() if _is_filled(cells))
    rows = [row for number, cells in islice(filled, HEAD_ROWS) if (row := _as_row(number, cells)).filled]
    return split_head(rows, len(rows[0].cells), request) if rows else None


def _as_sheet(source: str, worksheet: Worksheet, head: Head, request: Request) -> Sheet:
    notes = check_head(head, f"{source}, row", request)
    numbers = [number for number in worksheet.rows if number >= head.body[0].first_line]
    footer: list[Row] = []
    while len(numbers) > 1:
        last = _as_row(numbers[-1], worksheet.rows[numbers[-1]])
        if not is_remark(last, head.body[0]):
            break
        footer.append(last)
        numbers.pop()
    notes += footer_notes(footer[::-1], f"{source}, row")
    if hidden := worksheet.hidden_rows:
        notes.append(f"{source}: left out {len(hidden)} hidden or filtered row(s), the first at row {hidden[0]}")

    all_values = list(zip(*(worksheet.rows[number] for number in numbers), strict=True))
    all_names = [" ".join(name.split()) for name in head.names]
    shown, left_out = [], []
    for position, name in enumerate(all_names):
        if worksheet.columns[position] not in worksheet.hidden_columns or request.names(name):
            shown.append(position)
        else:
            left_out.append(name)
    if left_out:
        notes.append(f"{source}: left out the hidden column(s) {some(left_out)}")
    names, values = [all_names[p] for p in shown], [all_values[p] for p in shown]

    # Only cells of text show a notation. Numbers that share a column with them are then written in it too.
    wanted = [cells for name, cells in zip(names, values, strict=True) if request.may_need_numbers(name)]
    texts = (cell for cells in wanted for cell in cells if isinstance(cell, str))
    notation = find_notation(texts, request.notation())
    columns = [mixed_column(cells, notation.decimal) for cells in values]
    letters = [_column_letters(worksheet.columns[position]) for position in shown]
    header_number = head.header.first_line

    def locate(row: int) -> str:
        return f"row {header_number if row == HEADER else numbers[row]}"

    return Sheet(source, names, columns, locate, notation, notes, letters)


def _column_letters(column: int) -> str:
    """Column 0 is A, and column 26 is AA."""
    higher, last = divmod(column, 26)
    return (_column_letters(higher - 1) if higher else "") + ascii_uppercase[last]


def _is_filled(cells: Sequence[object]) -> bool:
    return any(cell is not None for cell in cells)


def _as_row(number: int, cells: list[object]) -> Row:
    return Row(number, number, list(map(cell_text, cells)))
