"""A linear model of a table, and its predictions."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..array_types import Vector
from ..errors import InputError
from .cells import Labels
from .columns import Problems
from .hints import as_keywords
from .inputs import Input, InputKind, continuous_features, feature_names, feature_slices
from .missing import empty_rows, gaps_by_column, missing_value_error, note_filling
from .model_rows import read_inputs
from .options import ReadOptions
from .readers import TableSource, read_sheet
from .sheet import Sheet
from .threat import Threat, Units


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted model with all that it learnt from its training rows. Open a saved one with `load_model`.

    Attributes
    ----------
    target : str
        The column that it predicts.
    features : list of str
        The name of each coefficient: a column, or ``column=category`` for an indicator.
    coef, intercept : array, float
        The model, in the table's own units.
    p, delta, scales : float, float, array
        It was trained against the attacks with ‖Δx / scales‖_p ≤ delta. A scale of 0 marks a fixed column.
    objective, gap : float
        The value of the training objective, and the relative duality gap that proves it optimal.
    """

    target: str
    inputs: list[Input]
    coef: Vector
    intercept: float
    p: float
    delta: float
    scales: Vector
    units: Units
    objective: float
    gap: float
    # The mean of each feature over the training rows, which for an indicator is the share of its category.
    # It is NaN for the numbers of a model that was saved without them.
    means: Vector
    fill_missing: bool = False
    weights_column: str | None = None
    # How many columns the training table had, if it had no header.
    unnamed_columns: int | None = None

    def __repr__(self) -> str:
        return f"<Model of {self.target!r} on {len(self.inputs)} column(s), p={self.p:g}, delta={self.delta:g}>"

    @property
    def features(self) -> list[str]:
        return feature_names(self.inputs)

    @property
    def attack_budget(self) -> Vector:
        """How far an attack of radius 1 moves each feature. Categories do not move, since the rows must stay real."""
        return np.where(continuous_features(self.inputs), self.scales, 0.0)

    @property
    def fill_values(self) -> list[float]:
        """For each input of numbers, what stands in for a missing one."""
        return [float(self.means[features.start]) for features in feature_slices(self.inputs)]

    @property
    def can_fill(self) -> bool:
        return not np.isnan(self.means).any()

    def facing(self, threat: Threat, p: float | None = None) -> Model:
        """The same predictions under another threat. Budgets replace the model's own; fixed columns add to its own."""
        budgets = threat.feature_budgets(self.inputs)
        if threat.budgets:
            return replace(self, p=p or self.p, scales=budgets, units=Units.BUDGETS, delta=1.0)
        return replace(self, p=p or self.p, scales=self.scales * budgets)

    def predict(
        self,
        table: TableSource,
        *,
        fill_missing: bool = False,
        decimal: str = "auto",
        encoding: str = "utf-8",
        sheet: str = "",
        no_header: bool = False,
    ) -> Vector:
        """Predict the target for each row of a table.

        Columns are found by name, in any order, and those that the model does not use are ignored. A category that
        the model has not seen is scored as the average category, with a warning.

        Parameters
        ----------
        table : path, data frame or mapping from names to columns
            The rows. A file may be in any format that ``advreg fit`` reads. It needs no target.
        fill_missing : bool, default=False
            Fill missing values from the training rows. A model that was trained so always does.
        decimal, encoding, sheet, no_header
            How to read a file, as in the options of ``advreg fit``.

        Returns
        -------
        array of shape (rows,)
            The predictions, in the order of the rows.
        """
        options = ReadOptions(decimal=decimal, encoding=encoding, sheet=sheet, no_header=no_header)
        try:
            rows = self.open_sheet(table, options)
            predictions = self.predict_sheet(rows, fill_missing)
        except InputError as error:
            raise InputError(error.message, as_keywords(error.hint)) from None
        for note in rows.notes:
            warnings.warn(as_keywords(note), stacklevel=2)
        return predictions

    def open_sheet(self, table: TableSource, options: ReadOptions, *, with_target: bool = False) -> Sheet:
        """The sheet of a table that should have this model's inputs."""
        names = [source.column for source in self.inputs]
        categorical = tuple(source.column for source in self.inputs if source.kind is InputKind.CATEGORIES)
        sheet = read_sheet(table, self.target if with_target else None, replace(options, encode=categorical), names)
        if options.no_header and self.unnamed_columns is not None:
            # Columns are known only by their place, so one more or less would put others in the place of the inputs.
            width = len(sheet.names)
            if width != self.unnamed_columns and (with_target or width != len(names)):
                alternative = "" if with_target else f", or only the {len(names)} input(s) of the model"
                raise InputError(
                    f"{sheet.source} has {width} column(s) and no header, so it is unclear which is which.",
                    f"Give it all {self.unnamed_columns} columns of the training table{alternative}, in order.",
                )
        return sheet

    def predict_sheet(self, sheet: Sheet, fill_missing: bool = False) -> Vector:
        """One prediction for each row. Unless gaps are filled, it is NaN for a blank row between others."""
        problems = Problems(sheet.source)
        columns = read_inputs(sheet, self.inputs, problems)
        gaps = gaps_by_column(columns.values)
        blank = np.zeros(sheet.n_rows, dtype=bool)
        if self.fills(fill_missing):
            note_filling(sheet, gaps)
        elif gaps:
            if len(sheet.names) > 1:  # With one column, a blank row is a missing value.
                blank = empty_rows(sheet, gaps, list(columns.values))
            gaps = {position: rows & ~blank for position, rows in gaps.items() if np.any(rows & ~blank)}
            if gaps:
                hint = "Give --fill-missing to use the training mean." if self.can_fill else "Fill it in."
                problems.errors.append(missing_value_error(sheet, gaps, hint))
        problems.raise_any()
        if not blank.any():
            return self.score(columns.select(slice(None), self.fill_values))
        sheet.notes.append(f"{sheet.source}: {blank.sum()} row(s) without any value get no prediction")
        predictions = np.full(sheet.n_rows, math.nan)
        predictions[~blank] = self.score(columns.select(np.flatnonzero(~blank), self.fill_values))
        return predictions

    def fills(self, asked: bool) -> bool:
        """Whether missing values are filled, given whether the user `asked` for it."""
        if asked and not self.can_fill:
            hint = "Fit the model again with this version of advreg."
            raise InputError("the model was saved without its training means, so it cannot fill missing values.", hint)
        return asked or self.fill_missing

    def score(self, columns: Sequence[Vector | Labels]) -> Vector:
        """The predictions for the values of the inputs. No matrix of indicators is ever formed."""
        effects = map(self.effect, columns, feature_slices(self.inputs))
        predictions = self.intercept + next(effects)
        for effect in effects:
            predictions += effect
        return predictions

    def effect(self, values: Vector | Labels, features: slice) -> Vector:
        """What one input adds to each prediction."""
        coef = self.coef[features]
        if not isinstance(values, Labels):
            return coef[0] * values
        average = self.means[features] @ coef
        return np.append(coef, average)[np.minimum(values.codes, len(coef))]
