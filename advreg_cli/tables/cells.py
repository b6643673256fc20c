"""One column's cells as numbers or as categories."""

import numpy as np
import pyarrow as pa

from ..array_types import Column, Vector
from ..parsing import number_text
from .options import MISSING, tidy
from .sheet import Sheet

NUMBER = r"^[-+]?(\d+{0}?\d*|{0}\d+)([eE][-+]?\d+)?$"
TRUTHS = {"true": "1", "false": "0"}


def is_numeric(column: pa.ChunkedArray) -> bool:
    kinds = (
        pa.types.is_integer,
        pa.types.is_floating,
        pa.types.is_decimal,
        pa.types.is_boolean,
        pa.types.is_null,
    )
    return any(kind(column.type) for kind in kinds)


def _plain_numbers(column: pa.ChunkedArray) -> Vector:
    """Missing values are NaN."""
    if column.type != pa.float64():
        column = column.cast(pa.float64(), safe=False)
    return np.concatenate([np.empty(0), *(chunk.to_numpy(zero_copy_only=False) for chunk in column.chunks)])


def _trimmed(sheet: Sheet, position: int) -> pa.ChunkedArray:
    import pyarrow.compute as pc

    try:
        return pc.fill_null(pc.utf8_trim_whitespace(sheet.columns[position].cast(pa.string())), "")
    except pa.ArrowException:
        raise sheet.error(
            -1, position, f"it holds {sheet.columns[position].type}", "Leave it out with --drop."
        ) from None


def texts(sheet: Sheet, position: int) -> Column:
    """Each cell as text; empty where a value is missing."""
    if is_numeric(column := sheet.columns[position]):
        values, rows = np.unique(_plain_numbers(column), return_inverse=True)
        return np.array(["" if value != value else number_text(value) for value in values.tolist()], dtype=object)[rows]
    # Only an empty cell is missing here: "None" and "NA" may well name categories.
    return np.array([tidy(cell) for cell in _trimmed(sheet, position).to_pylist()], dtype=object)


def blank(sheet: Sheet, position: int) -> Column:
    column = sheet.columns[position]
    if is_numeric(column):
        return np.isnan(_plain_numbers(column)) if column.null_count else np.zeros(len(column), bool)
    return np.zeros(len(column), bool) if pa.types.is_nested(column.type) else texts(sheet, position) == ""


def numbers(sheet: Sheet, position: int, *, is_target: bool = False) -> Vector:
    """Each cell as a number; NaN where a value is missing. Anything else is an error."""
    column, name = sheet.columns[position], sheet.names[position]
    if is_numeric(column):
        values = _plain_numbers(column)
    else:
        import pyarrow.compute as pc

        written = _trimmed(sheet, position)
        cells = pc.replace_substring(written, "−", "-")
        missing = pc.is_in(cells, pa.array(MISSING))
        if pc.all(pc.or_(missing, pc.is_in(pc.utf8_lower(cells), pa.array(TRUTHS)))).as_py():
            for word, digit in TRUTHS.items():
                cells = pc.replace_substring(pc.utf8_lower(cells), word, digit)
        readable = pc.match_substring_regex(cells, NUMBER.format(f"[{sheet.decimal}]"))
        if (row := pc.index(pc.or_(readable, missing), False).as_py()) >= 0:
            cell = written[row].as_py()
            if set(cell) <= set("0123456789.,+- '\u00a0\u202f") and set(cell) & set(".,"):
                hint = (
                    f"The decimal mark is taken to be {sheet.decimal!r} (see --decimal); thousands marks are not read."
                )
            elif is_target:
                hint = "Correct the cell: the target must hold numbers."
            elif pc.any(readable).as_py():
                hint = f"Correct the cell, or leave the column out with --drop {name!r}."
            else:
                hint = f"If it holds categories, give --encode {name!r}; or leave it out with --drop {name!r}."
            raise sheet.error(row, position, f"expected a number, found {cell[:60]!r}", hint)
        values = _plain_numbers(pc.if_else(missing, None, pc.replace_substring(cells, ",", ".")))
    if np.fmax.reduce(np.abs(values), initial=0) > 1e100:
        row = int(np.argmax(np.abs(values) > 1e100))
        raise sheet.error(row, position, f"{values[row]:g} is not a finite number below 1e100", "Correct the cell.")
    return values
