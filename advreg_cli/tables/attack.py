"""The worst attack on a saved model: its risk, the columns that do the damage, and the rows that attain it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..array_types import Vector
from ..atomic_write import replacing
from ..attacks import steepest_direction
from ..csv_output import write_csv
from ..errors import InputError
from .cells import Labels
from .columns import Problems
from .dataset import read_target_and_weights, weights_of
from .dates import date_text
from .inputs import InputKind, feature_slices
from .missing import usable_rows
from .model import Model
from .model_rows import read_inputs
from .options import ReadOptions, some
from .sheet import Sheet
from .threat import InputFinder

# Rows are turned into text this many at a time, which bounds the memory.
ROWS_AT_ONCE = 5_000
LARGEST_ERROR = 1e140


@dataclass(frozen=True)
class LabelledRows:
    """The values of a model's inputs, with the target and the weights, if any."""

    columns: list[Vector | Labels]
    y: Vector
    weights: Vector | None
    weights_column: str | None


class Damage(NamedTuple):
    """One column's part in an attack. `move` is in the column's own units, and None for a flipped column."""

    column: str
    move: float | None
    prediction_shift: float
    share: float


def labelled_rows(sheet: Sheet, model: Model, options: ReadOptions, weights: str | None) -> LabelledRows:
    """The rows to attack. They are weighted as in training, if the table has that column and no other is named."""
    if weights is None and model.weights_column is not None:
        if sheet.has(model.weights_column):
            weights = model.weights_column
        else:
            sheet.notes.append(
                f"{sheet.source}: there are no weights {model.weights_column!r}, so all rows count alike"
            )
    target_at = sheet.find(model.target)
    weights_at = None if weights is None else sheet.find(weights)

    problems = Problems(sheet.source)
    required = read_target_and_weights(sheet, target_at, weights_at, problems)
    columns = read_inputs(sheet, model.inputs, problems)
    if target_at in columns.values:
        raise InputError(f"{sheet.source}: there are columns only for the model's inputs, and none for its target.")
    options = replace(options, fill_missing=model.fills(options.fill_missing))
    with problems.collect():
        rows = usable_rows(sheet, columns.values, required, options, can_fill=model.can_fill, can_drop_columns=False)
    problems.raise_any()
    if unused := columns.unused(target_at, weights_at):
        sheet.notes.append(f"{sheet.source}: the model does not use the column(s) {some(unused)}")
    return LabelledRows(
        columns.select(slice(None) if len(rows) == sheet.n_rows else rows, model.fill_values),
        required[target_at][rows],
        None if weights_at is None else weights_of(sheet, weights_at, required[weights_at][rows]),
        None if weights_at is None else sheet.names[weights_at],
    )


def find_flips(model: Model, names: Sequence[str]) -> list[int]:
    """The inputs that `--flip` names."""
    finder = InputFinder(model.inputs)
    flips = sorted({finder.find(name, "--flip") for name in names})
    for source in (model.inputs[index] for index in flips):
        if source.is_continuous:
            raise InputError(
                f"--flip {source.column}: the model reads this column as numbers, not as categories.",
                f"To treat its values as categories, fit the model again with --encode {source.column!r}.",
            )
    return flips


