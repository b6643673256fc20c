"""From a table to X and y. No row or column is left out without a note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..array_types import Column, Matrix, Vector
from ..errors import InputError
from . import cells
from .categories import find_categories, indicators
from .formats import read_sheet
from .layout import NUMBER
from .options import ReadOptions, some
from .sheet import Sheet, check_size

# What pandas, R and spreadsheets call a column that has no name.
UNNAMED = re.compile(r"|Unnamed: \d+|__index_level_\d+__")


@dataclass(frozen=True)
class Input:
    """A column of the table. With `categories` it stands for an indicator of each."""

    column: str
    categories: tuple[str, ...] | None = None

    @property
    def features(self) -> list[str]:
        return [self.column] if self.categories is None else [f"{self.column}={name}" for name in self.categories]


def feature_names(inputs: Sequence[Input]) -> list[str]:
    return [feature for source in inputs for feature in source.features]


@dataclass(frozen=True)
class Dataset:
    X: Matrix
    y: Vector
    target: str
    inputs: list[Input]
    notes: list[str]

    @property
    def features(self) -> list[str]:
        return feature_names(self.inputs)


def read_dataset(path: Path, target: str, options: ReadOptions, inputs: Sequence[Input] | None = None) -> Dataset:
    """Every other column is an input, unless a saved model names its `inputs`."""
    if inputs is not None:
        options = replace(options, encode=tuple(source.column for source in inputs if source.categories is not None))
    sheet = read_sheet(path, target, options)
    named = _named_columns(sheet)
    goal = sheet.find(target)
    if inputs is None:
        dropped, encoded = ({sheet.find(name) for name in names} for names in (options.drop, options.encode))
        if goal in dropped | encoded:
            raise sheet.error(-1, goal, "the target cannot be dropped or encoded", "Choose another target.")
        positions = [position for position in named if position != goal and position not in dropped]
    else:
        positions = [sheet.find(source.column) for source in inputs]
        encoded = {
            position for position, source in zip(positions, inputs, strict=True) if source.categories is not None
        }
        if unused := [sheet.names[position] for position in sorted(set(named) - {goal, *positions})]:
            sheet.notes.append(f"{path}: the model does not use the column(s) {some(unused)}")
    if not positions:
        raise InputError(f"{path}: there is no column to predict {sheet.names[goal]!r} from.")

    values = {
        p: cells.texts(sheet, p) if p in encoded else cells.numbers(sheet, p, is_target=p == goal)
        for p in sorted([goal, *positions])
    }
    kept = _complete_rows(sheet, values, options.drop_missing)
    sheet.columns.clear()
    pa.default_memory_pool().release_unused()
    inputs = inputs or [
        Input(sheet.names[p], find_categories(sheet, p, values[p][kept], kept) if p in encoded else None)
        for p in positions
    ]
    features = feature_names(inputs)
    check_size(path, len(kept), len(features))
    if len(set(features)) < len(features):
        raise InputError(f"{path}: a column has the name of another's category indicator.", "Rename it.")

    transposed, filled = np.empty((len(features), len(kept))), 0
    for position, source in zip(positions, inputs, strict=True):
        column = values.pop(position)[kept]
        if source.categories is not None:
            column = indicators(sheet, position, column, kept, source.categories)
        transposed[filled : filled + len(source.features)] = column
        filled += len(source.features)
    return Dataset(np.ascontiguousarray(transposed.T), values[goal][kept], sheet.names[goal], list(inputs), sheet.notes)


def _named_columns(sheet: Sheet) -> list[int]:
    """The columns that hold data. An unnamed first column of whole numbers or text is a row index."""
    named: dict[str, int] = {}
    for position, name in enumerate(sheet.names):
        if not UNNAMED.fullmatch(name):
            if name in named:
                problem = f"columns {named[name] + 1} and {position + 1} have the same name"
                raise sheet.error(-1, position, problem, "Rename or delete one of them.")
            named[name] = position
        elif filled := [cell for cell in cells.texts(sheet, position) if cell]:
            measured = any((number := NUMBER.fullmatch(cell)) and number[1] for cell in filled)
            if not name.startswith("__") and (named or measured):
                raise sheet.error(-1, position, "it holds values but has no name", "Give it a name, or delete it.")
            sheet.notes.append(f"{sheet.path}: left out column {position + 1}, which has no name, as a row index")
    return list(named.values())


def _complete_rows(sheet: Sheet, values: dict[int, Column], drop_missing: bool) -> Column:
    missing = {p: column == "" if column.dtype == object else np.isnan(column) for p, column in values.items()}
    incomplete = np.logical_or.reduce(list(missing.values()))
    if incomplete.any():
        others = [p for p in range(len(sheet.names)) if p not in missing]
        empty = np.logical_and.reduce([*missing.values(), *(cells.blank(sheet, p) for p in others)])
        if empty.any():
            sheet.notes.append(f"{sheet.path}: skipped {empty.sum()} row(s) without any value")
        if len(rows := np.flatnonzero(incomplete & ~empty)):
            if not drop_missing:
                position = next(p for p in missing if missing[p][rows[0]])
                hint = (
                    f"Fill it in, leave out the {len(rows)} row(s) like it with --drop-missing, or --drop the column."
                )
                raise sheet.error(int(rows[0]), position, "a value is missing", hint)
            sheet.notes.append(
                f"{sheet.path}: left out {len(rows)} row(s) with a missing value, "
                f"the first at {sheet.locate(int(rows[0]))}"
            )
    if incomplete.all():
        raise InputError(f"{sheet.path}: no row has all of its values.")
    return np.flatnonzero(~incomplete)
