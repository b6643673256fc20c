"""What one column of a sheet holds, and its cells as numbers or as categories."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..array_types import Indices, Mask, Vector
from ..csv_output import unguarded_text
from ..parsing import number_text
from .arrow_columns import as_floats, as_mask, distinct, is_numeric, is_text, text_array
from .notation import AMBIGUOUS, MARK_NAMES, OTHER_MARK, Notation, looks_like_number, parse_numbers, without_missing
from .options import MISSING, tidy
from .sheet import HEADER, Sheet

LARGEST_NUMBER = 1e100
# Up to here a float holds every whole number exactly.
LARGEST_EXACT_INTEGER = 2**53

TRUTHS = ("false", "true")
# Beside one of these, NA is North America and not a missing value.
REGIONS = {"EU", "EMEA", "APAC", "LATAM"}

# The reader of workbooks puts this in place of a formula that has no saved value.
UNSAVED_FORMULA = "#FORMULA!"
SPREADSHEET_ERROR = re.compile(r"#(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|ERROR|FORMULA)!|#NAME\?|#{4,}|Err:5\d\d")

_MONTH_NAMES = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
_MONTH = f"({_MONTH_NAMES}|nov(ember)?|dec(ember)?)[.]?"
_TIME = r"\d+:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[-+]\d\d:?(\d\d)?)?"
_DAYS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",  # 2024-01-31
    r"\d\d?[-/]\d\d?[-/](\d\d|\d{4})|\d\d?[.]\d\d?[.](\d\d|\d{4})",  # 1/31/24, 31.01.2024
    rf"(\d\d?[-. ]*)?{_MONTH}[-, ]*(\d\d?(st|nd|rd|th)?[-, ]+)?(\d\d|\d{{4}})",  # 31 Jan 2024, Jan 31, 2024, Jan-24
    rf"(19|20)\d\d([-/](0[1-9]|1[0-2])|[- ]?(q[1-4]|w\d\d|{_MONTH}))",  # 2024-01, 2024Q1, 2024 W05, 2024 Jan
)
DATE = re.compile(rf"({'|'.join(_DAYS)})([t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)
# A number with something short around it: 72 m2, <0.5, (12.5), 12.5-. Not a range such as 18-24.
QUANTITY = re.compile(r"[<>~≈(]? ?[-+−$€£¥₹]{0,2}\d[\d.,]*( ?[^\W\d][\w/²³]{0,4}| ?[-)%*°]\w?)?")
# A column with fewer distinct quantities than this is taken for categories: 36 months, 60 months.
FEWEST_QUANTITIES = 10


class Kind(Enum):
    """What a column holds, missing values aside."""

    EMPTY = auto()
    NUMBERS = auto()
    TRUTHS = auto()  # TRUE and FALSE, which `numbers` reads as 1 and 0
    SPOILED_NUMBERS = auto()  # meant as numbers, but some cell cannot be read as one
    WORDS = auto()
    DATES = auto()  # or times
    OTHER = auto()  # bytes, lists and the like


class Contents(NamedTuple):
    """The kind of a column and, for spoiled numbers, the first row that is not a number."""

    kind: Kind
    stray_row: int | None = None


class Labels(NamedTuple):
    """The distinct `texts` of a column in order of appearance, and each row's position among them: −1 if missing."""

    codes: Indices
    texts: list[str]


def contents(sheet: Sheet, position: int) -> Contents:
    """What the column at `position` holds. Text is judged by what most of its cells look like."""
    column = sheet.columns[position]
    if column.null_count == len(column):
        return Contents(Kind.EMPTY)
    if is_numeric(column):
        if _is_all_nan(column):
            return Contents(Kind.EMPTY)
        return Contents(Kind.TRUTHS if pa.types.is_boolean(column.type) else Kind.NUMBERS)
    if pa.types.is_temporal(column.type):
        return Contents(Kind.DATES)
    if not is_text(column):
        return Contents(Kind.OTHER)
    # The usual case is settled without a look at each distinct text.
    if looks_like_number(written(sheet, 0, position)) and _parse(column, sheet.notation)[1] is None:
        return Contents(Kind.NUMBERS)

    codes, texts = distinct(column)
    counts = np.bincount(codes, minlength=len(texts))
    filled = {text: count for text, count in zip(texts, counts.tolist(), strict=True) if text not in MISSING}
    if not filled:
        return Contents(Kind.EMPTY)
    if all(text.casefold() in TRUTHS for text in filled):
        return Contents(Kind.TRUTHS)
    n_dates = sum(count for text, count in filled.items() if DATE.fullmatch(text))
    if 2 * n_dates > sum(filled.values()):
        return Contents(Kind.DATES)
    if not _are_meant_as_numbers(filled):
        return Contents(Kind.WORDS)
    stray_row = _parse(column, sheet.notation)[1]
    return Contents(Kind.NUMBERS) if stray_row is None else Contents(Kind.SPOILED_NUMBERS, stray_row)


