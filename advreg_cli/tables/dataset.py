"""From a training table to X and y. No row or column is left out without a note."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..array_types import Indices, Matrix, Vector
from ..errors import InputError
from . import cells
from .categories import categories_in, recode
from .cells import Labels
from .columns import InputChooser, Problems, ReadColumn
from .inputs import Input, feature_names, feature_slices
from .missing import usable_rows
from .options import ReadOptions
from .readers import TableSource, read_sheet
from .sheet import HEADER, Sheet, check_size


@dataclass(frozen=True)
class Dataset:
    """The rows of a table as numbers. X has NaN where a missing value is still to be filled from training rows."""

    X: Matrix
    y: Vector
    target: str
    inputs: list[Input]
    notes: list[str]
    weights: Vector | None = None
    weights_column: str | None = None
    fill_missing: bool = False
    # How many columns the table had, if it had no header.
    unnamed_columns: int | None = None

    @property
    def features(self) -> list[str]:
        return feature_names(self.inputs)


def read_dataset(table: TableSource, target: str, options: ReadOptions, weights: str | None = None) -> Dataset:
    """The dataset of a file, a data frame or a mapping of columns."""
    return build_dataset(read_sheet(table, target, options), target, options, weights)


def build_dataset(sheet: Sheet, target: str, options: ReadOptions, weights: str | None = None) -> Dataset:
    """Every column is an input, except the target, the weights and those that are left out. This empties the sheet."""
    target_at = sheet.find(target)
    weights_at = None if weights is None else sheet.find(weights)
    candidates = _candidate_inputs(sheet, options, target_at, weights_at)

    problems = Problems(sheet.source)
    required = read_target_and_weights(sheet, target_at, weights_at, problems)
    columns = InputChooser(sheet, options).read(candidates, problems)
    with problems.collect():
        rows = usable_rows(sheet, {column.position: column.values for column in columns}, required, options)
    problems.raise_any()
    if not columns:
        raise InputError(f"{sheet.source}: there is no column to predict {sheet.names[target_at]!r} from.")
    sheet.columns.clear()
    pa.default_memory_pool().release_unused()

    inputs = [_describe(sheet, column, rows) for column in columns]
    features = feature_names(inputs)
    check_size(sheet.source, len(rows), len(features))
    if len(set(features)) < len(features):
        raise InputError(f"{sheet.source}: a column has the name of another's category indicator.", "Rename it.")
    return Dataset(
        X=_feature_matrix(columns, inputs, rows),
        y=required[target_at][rows],
        target=sheet.names[target_at],
        inputs=inputs,
        notes=sheet.notes,
        weights=None if weights_at is None else weights_of(sheet, weights_at, required[weights_at][rows]),
        weights_column=None if weights_at is None else sheet.names[weights_at],
        fill_missing=options.fill_missing,
        unnamed_columns=len(sheet.names) if options.no_header else None,
    )


def read_target_and_weights(
    sheet: Sheet, target_at: int, weights_at: int | None, problems: Problems
) -> dict[int, Vector]:
    """The numbers of these columns, by position."""
    if weights_at == target_at:
        raise sheet.error(HEADER, target_at, "the target cannot also be the weights", "Choose another column.")
    values = {}
    with problems.collect():
        values[target_at] = cells.numbers(sheet, target_at, is_target=True)
    if weights_at is not None:
        with problems.collect():
            values[weights_at] = _read_weights(sheet, weights_at)
    return values


def weights_of(sheet: Sheet, position: int, weights: Vector) -> Vector:
    """The weights of the rows that are used, checked."""
    if not weights.any():
        raise sheet.error(HEADER, position, "every weight is 0", "Give at least one row a positive weight.")
    return weights


def _read_weights(sheet: Sheet, position: int) -> Vector:
    try:
        weights = cells.numbers(sheet, position)
    except InputError as error:
        raise InputError(error.message, "Correct the cell: the weights must be numbers.") from None
    if np.any(weights < 0):
        row = int(np.argmax(weights < 0))
        raise sheet.error(row, position, f"the weight {weights[row]:g} is negative", "Weights must be 0 or more.")
    return weights


def _candidate_inputs(sheet: Sheet, options: ReadOptions, target_at: int, weights_at: int | None) -> list[int]:
    dropped = {sheet.find(name) for name in options.drop}
    named = dropped | {sheet.find(name) for name in options.encode}
    for position, role in ((target_at, "target"), (weights_at, "weights")):
        if position is not None and position in named:
            raise sheet.error(HEADER, position, f"the {role} cannot be dropped or encoded", "Choose another column.")
    if both := dropped.intersection(map(sheet.find, options.keep)):
        raise sheet.error(HEADER, min(both), "it cannot be both dropped and used", "Choose --drop or --keep.")
    not_inputs = {*dropped, target_at, weights_at}
    return [position for position in range(len(sheet.names)) if position not in not_inputs]


def _describe(sheet: Sheet, column: ReadColumn, rows: Indices) -> Input:
    categories = categories_in(column.values, rows) if isinstance(column.values, Labels) else ()
    return Input(sheet.names[column.position], column.kind, categories)


def _feature_matrix(columns: list[ReadColumn], inputs: list[Input], rows: Indices) -> Matrix:
    """Takes each column out of `columns` as it is copied, so that the table is never in memory three times."""
    slices = feature_slices(inputs)
    transposed = np.empty((slices[-1].stop, len(rows)))
    for source, features in zip(reversed(inputs), reversed(slices), strict=True):
        values = columns.pop().values
        if isinstance(values, Labels):
            codes = recode(Labels(values.codes[rows], values.texts), source.categories).codes
            transposed[features] = codes == np.arange(len(source.categories))[:, None]
        else:
            transposed[features] = values[rows]
    return np.ascontiguousarray(transposed.T)
