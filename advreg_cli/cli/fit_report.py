"""What `advreg fit` prints and writes."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from ..tables.comparison import Comparison, as_good_as_the_best, compare
from ..tables.inputs import feature_slices
from ..tables.saved_model import model_as_json, save_model
from ..tables.study import Study
from ..tables.threat import Units
from .output import print_table

# Up to this many coefficients, all are listed. Of more, the non-zero ones are, up to LONGEST_LIST.
SHORT_MODEL = 30
LONGEST_LIST = 60


class FitReport:
    """The model of a study at the radius that `choice` stands for, with the figures that describe it."""

    def __init__(self, study: Study, choice: float | str) -> None:
        self.study, self.choice = study, choice
        self.model = study.fit(study.choose_delta(choice))
        self.quality = study.quality(self.model)
        self.zero_delta = study.training.zero_strength(study.method)
        self.interpolation_delta = study.interpolation_radius(self.model)
        self.comparison: list[Comparison] = []
        study.notes += self._cautions()

    @property
    def attack_delta(self) -> float:
        return self.study.attack_radius(self.choice)

    def add_comparison(self) -> None:
        self.comparison = compare(self.study, self.model.delta, self.attack_delta)

    def save(self, path: Path) -> None:
        save_model(self.model, path)

    def plot(self, path: Path) -> None:
        from ..plotting.path import plot_path

        self.study.notes += plot_path(path, self.study, self.model, self.attack_delta)

    def as_json(self) -> dict[str, object]:
        report = model_as_json(self.model) | asdict(self.quality)
        report["rows"] = len(self.study.data.y)
        report["zero_delta"] = self.zero_delta
        report["interpolation_delta"] = self.interpolation_delta
        report["fixed_columns_fit_exactly"] = bool(self.study.training.fixed_columns_fit_exactly)
        if self.comparison:
            report["comparison_delta"] = self.attack_delta
            report["comparison"] = [row._asdict() for row in self.comparison]
        return report

    def print(self) -> None:
        self._print_coefficients()
        self._print_summary()
        if self.comparison:
            self._print_comparison()

    def _cautions(self) -> list[str]:
        model, held_out_r2 = self.model, self.quality.held_out_r2
        if self.study.training.fixed_columns_fit_exactly:
            return ["the fixed columns alone fit the rows exactly, so no attack has any effect on this fit"]
        if self.quality.r2 is None:
            return [f"the target {model.target!r} is the same in every row"]
        attacked = model.scales > 0
        if attacked.any() and not model.coef[attacked].any() and self.choice != "cv":
            if model.units is Units.BUDGETS:
                return ["against an attacker this strong, the best model ignores every column that can move"]
            which = "every coefficient" if attacked.all() else "every coefficient but the fixed ones"
            return [f"{which} is 0 at this radius; try --delta cv or a smaller radius"]
        if held_out_r2 is not None and held_out_r2 <= 1e-9:
            return ["on held-out rows the model is no better than the mean alone"]
        return []

    def _print_coefficients(self) -> None:
        """A short model in the table's order. A long one by size of effect, without its zeros."""
        model, labels = self.model, self._coefficient_labels()
        is_long = len(labels) > SHORT_MODEL
        shown = list(labels)
        if is_long:
            effects = np.abs(model.coef) * self.study.deviations
            shown = sorted(np.flatnonzero(model.coef).tolist(), key=lambda feature: -effects[feature])[:LONGEST_LIST]
        columns = {
            "column": [*(labels[feature] for feature in shown), "(intercept)"],
            "coefficient": [f"{value:.6g}" for value in (*model.coef[shown], model.intercept)],
        }
        if is_long:
            columns["effect of one standard deviation"] = [*(f"{effect:.3g}" for effect in effects[shown]), ""]
        if model.units is Units.BUDGETS or not model.scales.all():
            moves = model.delta * model.attack_budget
            texts = [f"{moves[feature]:.4g}" if self.study.movable[feature] else "fixed" for feature in shown]
            columns["can move by"] = [*texts, ""]
        print_table([list(columns), *zip(*columns.values(), strict=True)])
        if is_long:
            used = int(np.count_nonzero(model.coef))
            rest = {"with a smaller effect": used - len(shown), "of 0": len(labels) - used}
            if counts := [f"{count:,} coefficient(s) {kind}" for kind, count in rest.items() if count]:
                print(f"Not shown: {' and '.join(counts)}. --json lists them all.")

    def _coefficient_labels(self) -> dict[int, str]:
        """The name of each feature, except the baseline categories that others are measured against."""
        inputs, labels = self.model.inputs, dict(enumerate(self.model.features))
        baselines = {features.start for features in self.study.contrasts}
        for source, features in zip(inputs, feature_slices(inputs), strict=True):
            if features.start in baselines:
                del labels[features.start]
                for feature in range(features.start + 1, features.stop):
                    labels[feature] += f" (against {source.categories[0]})"
        return labels

    def _print_summary(self) -> None:
        model, quality = self.model, self.quality
        how = f" ({self.choice})" if isinstance(self.choice, str) else ""
        held_out = "unknown"
        if quality.held_out_risk is not None and quality.held_out_standard_error is not None:
            held_out = _with_error(quality.held_out_risk, quality.held_out_standard_error)
            held_out += f" over {quality.folds} folds; the mean alone has {_rounded(quality.mean_alone_risk or 0.0, 4)}"
        objective = f"{model.objective:.6g}"
        if model.delta > 0 and model.coef[model.scales != model.attack_budget].any():
            objective += ", which also shrinks the categories that are not --fixed"

        lines = {
            "rows": str(len(self.study.data.y)),
            "R² on the training rows": "unknown" if quality.r2 is None else f"{quality.r2:.4f}",
            "R² on held-out rows": "unknown" if quality.held_out_r2 is None else f"{quality.held_out_r2:.4f}",
            "held-out mean squared error": held_out,
            "attack norm p": f"{model.p:g}",
            "delta": f"{model.delta:.6g}{how}, in {model.units}",
        }
        if self.interpolation_delta:
            lines["interpolation ends at delta"] = f"{self.interpolation_delta:.6g}"
        if self.zero_delta:
            what = "all coefficients are 0" if model.scales.all() else "only fixed columns are left"
            lines[f"{what} from delta"] = f"{self.zero_delta:.6g}"
        lines["training error under attack"] = f"{quality.train_adv_risk:.6g}"
        lines["objective"] = objective
        lines["duality gap"] = f"{model.gap:.1e}"
        print()
        print_table(list(lines.items()))

    def _print_comparison(self) -> None:
        study = self.study
        print(f"\nHeld-out mean squared error ± its standard error, over {study.folds} folds.")
        if study.movable.any():
            print(f"The attack has p = {self.model.p:g} and radius {self.attack_delta:.6g}, in {study.units}.")
        else:
            print("There is no column that an attack can move.")
        best = as_good_as_the_best(self.comparison)
        lines = [
            (
                row.method,
                "" if row.strength is None else f"{row.strength:.3g}",
                _with_error(row.risk, row.standard_error),
                _with_error(row.adv_risk, row.adv_standard_error),
                "*" if row in best else "",
            )
            for row in self.comparison
        ]
        print_table([("method", "strength", "risk", "adversarial risk", ""), *lines])
        print("* is within one standard error of the best under attack.")


def _with_error(value: float, standard_error: float) -> str:
    return f"{_rounded(value, 4)} ± {_rounded(standard_error, 2)}"


def _rounded(value: float, digits: int) -> str:
    """To so many significant digits, but 84590 rather than 8.459e+04."""
    return f"{float(f'{value:.{digits}g}'):.8g}"
