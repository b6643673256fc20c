"""Leaves out of a sheet what is not data: row indexes, repeated headers and summaries. Each gets a note."""

import re

import numpy as np

from ...errors import InputError
from .. import cells
from ..arrow_columns import distinct, is_text, search
from ..notation import SAMPLE_SIZE, find_notation, looks_like_number
from ..options import name_key
from ..sheet import HEADER, Sheet
from .request import Request
from .summary_rows import find_summary_rows

# What pandas, R, Dask and spreadsheets call a column that has no name.
UNNAMED = re.compile(r"|Unnamed: \d+|__index_level_\d+__|__null_dask_index__")


def clean_up(sheet: Sheet, request: Request) -> Sheet:
    """The sheet with only its observations, under names that are all different, and with its notation settled."""
    if not sheet.columns or (not sheet.n_rows and request.target is not None):
        raise InputError(f"{sheet.source}: the table is empty.")
    sheet = _without_repeated_headers(sheet)
    _settle_notation(sheet, request)
    if request.target is not None:  # predictions must line up with the rows of the file, totals included
        sheet = _without_summaries(sheet)
    return _without_unnamed_columns(sheet)


def _settle_notation(sheet: Sheet, request: Request) -> None:
    of_text = [position for position, column in enumerate(sheet.columns) if is_text(column)]
    wanted = [sheet.columns[position] for position in of_text if request.may_need_numbers(sheet.names[position])]
    # The first rows of every column come first, so that one column's numbers do not fill the whole sample.
    for n_rows in (SAMPLE_SIZE // max(len(wanted), 1) + 1, sheet.n_rows):
        if not (sheet.notation.certain and sheet.notation.grouped):
            texts = search((column[:n_rows] for column in wanted), "[.,][0-9]")
            sheet.notation = find_notation(texts, sheet.notation)


def _without_repeated_headers(sheet: Sheet) -> Sheet:
    """Files that were joined end to end, and printed reports, repeat their header."""
    named = [position for position, name in enumerate(sheet.names) if not UNNAMED.fullmatch(name)]
    of_words = []
    for position in named:
        if not looks_like_number(sheet.names[position]):
            if not is_text(sheet.columns[position]):
                return sheet  # a column of numbers cannot hold its name
            of_words.append(position)
    if not of_words:
        return sheet

    def is_name(text: str, position: int) -> bool:
        # The second of two joined files brings its byte order mark along.
        return name_key(text.lstrip("\ufeff# ").strip('"')) == name_key(sheet.names[position].lstrip("# "))

    codes, texts = distinct(sheet.columns[of_words[0]])
    repeated = np.array([is_name(text, of_words[0]) for text in texts], dtype=bool)[codes]
    for row in np.flatnonzero(repeated).tolist():
        repeated[row] = all(is_name(cells.written(sheet, row, position), position) for position in named)
    if not repeated.any() or repeated.all():
        return sheet
    place = sheet.locate(int(repeated.argmax()))
    sheet.notes.append(f"{sheet.source}: left out {repeated.sum()} repeat(s) of the header, the first at {place}")
    return sheet.with_rows(~repeated)


def _without_summaries(sheet: Sheet) -> Sheet:
    summaries = find_summary_rows(sheet)
    if not summaries.any():
        return sheet
    rows = f"{summaries.sum()} row(s) with totals or other statistics of the rest"
    sheet.notes.append(f"{sheet.source}: left out {rows}, the first at {sheet.locate(int(summaries.argmax()))}")
    return sheet.with_rows(~summaries)


def _without_unnamed_columns(sheet: Sheet) -> Sheet:
    """An unnamed first column of whole numbers or text is a row index. Any other must be empty."""
    named: dict[str, int] = {}
    for position, name in enumerate(sheet.names):
        if name in named:
            problem = (
                f"columns {sheet.locate_column(named[name])} and {sheet.locate_column(position)} have the same name"
            )
            raise sheet.error(HEADER, position, problem, "Rename or delete one of them.")
        if not UNNAMED.fullmatch(name):
            named[name] = position
        elif not cells.blank(sheet, position).all():
            if not name.startswith("__") and (named or _holds_fractions(sheet, position)):
                raise sheet.error(HEADER, position, "it holds values but has no name", "Give it a name, or delete it.")
            column = sheet.locate_column(position)
            sheet.notes.append(f"{sheet.source}: left out column {column}, which has no name, as a row index")
    if not named:
        raise InputError(f"{sheet.source}, {sheet.locate(HEADER)}: no column has a name.")
    return sheet.with_columns(list(named.values()))


def _holds_fractions(sheet: Sheet, position: int) -> bool:
    if cells.contents(sheet, position).kind is not cells.Kind.NUMBERS:
        return False
    values = cells.readable_numbers(sheet, position)
    return bool(np.any(values > np.floor(values)))
