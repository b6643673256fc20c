"""The rows of a new table, read as a fitted model read its training rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..array_types import Indices, Vector
from ..errors import InputError
from . import cells
from .categories import recode
from .cells import Labels
from .columns import Problems
from .dates import days
from .inputs import Input, InputKind
from .options import some
from .sheet import Sheet, numbered_name


@dataclass(frozen=True)
class InputColumns:
    """Where a sheet has each of a model's inputs, and their values."""

    sheet: Sheet
    inputs: Sequence[Input]
    values: dict[int, Vector | Labels]

    def select(self, rows: Indices | slice, fill_values: Sequence[float]) -> list[Vector | Labels]:
        """The values of each input in these rows. Missing numbers are filled, and categories get the model's codes."""
        selected: list[Vector | Labels] = []
        for source, values, fill_value in zip(self.inputs, self.values.values(), fill_values, strict=True):
            if isinstance(values, Labels):
                labels = recode(Labels(values.codes[rows], values.texts), source.categories)
                self._note_unseen(source, labels)
                selected.append(labels)
            else:
                gaps = np.isnan(values[rows])
                selected.append(np.where(gaps, fill_value, values[rows]) if gaps.any() else values[rows])
        return selected

    def unused(self, *others: int | None) -> list[str]:
        """The names of the columns that are neither inputs nor at one of the `others` positions."""
        used = {*self.values, *others}
        return [name for position, name in enumerate(self.sheet.names) if position not in used]

    def _note_unseen(self, source: Input, labels: Labels) -> None:
        if unseen := labels.texts[len(source.categories) :]:
            count = np.count_nonzero(labels.codes >= len(source.categories))
            self.sheet.notes.append(
                f"{self.sheet.source}, column {source.column!r}: the model has not seen {some(unseen)}, "
                f"and scores {count:,} row(s) as the average category"
            )


def read_inputs(sheet: Sheet, inputs: Sequence[Input], problems: Problems) -> InputColumns:
    """Finds the inputs by name. What is wrong with their cells goes to `problems`."""
    values: dict[int, Vector | Labels] = {}
    for source, position in zip(inputs, _positions(sheet, inputs), strict=True):
        with problems.collect():
            values[position] = _read_input(sheet, position, source)
    return InputColumns(sheet, inputs, values)


def _positions(sheet: Sheet, inputs: Sequence[Input]) -> list[int]:
    absent = [source.column for source in inputs if not sheet.has(source.column)]
    if absent and sheet.names == [numbered_name(position) for position in range(len(inputs))]:
        return list(range(len(inputs)))  # The table has no header, and nothing but the inputs.
    if len(absent) > 1:
        message = f"{sheet.source}: the model needs the columns {some(absent)}, which the table does not have."
        raise InputError(message, f"Its columns are {some(sheet.names)}.")
    reader_of: dict[int, str] = {}
    for source in inputs:
        other = reader_of.setdefault(sheet.find(source.column), source.column)
        if other != source.column:
            raise InputError(f"{sheet.source}: the model needs both {other!r} and {source.column!r}, and finds one.")
    return list(reader_of)


def _read_input(sheet: Sheet, position: int, source: Input) -> Vector | Labels:
    if source.kind is InputKind.CATEGORIES:
        return cells.labels(sheet, position, known=source.categories)
    if source.kind is InputKind.DATE:
        return days(sheet, position)
    try:
        return cells.numbers(sheet, position)
    except InputError as error:
        if "--drop" in error.hint:  # A model's column cannot be dropped.
            raise InputError(error.message, "Correct the cell: the model needs a number there.") from None
        raise