def numbers(sheet: Sheet, position: int, *, is_target: bool = False) -> Vector:
    """Each cell as a number, and NaN where a value is missing. Any other cell raises an error that names it."""
    column = sheet.columns[position]
    if is_numeric(column):
        values = as_floats(column)
    elif pa.types.is_temporal(column.type):
        hint = f"Turn them into numbers, such as days, or leave the column out with --drop {sheet.names[position]!r}."
        raise sheet.error(HEADER, position, "it holds dates or times, not numbers", hint)
    else:
        values, stray_row = _parse(_as_text(sheet, position), sheet.notation)
        if stray_row is not None:
            raise sheet.error(stray_row, position, *_explain_stray(sheet, stray_row, position, is_target))
    largest = np.fmax.reduce(np.abs(values), initial=0)
    if largest > LARGEST_NUMBER:
        row = int(np.argmax(np.abs(values) > LARGEST_NUMBER))
        raise sheet.error(row, position, f"{values[row]:g} is not a finite number below 1e100", "Correct the cell.")
    if largest >= LARGEST_EXACT_INTEGER and not pa.types.is_floating(column.type):
        _refuse_lost_digits(sheet, position, values)
    return values


def readable_numbers(sheet: Sheet, position: int) -> Vector:
    """Each cell as a number, and NaN where it is anything else."""
    column = sheet.columns[position]
    return as_floats(column) if is_numeric(column) else _parse(_as_text(sheet, position), sheet.notation)[0]


def labels(sheet: Sheet, position: int, known: Sequence[str] = ()) -> Labels:
    """The cells as categories, spelled the same in every format: 4.0 is 4, and TRUE is True.

    A cell that means one of the `known` categories of a model gets the model's spelling.
    """
    codes, texts = distinct(_as_text(sheet, position))
    decimal = sheet.notation.decimal if is_text(sheet.columns[position]) else "."
    spellings = {_category(text, decimal): text for text in known}
    if set(spellings) <= {"0", "1"}:
        spellings |= {word: spellings[digit] for word, digit in (("False", "0"), ("True", "1")) if digit in spellings}
    as_written = {"None", *known, *_versions(texts)} - {""}
    if REGIONS.intersection(texts):
        as_written.add("NA")

    code_of: dict[str, int] = {}
    new_codes = np.full(len(texts), -1)
    for code, text in enumerate(texts):
        if SPREADSHEET_ERROR.fullmatch(text):
            raise sheet.error(int(np.argmax(codes == code)), position, *_explain_spreadsheet_error(text))
        if text in as_written:
            new_codes[code] = code_of.setdefault(text, len(code_of))
        elif text not in MISSING:
            category = _category(text, decimal)
            new_codes[code] = code_of.setdefault(spellings.get(category, category), len(code_of))
    return Labels(new_codes[codes], list(code_of))


def blank(sheet: Sheet, position: int) -> Mask:
    """True for each row whose value is missing."""
    column = sheet.columns[position]
    if is_numeric(column):
        return np.isnan(as_floats(column))
    if not is_text(column):
        return as_mask(column.is_null())
    codes, texts = distinct(column)
    return np.array([text in MISSING and text != "None" for text in texts], dtype=bool)[codes]


def written(sheet: Sheet, row: int, position: int) -> str:
    """One cell as text, for a message."""
    cell = sheet.columns[position][row].as_py()
    if isinstance(cell, float):
        return "" if math.isnan(cell) else number_text(cell)
    return "" if cell is None else str(cell).strip()


def _is_all_nan(column: pa.ChunkedArray) -> bool:
    first = column[0].as_py()
    return (first is None or math.isnan(first)) and bool(np.isnan(as_floats(column)).all())


def _as_text(sheet: Sheet, position: int) -> pa.ChunkedArray:
    column = sheet.columns[position]
    try:
        return column.cast(pa.string())
    except pa.ArrowException:
        problem = f"it holds values of the type {column.type}, which are neither numbers nor text"
        raise sheet.error(HEADER, position, problem, f"Leave it out with --drop {sheet.names[position]!r}.") from None


def _category(text: str, decimal: str) -> str:
    text = unguarded_text(tidy(text))
    if text.casefold() in TRUTHS:
        return text.capitalize()
    if DATE.fullmatch(text):
        return re.sub(r"[ T]00:00:00(\.0+)?$|(?<=:\d\d)\.0+$", "", text)
    # A leading zero marks a code, such as 007, whose spelling matters. So does a bare exponent, as in 2E5.
    if re.fullmatch(rf"[-+]?(0|[1-9][0-9]*)([.{decimal}][0-9]+([eE][-+]?[0-9]{{1,3}})?|e[-+][0-9]{{1,3}})", text):
        digits = f"{Decimal(text.replace(',', '.')):f}"
        text = digits.rstrip("0").removesuffix(".") if "." in digits else digits
    return "0" if text == "-0" else text


