"""Rows with a missing value: stopping at them, leaving them out, or passing them on to be filled."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..array_types import Indices, Mask, Vector
from ..errors import InputError
from . import cells
from .cells import Labels
from .options import ReadOptions, some
from .sheet import Sheet

# A hint offers to drop the columns with gaps only if they are this few.
MOST_TO_DROP = 4


def gaps_by_column(values: Mapping[int, Vector | Labels]) -> dict[int, Mask]:
    """For the position of each column that has missing values, the rows where they are."""
    gaps = {
        position: column.codes < 0 if isinstance(column, Labels) else np.isnan(column)
        for position, column in values.items()
    }
    return {position: rows for position, rows in sorted(gaps.items()) if rows.any()}


def empty_rows(sheet: Sheet, gaps: Mapping[int, Mask], used: Sequence[int]) -> Mask:
    """The rows that have no value in any column, `used` or not."""
    empty = np.full(sheet.n_rows, all(position in gaps for position in used))
    for position in range(len(sheet.names)):
        if not empty.any():
            break
        empty &= gaps[position] if position in gaps else cells.blank(sheet, position)
    return empty


def usable_rows(
    sheet: Sheet,
    inputs: Mapping[int, Vector | Labels],
    required: Mapping[int, Vector],
    options: ReadOptions,
    *,
    can_fill: bool = True,
    can_drop_columns: bool = True,
) -> Indices:
    """The rows to work on. The `inputs` can be filled; the `required` columns, the target and the weights, cannot."""
    gaps = gaps_by_column({**inputs, **required})
    empty = empty_rows(sheet, gaps, [*inputs, *required])
    if empty.any():
        sheet.notes.append(f"{sheet.source}: skipped {empty.sum()} row(s) without any value")
    gaps = {position: rows & ~empty for position, rows in gaps.items() if np.any(rows & ~empty)}
    to_fill = {position: gaps.pop(position) for position in inputs if options.fill_missing and position in gaps}
    incomplete = _any_of(sheet, gaps)
    rows = np.flatnonzero(~empty & ~incomplete)

    if gaps and not (options.drop_missing and len(rows)):
        remedies = []
        gaps_in_inputs = [position for position in gaps if position in inputs]
        if gaps_in_inputs and can_fill:
            if len(gaps_in_inputs) == len(gaps):
                remedies.append("--fill-missing to fill the gaps from the training rows")
            else:
                unfillable = _names(sheet, {position: gaps[position] for position in required if position in gaps})
                remedies.append(f"--fill-missing --drop-missing to leave out only the rows without {unfillable}")
        if len(rows) > 1:
            remedies.append(f"--drop-missing to leave out {incomplete.sum():,} of the {sheet.n_rows:,} rows")
        if can_drop_columns and len(gaps_in_inputs) == len(gaps) <= min(MOST_TO_DROP, len(inputs) - 1):
            flags = " ".join(f"--drop {sheet.names[position]!r}" for position in gaps)
            remedies.append(f"{flags} to leave out the column(s)")
        raise missing_value_error(sheet, gaps, f"Give {'; or '.join(remedies)}." if remedies else "Fill it in.")
    if not len(rows):
        raise InputError(f"{sheet.source}: no row has any value.")
    if gaps:
        first = sheet.locate(int(incomplete.argmax()))
        sheet.notes.append(
            f"{sheet.source}: left out {incomplete.sum()} row(s) with a missing value, the first at {first}"
        )
    note_filling(sheet, {position: missing[rows] for position, missing in to_fill.items()})
    return rows


def missing_value_error(sheet: Sheet, gaps: Mapping[int, Mask], hint: str) -> InputError:
    """Names the first missing value, and every column that has one."""
    row = int(_any_of(sheet, gaps).argmax())
    position = next(position for position, rows in gaps.items() if rows[row])
    problem = "a value is missing"
    if written := cells.written(sheet, row, position):
        problem += f" ({written!r})"
    if (count := sum(int(rows.sum()) for rows in gaps.values())) > 1:
        problem += f", one of {count:,} in {_names(sheet, gaps)}"
    return sheet.error(row, position, problem, hint)


def note_filling(sheet: Sheet, gaps: Mapping[int, Mask]) -> None:
    gaps = {position: rows for position, rows in gaps.items() if rows.any()}
    if gaps:
        count = sum(int(rows.sum()) for rows in gaps.values())
        sheet.notes.append(f"{sheet.source}: filled {count:,} missing value(s) in {_names(sheet, gaps)}")


def _any_of(sheet: Sheet, gaps: Mapping[int, Mask]) -> Mask:
    return np.logical_or.reduce([np.zeros(sheet.n_rows, dtype=bool), *gaps.values()])


def _names(sheet: Sheet, gaps: Mapping[int, Mask]) -> str:
    return some([sheet.names[position] for position in gaps])
