"""Finds a stray quote, which hides the rows up to the next quote inside one cell."""

import re

import pyarrow.compute as pc

from ...errors import InputError
from .. import cells
from ..arrow_columns import is_text, search
from ..notation import looks_like_number
from ..options import MISSING
from ..sheet import HEADER, Sheet
from .separators import SPACES

CLOSE_THE_QUOTE = 'Close the quote or remove it. Inside a quoted cell, a quote is written twice: "12"" wide".'


def refuse_swallowed_rows(sheet: Sheet, separator: str) -> None:
    """A cell may hold line breaks, but not lines that would be good rows of the table."""
    suspects = [(HEADER, position, name) for position, name in enumerate(sheet.names) if re.search("[\r\n]", name)]
    if search(sheet.columns, "[\r\n]"):
        for position, column in enumerate(sheet.columns):
            if is_text(column):
                rows = pc.indices_nonzero(pc.match_substring_regex(column, "[\r\n]"))
                texts = column.take(rows).to_pylist()
                suspects += [(row, position, text) for row, text in zip(rows.to_pylist(), texts, strict=True)]
    if not suspects:
        return
    numeric = [cells.contents(sheet, position).kind is cells.Kind.NUMBERS for position in range(len(sheet.names))]
    for row, position, text in sorted(suspects):
        if _holds_rows(text, position, separator, numeric):
            name = repr(sheet.names[position]) if row != HEADER else position + 1
            place = f"{sheet.source}, {sheet.locate(row)}, column {name}"
            raise InputError(f"{place}: this cell runs on over other rows, from a stray quote.", CLOSE_THE_QUOTE)


def _holds_rows(text: str, position: int, separator: str, numeric: list[bool]) -> bool:
    """Whether a line of the cell is a whole row, or its first line ends one row and its last line starts another."""
    lines = [line.split(None if separator == SPACES else separator) for line in re.split("[\r\n]+", text)]
    if any(_could_fill(line, numeric) for line in lines[1:]):
        return True
    return _could_fill(lines[0], numeric[position:]) and _could_fill(lines[-1], numeric[: position + 1])


def _could_fill(texts: list[str], numeric: list[bool]) -> bool:
    """Whether there is a text for each column, and a number for each one that is `numeric`."""
    if len(texts) != len(numeric):
        return False
    trimmed = [text.strip(' "') for text, is_numeric in zip(texts, numeric, strict=True) if is_numeric]
    return all(looks_like_number(text) or text in MISSING for text in trimmed)
