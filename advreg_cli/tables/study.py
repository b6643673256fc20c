"""What `advreg fit` computes: the model of a table, and how good it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..array_types import Vector
from ..attacks import adversarial_risk
from ..errors import FitError, InputError
from ..fitting.columns import centre_columns
from ..fitting.methods import Adversarial, Method
from ..fitting.selection import choose_strength, cross_validate, shuffled_folds
from ..fitting.training_set import TrainingSet
from ..fitting.validation import CrossValidation
from ..progress import progress_bar
from .dataset import Dataset
from .inputs import continuous_features, feature_slices
from .model import Model
from .threat import Threat, Units

# Where nobody has stated a radius, models are compared under an attack of this many standard deviations.
USUAL_ATTACK = 0.1
# Beyond this many, the fourth powers behind a standard error may overflow.
LARGEST_ATTACK = 1e20
# Finding where interpolation ends takes a fit with as many non-zero coefficients as rows, which costs far more than
# a sparse one. It is sought only where the fit is no cheaper, or where the table has at most this many rows.
CHEAP_INTERPOLATION_ROWS = 100
# With many more rows than columns, one least-squares fit settles it. That is cheap up to this many columns.
CHEAP_LEAST_SQUARES_COLUMNS = 1000
# Within this share of a square table, interpolation ends at so small a δ that the fits there are many times slower.
NEARLY_SQUARE = 0.05


@dataclass(frozen=True)
class Quality:
    """How well a model predicts. A figure is None if the table is too small for it, or the target is constant."""

    r2: float | None
    train_adv_risk: float
    folds: int | None = None
    held_out_r2: float | None = None
    held_out_risk: float | None = None
    held_out_standard_error: float | None = None
    mean_alone_risk: float | None = None


class Study:
    """One table under one threat. All of its cross-validations use the same folds, so that they can be compared."""

    def __init__(
        self,
        data: Dataset,
        p: float,
        *,
        threat: Threat | None = None,
        standardize: bool = True,
        intercept: bool = True,
        folds: int = 5,
        seed: int = 0,
    ) -> None:
        threat = threat or Threat()
        self.data, self.method, self.seed = data, Adversarial(p), seed
        self.folds = min(folds, len(data.y))
        self.can_cross_validate = (len(data.y) if data.weights is None else np.count_nonzero(data.weights)) > 1
        self.units = threat.units(standardize)
        self.training = TrainingSet(
            data.X,
            data.y,
            intercept=intercept,
            budget=threat.feature_budgets(data.inputs),
            standardize=self.units is Units.DEVIATIONS,
            sample_weight=data.weights,
            fill_missing=data.fill_missing,
        )
        # The features that a real attack moves. Indicators with a budget are only shrunk in training.
        self.movable = continuous_features(data.inputs) & (self.training.budget > 0)
        self.notes: list[str] = []
        self._validations: dict[float, tuple[CrossValidation, int]] = {}

    def choose_delta(self, choice: float | str) -> float:
        """The radius that a number, "cv" or "auto" stands for."""
        if choice == "cv":
            return float(self.radius_search.strengths[self.radius_search.best])
        return choose_strength(self.training, self.method, choice, seed=self.seed)

    def fit(self, delta: float) -> Model:
        data, training = self.data, self.training
        fit = training.fit(self.method, delta)
        coef, intercept = self.as_contrasts(fit.coef, fit.intercept)
        return Model(
            target=data.target,
            inputs=data.inputs,
            coef=coef,
            intercept=intercept,
            p=self.method.p,
            delta=delta,
            scales=training.budget,
            units=self.units,
            objective=fit.objective,
            gap=fit.gap,
            means=training.means,
            fill_missing=data.fill_missing,
            weights_column=data.weights_column,
            unnamed_columns=data.unnamed_columns,
        )

    def as_contrasts(self, coef: Vector, intercept: float) -> tuple[Vector, float]:
        """The same predictions, with the first category as the baseline of each two-valued or fixed column.

        A constant can move between a column's indicators and the intercept, so only their differences mean anything.
        """
        coef = coef.copy()
        for features in self.contrasts:
            intercept += float(coef[features.start])
            coef[features] -= coef[features.start]
        return coef, intercept

    @cached_property
    def contrasts(self) -> list[slice]:
        """The indicators of the columns that are measured against their first category."""
        if not self.training.intercept:
            return []
        inputs, budget = self.data.inputs, self.training.budget
        return [
            features
            for source, features in zip(inputs, feature_slices(inputs), strict=True)
            if len(source.categories) == 2 or (len(source.categories) > 2 and budget[features.start] == 0)
        ]

    def quality(self, model: Model) -> Quality:
        """The fit on the training rows, and the cross-validated error of training at the model's radius."""
        X, y, weights = self.training.filled(self.data.X), self.data.y, self.data.weights
        risk, adv_risk = (
            adversarial_risk(
                X,
                y,
                model.coef,
                p=model.p,
                delta=delta,
                intercept=model.intercept,
                budget=model.attack_budget,
                sample_weight=weights,
            )
            for delta in (0.0, model.delta)
        )
        variance = float(centre_columns(y[:, None], weights).deviations[0]) ** 2
        r2 = 1 - risk / variance if variance else None
        if not self.can_cross_validate:
            return Quality(r2, adv_risk)
        try:
            validation, index = self.validation_at(model.delta)
        except FitError as error:
            self.notes.append(f"the held-out error is unknown: {error.message.rstrip('.')}")
            return Quality(r2, adv_risk)
        held_out = float(validation.risk()[index])
        return Quality(
            r2,
            adv_risk,
            folds=self.folds,
            held_out_r2=1 - held_out / validation.mean_alone if variance else None,
            held_out_risk=held_out,
            held_out_standard_error=float(validation.standard_error()[index]),
            mean_alone_risk=validation.mean_alone,
        )

    def interpolation_radius(self, model: Model) -> float | None:
        """The largest δ at which the fit has no training error; None where finding it would cost more than fitting."""
        n, m = self.data.X.shape
        is_cheap = (
            n <= CHEAP_INTERPOLATION_ROWS
            or m <= min(n / 2, CHEAP_LEAST_SQUARES_COLUMNS)
            or (np.count_nonzero(model.coef) >= min(n, m) / 2 and abs(m - n) > NEARLY_SQUARE * n)
        )
        if not is_cheap:
            return None
        try:
            return self.training.interpolation_radius(model.p)
        except FitError as error:
            self.notes.append(f"the end of interpolation is unknown: {error.message.rstrip('.')}")
            return None

    def attack_radius(self, choice: float | str) -> float:
        """The radius to judge models by: the stated δ or budgets, or else a tenth of a standard deviation.

        A δ from cv or auto is only a means to predict. It may be so small that an attack of that size shows nothing.
        """
        varying = self.movable & (self.deviations > 0)
        if not isinstance(choice, str) and choice > 0:
            radius = choice
        elif self.units is Units.BUDGETS:
            radius = 1.0
        elif self.units is Units.OWN and varying.any():
            radius = float(f"{USUAL_ATTACK * np.median(self.deviations[varying]):.2g}")
        else:
            radius = USUAL_ATTACK
        if np.any(radius * self.training.budget[varying] > LARGEST_ATTACK * self.deviations[varying]):
            problem = f"the attack moves a column by over {LARGEST_ATTACK:g} standard deviations, too far to compare."
            raise InputError(problem, "Give a smaller --delta or --budget.")
        return radius

    @cached_property
    def deviations(self) -> Vector:
        """The standard deviation of each feature. Times a coefficient, it is the size of that feature's effect."""
        return centre_columns(self.training.filled(self.data.X), self.data.weights).deviations

    @cached_property
    def radius_search(self) -> CrossValidation:
        """The held-out errors along the search for the best δ."""
        search = self.cross_validate(self.method, "Choosing δ")
        self._validations[float(search.strengths[search.best])] = search, search.best
        return search

    def validation_at(self, delta: float) -> tuple[CrossValidation, int]:
        """A cross-validation that includes this radius, and the radius's position in it."""
        if delta not in self._validations:
            self._validations[delta] = self.cross_validate(self.method, "Scoring held-out rows", [delta]), 0
        return self._validations[delta]

    def cross_validate(
        self, method: Method, description: str, strengths: Sequence[float] | None = None, *, tune_for: float = 0.0
    ) -> CrossValidation:
        """The best strength is the one with the least held-out error under an attack of radius `tune_for`."""
        if not self.can_cross_validate:
            hint = "Give --delta as a number, and neither --compare nor --plot."
            raise InputError("cross-validation needs at least two rows, and the table has one.", hint)
        with progress_bar(description) as advance:
            return cross_validate(
                self.training,
                method,
                shuffled_folds(self.training.n, self.folds, self.seed),
                strengths,
                attack=(self.method.p, tune_for),
                attacked=self.movable,
                advance=advance,
            )
