"""The figure of `advreg fit --plot`: what the training radius does to the error and to the coefficients."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ..array_types import Matrix, Vector
from ..fitting.validation import CrossValidation
from ..tables.model import Model
from ..tables.study import Study
from .style import PALETTE, house_style, save_figure
from .text import plain
from .ticks import set_round_ticks

# The palette's last colour is grey, which is kept for the columns that are not named.
NAMED_COLUMNS = len(PALETTE) - 1
MOST_GREY_LINES = 300
LONGEST_NAME = 28
# Errors that differ by more than this factor get a logarithmic axis, which spreads out the small ones.
LOG_AXIS_RANGE = 5
RADIUS_LABEL = r"training radius $\delta$"


@dataclass(frozen=True)
class HeldOutCurve:
    """For each training radius, the held-out error without and with an attack."""

    radii: Vector
    risk: Vector
    standard_error: Vector
    adv_risk: Vector


def plot_path(path: Path, study: Study, model: Model, attack: float) -> list[str]:
    """Draws a model of `study`, with held-out rows under an attack of radius `attack`. Returns notes for the user."""
    search = study.radius_search
    if not search.strengths.any():  # No radius changes the model, so any will show that.
        search = study.cross_validate(study.method, "Scoring held-out rows", [0.01, 0.1, 1.0])
    curve = _curve(search, attack, slice(None))
    validation, index = study.validation_at(model.delta)
    chosen = _curve(validation, attack, slice(index, index + 1))
    radii = np.unique([radius for radius in (*curve.radii[np.isfinite(curve.risk)], model.delta) if radius > 0])
    fits = study.training.path(study.method, radii.tolist())
    coefs = np.array([study.as_contrasts(fit.coef, fit.intercept)[0] for fit in fits]).reshape(-1, len(model.coef))

    with house_style():
        figure = Figure(figsize=(10, 6.4), layout="constrained")
        halves = figure.add_gridspec(2, 1)
        top, bottom = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
        error_axes, trade_off_axes = top.subplots(1, 2)
        _draw_errors(error_axes, curve, search.mean_alone, model.delta, attack if study.movable.any() else None)
        _draw_trade_off(trade_off_axes, curve, chosen)
        _draw_coefficients(bottom.subplots(), radii, coefs * study.deviations, study, model)
        for axes in figure.axes:
            set_round_ticks(axes.xaxis)
            set_round_ticks(axes.yaxis)
        return save_figure(figure, [path])


def _curve(validation: CrossValidation, attack: float, part: slice) -> HeldOutCurve:
    columns = validation.strengths, validation.risk(), validation.standard_error(), validation.risk(attack)
    return HeldOutCurve(*(column[part] for column in columns))


def _draw_errors(axes: Axes, curve: HeldOutCurve, mean_alone: float, delta: float, attack: float | None) -> None:
    shown = curve.radii > 0
    radii, risk, error = curve.radii[shown], curve.risk[shown], curve.standard_error[shown]
    axes.plot(radii, risk, color=PALETTE[0], label="no attack, ± 1 standard error")
    axes.fill_between(radii, np.maximum(risk - error, risk / 10), risk + error, color=PALETTE[0], alpha=0.2, lw=0)
    if attack is not None:
        axes.plot(radii, curve.adv_risk[shown], color=PALETTE[1], label=f"attack of radius {attack:.3g}")
    axes.axhline(mean_alone, color="0.4", linestyle=":", label="the mean alone")
    _mark_radius(axes, delta)
    axes.set(xscale="log", xlabel=RADIUS_LABEL, ylabel="mean squared error", title="(a) cross-validated error")
    if _needs_log_axis(np.r_[risk, curve.adv_risk, mean_alone]):
        axes.set_yscale("log")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2)


def _draw_trade_off(axes: Axes, curve: HeldOutCurve, chosen: HeldOutCurve) -> None:
    axes.plot(curve.risk, curve.adv_risk, ".-", color=PALETTE[1], label="one point for each radius")
    axes.plot(chosen.risk, chosen.adv_risk, "o", color="0.2", fillstyle="none", markersize=9, label="this model")
    axes.set(
        xscale="log" if _needs_log_axis(curve.risk) else "linear",
        yscale="log" if _needs_log_axis(curve.adv_risk) else "linear",
        xlabel="error with no attack",
        ylabel="error under attack",
        title="(b) what robustness costs in accuracy",
    )
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2)


def _draw_coefficients(axes: Axes, radii: Vector, effects: Matrix, study: Study, model: Model) -> None:
    """Names the columns with the largest effect in the chosen model. Others that ever enter are grey."""
    chosen_effects = model.coef * study.deviations
    used = np.count_nonzero(chosen_effects)
    total = len(model.coef) - len(study.contrasts)  # A baseline category has no coefficient of its own.
    named = np.argsort(-np.abs(chosen_effects), kind="stable")[: min(used, NAMED_COLUMNS)]
    peaks = np.abs(effects).max(axis=0, initial=0)
    peaks[named] = 0
    others = np.argsort(-peaks, kind="stable")[: min(np.count_nonzero(peaks), MOST_GREY_LINES)]

    features = model.features
    for column, color in zip(named, PALETTE, strict=False):
        # A space of no width keeps a name that starts with an underscore in the legend.
        axes.plot(radii, effects[:, column], color=color, label=f"\u200b{plain(_shortened(features[column]))}")
    if len(others):
        lines = [np.column_stack([radii, effects[:, column]]) for column in others]
        label = f"{np.count_nonzero(peaks):,} more"
        axes.add_collection(LineCollection(lines, colors="0.8", linewidths=0.6, zorder=1, label=label))
    _mark_radius(axes, model.delta)
    axes.set(
        xscale="log",
        xlabel=RADIUS_LABEL,
        ylabel="coefficient × standard deviation",
        title=f"(c) coefficients: {used:,} of {total:,} are non-zero in this model",
    )
    axes.autoscale_view()
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _mark_radius(axes: Axes, delta: float) -> None:
    label = rf"this model, $\delta$ = {delta:.3g}"
    if delta > 0:
        axes.axvline(delta, color="0.2", linestyle="--", linewidth=0.8, label=label)
    else:  # A logarithmic axis has no place for 0.
        axes.plot([], [], linestyle="none", label=f"{label}, is off the axis")


def _needs_log_axis(errors: Vector) -> bool:
    errors = errors[np.isfinite(errors)]
    return bool(errors.min() > 0 and errors.max() > LOG_AXIS_RANGE * errors.min())


def _shortened(name: str) -> str:
    """Long names often differ only at the end, as the categories of one column do."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[-half:]}"