class Attack:
    """The worst change to each row that moves numbers by ‖Δx / budget‖_p ≤ δ, and picks any category in `flips`.

    The squared error is greatest when the prediction is as high, or as low, as it can be made. Each column does its
    part in either direction independently of the others, so the attack compares those two extremes for each row.
    """

    def __init__(self, model: Model, rows: LabelledRows, delta: float, flips: Sequence[int] = ()) -> None:
        self.model, self.rows, self.delta = model, rows, delta
        self._slices = feature_slices(model.inputs)
        budget = model.attack_budget
        # The change to the features that raises a prediction most. Its negative lowers it most.
        self._step = delta * budget * steepest_direction(budget * model.coef, model.p)
        self._errors = model.score(rows.columns) - rows.y

        shift = float(self._step @ model.coef)
        highest, lowest = self._errors + shift, self._errors - shift
        effects = {index: model.effect(rows.columns[index], self._slices[index]) for index in flips}
        for index, effect in effects.items():
            highest += self._choices(index).max() - effect
            lowest += self._choices(index).min() - effect
        self._upwards = highest > -lowest
        self._attacked_errors = np.where(self._upwards, highest, lowest)
        if not np.abs(self._attacked_errors).max() < LARGEST_ERROR:
            raise InputError(f"at delta {delta:g} the errors are too large to be squared.", "Use a smaller radius.")
        self._flip_shifts = {
            index: np.where(self._upwards, self._choices(index).max() - effect, effect - self._choices(index).min())
            for index, effect in effects.items()
        }

    @property
    def risk(self) -> float:
        return self._mean(self._errors**2)

    @property
    def adv_risk(self) -> float:
        return self._mean(self._attacked_errors**2)

    def damage(self) -> list[Damage]:
        """The columns that move the predictions, worst first.

        A row's rise in squared error is split among the columns in proportion to how far each moves its prediction.
        """
        # e'² − e² = |e' − e|·|e' + e|, and |e' − e| is the sum of the columns' shifts.
        rise_per_shift = np.abs(self._attacked_errors + self._errors)
        mean_rise_per_shift = self._mean(rise_per_shift)
        parts = []
        for index, (source, features) in enumerate(zip(self.model.inputs, self._slices, strict=True)):
            if index in self._flip_shifts:
                shifts = self._flip_shifts[index]
                parts.append(Damage(source.column, None, self._mean(shifts), self._mean(shifts * rise_per_shift)))
            elif move := float(self._step[features.start]):
                shift = move * float(self.model.coef[features.start])
                parts.append(Damage(source.column, abs(move), shift, shift * mean_rise_per_shift))
        total = sum(part.share for part in parts)
        shares = [part._replace(share=part.share / total) for part in parts if part.share > 0]
        return sorted(shares, key=lambda part: -part.share)

    def write_rows(self, path: Path) -> None:
        """The attacked rows as a CSV table that `attack`, `predict` and `fit` can read."""
        names = [*(source.column for source in self.model.inputs), self.model.target]
        numbers = [self.rows.y]
        if self.rows.weights is not None and self.rows.weights_column not in names:
            names.append(str(self.rows.weights_column))
            numbers.append(self.rows.weights)

        def lines() -> Iterator[tuple[float | str, ...]]:
            for start in range(0, len(self.rows.y), ROWS_AT_ONCE):
                block = slice(start, start + ROWS_AT_ONCE)
                inputs = [self._attacked_cells(index, block) for index in range(len(self.model.inputs))]
                yield from zip(*inputs, *(column[block].tolist() for column in numbers), strict=True)

        with replacing(path, text=True) as file:
            write_csv(file, names, lines())

    def _attacked_cells(self, index: int, block: slice) -> Sequence[float | str]:
        source, values, upwards = self.model.inputs[index], self.rows.columns[index], self._upwards[block]
        cells = values.codes[block] if isinstance(values, Labels) else values[block]
        if index in self._flip_shifts:
            worst = np.where(upwards, self._choices(index).argmax(), self._choices(index).argmin())
            cells = np.where(self._flip_shifts[index][block] > 0, worst, cells)
        if isinstance(values, Labels):
            return [values.texts[code] for code in cells.tolist()]
        if source.kind is InputKind.TRUTH:
            return cells.tolist()
        moved = (cells + np.where(upwards, 1, -1) * self._step[self._slices[index].start]).tolist()
        return list(map(date_text, moved)) if source.kind is InputKind.DATE else moved

    def _choices(self, index: int) -> Vector:
        """What each value of a flipped input adds to the prediction, in the order of its codes."""
        coef = self.model.coef[self._slices[index]]
        return np.array([0.0, coef[0]]) if self.model.inputs[index].kind is InputKind.TRUTH else coef

    def _mean(self, values: Vector) -> float:
        return float(np.average(values, weights=self.rows.weights))