def _versions(texts: list[str]) -> list[str]:
    """Texts such as 3.10 beside 3.1, which are one number but two categories."""
    present = set(texts)
    padded = (text for text in texts if text.endswith("0") and re.fullmatch(r"[0-9]+\.[0-9]*[1-9]0+", text))
    return [text for text in padded if text.rstrip("0") in present]


def _are_meant_as_numbers(counts: dict[str, int]) -> bool:
    """Whether half of the cells are numbers, perhaps with a unit, or most of the distinct texts are.

    The second finds a few measurements among many cells that say "unknown".
    """
    half_of_cells, most_texts = sum(counts.values()) / 2, max(len(counts) / 2, 2)
    n_cells = n_texts = 0
    for text, count in counts.items():
        is_number = looks_like_number(text) or SPREADSHEET_ERROR.fullmatch(text)
        if is_number or (len(counts) >= FEWEST_QUANTITIES and QUANTITY.fullmatch(text)):
            n_cells, n_texts = n_cells + count, n_texts + 1
            if n_cells >= half_of_cells or n_texts > most_texts:
                return True
    return False


def _parse(column: pa.ChunkedArray, notation: Notation) -> tuple[Vector, int | None]:
    """A column of text as numbers, and the first row that is neither a number nor missing."""
    cells = without_missing(pc.utf8_trim_whitespace(column).combine_chunks())
    truths = pc.index_in(pc.utf8_lower(cells), text_array(TRUTHS))
    parsed = truths if truths.null_count == cells.null_count else parse_numbers(cells, notation)
    if parsed.null_count == cells.null_count:
        return as_floats(parsed), None
    return as_floats(parsed), int(as_mask(pc.and_(cells.is_valid(), parsed.is_null())).argmax())


def _explain_stray(sheet: Sheet, row: int, position: int, is_target: bool) -> tuple[str, str]:
    """Why a cell is not a number, and what the user can do."""
    cell, name, notation = written(sheet, row, position), sheet.names[position], sheet.notation
    if SPREADSHEET_ERROR.fullmatch(cell):
        return _explain_spreadsheet_error(cell)
    problem = f"expected a number, found {cell[:60]!r}"
    if looks_like_number(cell):
        return _explain_notation(sheet.columns[position], cell, notation)
    if is_target:
        return problem, "Correct the cell: the target must hold numbers."
    kind = contents(sheet, position).kind
    if kind is Kind.WORDS:
        return problem, f"If it holds categories, give --encode {name!r}; or leave it out with --drop {name!r}."
    return problem, f"Correct the cell, or leave the column out with --drop {name!r}."


def _explain_notation(column: pa.ChunkedArray, cell: str, notation: Notation) -> tuple[str, str]:
    """For a number that is written in another way than the rest. Only an option that reads the column is offered."""
    problem = f"expected a number, found {cell[:60]!r}"
    marks = [notation.decimal] if notation.certain else [notation.decimal, OTHER_MARK[notation.decimal]]
    remedies = []
    for mark in marks:
        stated = Notation(mark, certain=True, grouped=True)
        if _parse(column, stated)[1] is None:
            value = parse_numbers(text_array([cell]), stated)[0].as_py()
            remedies.append(f"--decimal {MARK_NAMES[mark]} to read it as {value:.15g}")
    if remedies:
        if re.search(AMBIGUOUS, cell):
            problem += f", where {OTHER_MARK[notation.decimal]!r} may be a decimal mark or a thousands mark"
        return problem, f"Give {', or '.join(remedies)}."
    return (
        f"{problem}, which is not written like the other numbers",
        f"Write them all with a decimal {MARK_NAMES[notation.decimal]}, and with the same % or currency sign or none.",
    )


def _explain_spreadsheet_error(cell: str) -> tuple[str, str]:
    if cell == UNSAVED_FORMULA:
        return (
            "this formula has no saved value",
            "Open the workbook in a spreadsheet program and save it, which computes the formulas.",
        )
    return f"the cell holds the spreadsheet error {cell}", "Correct the cell, or empty it."


def _refuse_lost_digits(sheet: Sheet, position: int, values: Vector) -> None:
    """Whole numbers of 17 digits and more are rounded. That matters if they differ only in their last digits."""
    rounding = np.spacing(np.nanmax(np.abs(values)))
    if np.nanmax(values) - np.nanmin(values) < 1e6 * rounding:
        for row in np.flatnonzero(~np.isnan(values)).tolist():
            cell = written(sheet, row, position)
            if cell.lstrip("+-").isdecimal() and int(cell) != int(values[row]):
                raise sheet.error(
                    row,
                    position,
                    f"{cell} has too many digits to be told from the other numbers of its column",
                    f"Subtract a constant from the column, or leave it out with --drop {sheet.names[position]!r}.",
                )
