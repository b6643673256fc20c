"""What the first lines of a delimited file say: its separator, its header and its decimal mark."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..errors import InputError
from .options import ReadOptions, name_key

SEPARATORS = ",;\t|"
# 1,234 and 1.234 can be a whole number with a thousands mark; 0,5 and 1.25 cannot.
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
NUMBER = re.compile(r"[-+−]?(?:\d+|\d*([.,])\d+)(?:[eE][-+]?\d+)?")


class Row(NamedTuple):
    first_line: int
    last_line: int
    cells: list[str]

    @property
    def filled(self) -> bool:
        return any(cell.strip() for cell in self.cells)


class Layout(NamedTuple):
    separator: str
    titles: list[Row]
    header: Row
    body: list[Row]


def rows_of(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader, last = csv.reader(lines, delimiter=separator), 0
    for cells in reader:
        yield Row(last + 1, reader.line_num, cells)
        last = reader.line_num


def find_layout(lines: list[str], target: str, place: str) -> Layout:
    """The header is the first row that is as wide as most and names the target; failing that, the
    first that is full. `place` is the file and the word for a line, as messages begin."""
    choices = []
    for separator in [mark for mark in SEPARATORS if any(mark in line for line in lines)] or ",":
        rows: list[Row] = []
        # Under a wrong separator a long line is one cell, too large for the reader.
        with suppress(csv.Error):
            rows += (row for row in rows_of(lines, separator) if row.filled)
        widths = Counter(len(row.cells) for row in rows)
        usual = max(widths, key=lambda width: (width > 1, widths[width], width), default=0)
        for position, row in enumerate(rows):
            named = len(row.cells) > 1 and name_key(target) in map(name_key, row.cells)
            full = len(row.cells) == usual > 1 and sum(map(bool, row.cells)) > usual / 2
            merit = named and full, named, full, widths[usual] * (usual > 1), -position, usual
            choices.append((merit, separator, position, rows))
    if not choices:
        raise InputError(f"{place} 1: the file is empty.")
    _, separator, position, rows = max(choices, key=lambda choice: choice[0])
    titles, header, body = rows[:position], rows[position], rows[position + 1 :]
    if len(header.cells) == 1:
        raise InputError(
            f"{place} {header.first_line}: the table has only one column.",
            "Separate the cells with commas, semicolons, tabs or |.",
        )
    if not body:
        raise InputError(f"{place} {header.first_line}: there are no rows below this header.")
    for row in titles:
        if len(row.cells) == len(header.cells) and all(NUMBER.fullmatch(cell.strip()) for cell in row.cells):
            raise InputError(
                f"{place} {row.first_line}: a row of numbers stands above the header.",
                "The names of the columns must come first.",
            )
    return Layout(separator, titles, header, body)


def decimal_mark(layout: Layout, options: ReadOptions, place: str) -> str:
    if options.decimal != "auto":
        return "," if options.decimal == "comma" else "."
    # Semicolons are saved by spreadsheets whose decimal mark is the comma.
    expected, doubt = "," if layout.separator == ";" else ".", None
    unread = set(map(name_key, (*options.drop, *options.encode)))
    read = [position for position, name in enumerate(layout.header.cells) if name_key(name) not in unread]
    for row in layout.body:
        for position in read if len(row.cells) == len(layout.header.cells) else ():
            if (number := NUMBER.fullmatch(row.cells[position].strip())) and number[1]:
                if not GROUPED.fullmatch(number[0]):
                    return number[1]
                if number[1] != expected:
                    doubt = doubt or InputError(
                        f"{place} {row.first_line}, column {layout.header.cells[position].strip()!r}: "
                        f"in {number[0]!r} the {number[1]!r} may be a decimal mark or a thousands mark.",
                        f"Give --decimal {'comma' if number[1] == ',' else 'point'}, or save without thousands marks.",
                    )
    if doubt:
        raise doubt
    return expected
