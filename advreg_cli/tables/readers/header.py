"""Which row of a text file or a worksheet is the header, and which rows around the table are only remarks."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from ...errors import InputError
from ..cells import SPREADSHEET_ERROR, UNSAVED_FORMULA
from ..notation import looks_like_number
from ..options import MISSING, some
from .request import Request

# "Source: census", and three words or a sign at the start: "Prices are net", "(30 rows)".
CAPTION = re.compile(r"[^\W\d]:(\s|$)")
PROSE = re.compile(r"\S\s+\S+\s+\S|^\W")


class Row(NamedTuple):
    """The `cells` of a row, and the lines that it takes up. A quoted cell may hold line breaks."""

    first_line: int
    last_line: int
    cells: list[str]

    @property
    def filled(self) -> bool:
        return any(map(str.strip, self.cells))

    @property
    def runs_on(self) -> bool:
        """Whether a quote holds several lines together. If it is a stray one, they may be rows of values."""
        return self.last_line > self.first_line


class Head(NamedTuple):
    """The first rows of a table. Without a header in the file, `header` is made up, and takes up no line."""

    titles: list[Row]
    header: Row
    body: list[Row]
    names_expected_columns: bool = False
    has_units: bool = False

    @property
    def names(self) -> list[str]:
        first, *others = (cell.strip() for cell in self.header.cells)
        # numpy.savetxt writes the header as a comment.
        return [first.removeprefix("# "), *others]


def split_head(rows: list[Row], width: int, request: Request) -> Head:
    """The header is the row that names the expected columns; failing that, the first full row.

    `rows` are the first rows that hold anything, and most of them have `width` cells.
    """
    first_full = next((position for position, row in enumerate(rows) if _is_full(row, width)), 0)
    if request.options.no_header:
        # A row of numbers with gaps is not full, but it is no title either.
        may_be_values = (position for position, row in enumerate(rows) if row.runs_on or has_number(row.cells))
        start = min(next(may_be_values, first_full), first_full)
        line = rows[start].first_line
        return Head(rows[:start], Row(line, line - 1, request.names_without_header(width)), rows[start:])

    named = _rows_that_name_columns(rows, width, request)
    # A title may mention the target, and the upper row of a double header may share names with the lower one.
    position = max(named, key=lambda position: (_count_names(rows[position]), -position), default=first_full)
    titles, header, body = rows[:position], rows[position], rows[position + 1 :]
    if len(body) >= 3 and _is_units(body[0], body[1:3], request):
        return Head(titles, header._replace(last_line=body[0].last_line), body[1:], bool(named), has_units=True)
    return Head(titles, header, body, bool(named))


def check_head(head: Head, place: str, request: Request) -> list[str]:
    """Refuses a header that cannot be right, and returns notes. `place` is "table.csv, line", as messages begin."""
    header = f"{place} {head.header.first_line}"
    if not head.body:
        raise InputError(f"{header}: there are no rows below this header.")
    for row in head.titles:
        if _are_alike([row, head.body[0]], len(head.body[0].cells)):
            raise InputError(
                f"{place} {row.first_line}: a row of numbers stands above the header.",
                "The names of the columns must come first.",
            )
    notes = []
    if head.titles:
        notes.append(f"{header}: skipped {len(head.titles)} row(s) of text above the table")
    if request.options.no_header and request.target is None:
        notes.append(f"{header}: without a header, took the columns for {some([name for name in head.names if name])}")
    if head.has_units:
        notes.append(f"{place} {head.header.last_line}: skipped this row below the header, as one of units")
    if not request.options.no_header and _header_looks_like_values(head):
        if not (head.names_expected_columns and _are_a_scale(head.names)):
            problem = "this row holds numbers, so the table seems to have no header"
            raise InputError(f"{header}: {problem}.", _hint_without_header(head, request))
        notes.append(f"{header}: took these numbers for the header; if they are values, give --no-header")
    return notes


def is_remark(row: Row, first_row: Row) -> bool:
    """Whether a row at the end of a table is blank or a footnote, judged beside the `first_row` of values."""
    filled = list(islice((position for position, cell in enumerate(row.cells) if cell.strip()), 2))
    if not filled:
        return True
    width, text = len(first_row.cells), row.cells[filled[0]].strip()
    has_shape_of_values = width == 1 or (len(filled) > 1 and len(row.cells) == width)
    if has_shape_of_values or row.runs_on or text in MISSING or _is_number(text):
        return False
    if CAPTION.search(text):
        return True
    stands_among_numbers = has_number(first_row.cells[filled[0] : filled[0] + 1])
    return not has_number(row.cells) and (stands_among_numbers or bool(PROSE.search(text)))


def footer_notes(footer: list[Row], place: str) -> list[str]:
    """Says what was skipped below a table. A blank line needs no note."""
    if remarks := [row for row in footer if row.filled]:
        text = " ".join(remarks[0].cells).strip()[:40]
        return [f"{place} {remarks[0].first_line}: skipped {len(remarks)} row(s) of text below the table: {text!r}"]
    if empty := [row for row in footer if len(row.cells) > 1]:
        return [f"{place} {empty[0].first_line}: skipped {len(empty)} row(s) without any value below the table"]
    return []


def _hint_without_header(head: Head, request: Request) -> str:
    """Offers --no-header only where it gives the columns that are needed."""
    cells = head.names
    names = request.names_without_header(len(cells))
    if not set(request.inputs) <= set(names):
        return "Put a row on top that names the columns as the model does."
    if request.inputs:
        return "Give --no-header."
    target = names[cells.index(request.target)] if request.target in cells else names[-1]
    return (
        f"Give --no-header --target {target}, or whichever of {names[0]} to {names[-1]} is the target; "
        "or put a row of names on top."
    )


def _has_width(row: Row, width: int) -> bool:
    """A header may be one cell off: R writes no name for its row names, and a row may end in a separator."""
    return len(row.cells) == width or (len(row.cells) > 1 and abs(len(row.cells) - width) == 1)


def _is_full(row: Row, width: int) -> bool:
    return _has_width(row, width) and sum(map(bool, row.cells)) > width / 2


def _rows_that_name_columns(rows: list[Row], width: int, request: Request) -> list[int]:
    """The rows above the values that name the expected columns. Among the values, a cell "y" may just mean yes."""
    named: list[int] = []
    for position, row in enumerate(rows):
        if named and has_number(row.cells) and _is_full(rows[named[-1]], width):
            break
        if _has_width(row, width) and request.is_header([row.cells[0].removeprefix("# "), *row.cells[1:]]):
            is_value = position > 0 and _are_alike(rows[position - 1 : position + 1], width)
            if not is_value:
                named.append(position)
    return named


def _count_names(row: Row) -> int:
    return len({cell for cell in row.cells if cell.strip()})


def _is_number(cell: str) -> bool:
    return looks_like_number(cell.strip()) or cell == UNSAVED_FORMULA


def has_number(cells: Sequence[str]) -> bool:
    return any(map(_is_number, cells))


def _are_alike(rows: list[Row], width: int) -> bool:
    """Whether these are rows of values, with numbers in the same columns."""
    if not all(len(row.cells) == width and _is_full(row, width) for row in rows):
        return False
    patterns = {tuple(map(_is_number, row.cells)) for row in rows}
    return len(patterns) == 1 and any(patterns.pop())


def _is_units(row: Row, below: list[Row], request: Request) -> bool:
    """Whether `row` has no number, and text above several columns of numbers."""
    if row.runs_on or has_number(row.cells) or not _are_alike(below, len(row.cells)):
        return False
    above_numbers = (text.strip() for text, cell in zip(row.cells, below[0].cells, strict=True) if _is_number(cell))
    # A dash may also be a missing value, and a row of those still needs its prediction.
    gaps = (*MISSING, "-") if request.target is None else MISSING
    return sum(text not in gaps and not SPREADSHEET_ERROR.fullmatch(text) for text in above_numbers) >= 2


def _header_looks_like_values(head: Head) -> bool:
    """Whether no column of numbers has a word for its name."""
    above_numbers = [name for name, cell in zip(head.names, head.body[0].cells, strict=False) if _is_number(cell)]
    return all(_is_number(name) or name in MISSING for name in above_numbers) and has_number(above_numbers)


def _are_a_scale(names: list[str]) -> bool:
    """Years, wavelengths, or the 0, 1, 2 that pandas calls columns without names: they rise evenly, or for long."""
    numbers = [float(name) for name in names if re.fullmatch(r"[0-9]+(\.[0-9]+)?", name)]
    steps = [after - before for before, after in pairwise(numbers)]
    if len(numbers) < sum(map(_is_number, names)) or min(steps, default=0) <= 0:
        return False
    return len(steps) >= 5 or (len(set(steps)) == 1 and all(map(float.is_integer, numbers)))
