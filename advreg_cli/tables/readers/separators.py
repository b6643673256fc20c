"""Splits the lines of a text file into cells, and finds the separator that makes them a table."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..notation import looks_like_number
from .header import Head, Row, split_head
from .request import Request

# In order of preference. SPACES stands for any run of spaces and tabs.
SPACES = " "
SEPARATORS = (",", ";", "\t", "|", SPACES)
# The separator of a file with one column: a control character that no cell holds.
NO_SEPARATOR = "\x1f"


class Layout(NamedTuple):
    """The first rows of a text file under one `separator`. Most of them, `regular_rows`, have `width` cells."""

    separator: str
    head: Head
    width: int
    regular_rows: int


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows of the text, blank ones too."""
    if separator == SPACES:
        lines = (re.sub("^# ", "", line.replace("\t", " ").strip()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    last_line = 0
    for cells in reader:
        yield Row(last_line + 1, reader.line_num, cells)
        last_line = reader.line_num


def find_layout(lines: list[str], request: Request) -> Layout | None:
    """The best reading of the first `lines` of a file, or None if they hold nothing."""
    layouts: list[Layout] = []
    for separator in (*SEPARATORS, NO_SEPARATOR):
        if separator in (SPACES, NO_SEPARATOR) and any(layout.head.names_expected_columns for layout in layouts):
            break
        if separator == NO_SEPARATOR and layouts and not request.allows_one_column:
            break
        if separator == NO_SEPARATOR or any(separator in line for line in lines):
            layout = _try_separator(lines, separator, request)
            if layout and (layout.width > 1 or separator == NO_SEPARATOR):
                layouts.append(layout)
    return max(layouts, key=_merit, default=None)


def _try_separator(lines: list[str], separator: str, request: Request) -> Layout | None:
    rows: list[Row] = []
    # Under a wrong separator a long line is one cell, too large for Python's reader.
    with suppress(csv.Error):
        rows.extend(row for row in split_rows(lines, separator) if row.filled)
    if not rows:
        return None
    counts = Counter(len(row.cells) for row in rows)
    usual, *rarer = sorted(counts, key=lambda width: (width > 1, counts[width], width), reverse=True)
    # A long preamble can have more rows than the table. But any sentence splits at its spaces into some width.
    alternatives = [] if separator == SPACES else [width for width in rarer[:5] if width > 1]
    for width in (usual, *alternatives):
        head = split_head(rows, width, request)
        if head.names_expected_columns:
            return Layout(separator, head, width, counts[width])
    return Layout(separator, split_head(rows, usual, request), usual, counts[usual])


def _merit(layout: Layout) -> tuple[bool, bool, bool, int, float]:
    """Of two layouts that are equally regular, the one that cuts no number in two is right: 1,5;2,5."""
    cells = [cell for row in layout.head.body[:20] for cell in row.cells[:100]]
    share_of_numbers = sum(looks_like_number(cell.strip()) for cell in cells) / max(len(cells), 1)
    is_split = layout.separator != NO_SEPARATOR
    return layout.head.names_expected_columns, bool(cells), is_split, layout.regular_rows, share_of_numbers
