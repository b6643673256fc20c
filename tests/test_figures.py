"""What figures draw, read back from their axes. Reference values are numpy's own summaries of the stored table."""

import numpy as np
import pytest
from conftest import ROOT
from figure_checks import (
    assert_legible,
    assert_panels_show_distinct_curves,
    curves,
    legend_texts,
    marks,
    rings,
    solid_lines,
)

import advreg_cli
from advreg_cli import figure
from advreg_cli.plotting.text import as_unicode
from advreg_cli.plotting.values import plotted_values

DATA = {"model": "isotropic", "n": 24, "m": [8, 12, 60]}
STRENGTHS = {"from": 1e-3, "to": 1, "points": 5, "spacing": "log"}


@pytest.fixture
def run(tmp_path):
    return lambda **config: advreg_cli.run({"realizations": 5, "data": DATA} | config, out=tmp_path, jobs=1)


@pytest.fixture(scope="module")
def strengths(tmp_path_factory):
    """The usual comparison: estimators whose strengths have different keys."""
    estimators = [
        {"name": "adversarial", "p": [2, "inf"], "delta": STRENGTHS},
        {"name": ["lasso", "ridge"], "penalty": STRENGTHS},
    ]
    config = {"realizations": 3, "data": DATA | {"m": 40}, "estimator": estimators}
    return advreg_cli.run(config, out=tmp_path_factory.mktemp("strengths"), jobs=1)


def bar_ends(axes):
    return np.array(axes.collections[0].get_segments())[:, :, 1].T


def test_marks_are_medians_and_bars_reach_the_quartiles(run):
    table = run()
    drawn = figure(table)
    low, median, high = np.quantile(table["risk"].reshape(3, -1), [0.25, 0.5, 0.75], axis=1)
    np.testing.assert_allclose(marks(drawn.axes[0])[0].get_xydata(), np.column_stack(([1 / 3, 0.5, 2.5], median)))
    np.testing.assert_allclose(bar_ends(drawn.axes[0]), [low, high])
    assert "median and quartiles of 5 draws" in legend_texts(drawn)

    values = plotted_values(table)
    assert values.marks_sentence.startswith("Marks are medians of 5 draws, and bars reach the quartiles.")
    np.testing.assert_allclose(values.curves[0].columns["upper quartile"], high)
    np.testing.assert_allclose(values.curves[0].columns["prediction"], table["predicted_risk"][::5])


def test_the_mean_of_a_formula_has_standard_errors_and_a_theory_line(run):
    table = run()
    drawn = figure(table, y="risk - sigma2", summary="mean")
    (axes,) = drawn.axes
    excess = (table["risk"] - 1).reshape(3, -1)
    mean, error = excess.mean(axis=1), excess.std(axis=1, ddof=1) / np.sqrt(5)
    np.testing.assert_allclose(marks(axes)[0].get_ydata(), mean)
    np.testing.assert_allclose(bar_ends(axes), [mean - error, mean + error])
    line = solid_lines(axes)[0].get_ydata()
    np.testing.assert_allclose(line[np.isfinite(line)], table["predicted_risk"][::5] - 1)
    assert as_unicode(axes.get_ylabel()) == "risk − σ²"
    assert "mean ± s.e. of 5 draws" in legend_texts(drawn)


def test_negative_values_get_a_linear_axis(run):
    assert figure(run(), y="risk - 100").axes[0].get_yscale() == "linear"


def test_estimators_with_different_keys_share_the_axis_strength(strengths):
    drawn = figure(strengths)
    (axes,) = drawn.axes
    assert "strength" in axes.get_xlabel()
    assert list(curves(axes)) == ["ℓ₂ training", "ℓ∞ training", "lasso", "ridge"]
    medians = np.median(strengths["risk"].reshape(4, 5, 3), axis=2)
    for line, expected in zip(curves(axes).values(), medians, strict=True):
        np.testing.assert_allclose(line.get_xydata(), np.column_stack((np.geomspace(1e-3, 1, 5), expected)))
    assert_panels_show_distinct_curves(drawn)


def test_each_estimator_runs_along_its_own_strength(strengths):
    for settings in ({"x": "norm_1", "along": "train_delta"}, {"x": "penalty"}, {"x": "1 / strength"}):
        assert [len(line.get_xdata()) for line in curves(figure(strengths, **settings).axes[0]).values()] == [5] * 4


def test_layers_get_their_own_colours_and_a_label_that_covers_both_keys(strengths):
    layers = [{"x": "train_delta", "where": {"train_p": 2}}, {"x": "penalty", "where": {"estimator": "ridge"}}]
    drawn = figure(strengths, layers=layers, marks="band")
    assert list(curves(drawn.axes[0])) == ["ℓ₂ training", "ridge"]
    assert as_unicode(drawn.axes[0].get_xlabel()) == "strength (δ or λ)"
    assert_panels_show_distinct_curves(drawn)
    # The medians are the solid lines, so the predictions may not be.
    assert [line.get_linestyle() for line in drawn.axes[0].lines].count("--") == len(solid_lines(drawn.axes[0])) == 2


def test_a_panel_with_two_training_norms_is_not_named_after_one(strengths):
    titles = [axes.get_title() for axes in figure(strengths, columns="estimator").axes]
    assert titles == ["adversarial training", "lasso", "ridge"]


def test_best_keeps_the_strength_with_the_least_median(run):
    table = run(estimator={"name": "ridge", "penalty": STRENGTHS}, figure={"best": {"over": "strength"}})
    medians = np.median(table["risk"].reshape(3, 5, 5), axis=2)
    drawn = figure(table)
    np.testing.assert_allclose(marks(drawn.axes[0])[0].get_ydata(), medians.min(axis=1))
    assert "Tuned at each point" in drawn.texts[0].get_text()
    chosen = marks(figure(table, y="penalty").axes[0])[0].get_ydata()
    np.testing.assert_allclose(chosen, np.geomspace(1e-3, 1, 5)[medians.argmin(axis=1)])


def test_a_formula_is_one_curve_and_a_label_names_its_estimator(run):
    estimators = [
        {"name": "ridge", "penalty": ["1 / n", "cv"]},
        {"name": "ridge", "penalty": 3, "label": "mine"},
    ]
    attack = {"p": "log(n)", "delta": 0.1}
    (axes,) = figure(run(data=DATA | {"m": 8, "n": [20, 40, 80]}, estimator=estimators, attack=attack)).axes
    assert list(curves(axes)) == ["ridge, λ = 1 / n", "ridge, λ by CV", "mine"]
    assert axes.get_xscale() == "log" and axes.get_xticks().tolist() == [20, 40, 80]
    # Cross-validation has no theory, so dots join its marks.
    joined = [line for line in axes.lines if line.get_color() == curves(axes)["ridge, λ by CV"].get_color()]
    assert "--" in [line.get_linestyle() for line in joined]


def test_an_input_is_not_called_a_prediction(run):
    drawn = figure(run(data=DATA | {"beta": "sparse", "nonzeros": 5}), y="nonzeros")
    assert legend_texts(drawn) == ["set in the config"]
    assert drawn.axes[0].get_ylabel() == "nonzeros (as set)"


def test_zeros_on_a_logarithmic_axis_are_shown(run):
    table = run(estimator={"name": "lasso", "penalty": [0, 0.1, 100]}, data=DATA | {"m": 4})
    drawn = figure(table, y="norm_1", xscale="log")
    (axes,) = drawn.axes
    assert (axes.get_xscale(), axes.get_yscale()) == ("symlog", "log")
    assert rings(axes)[0].get_xydata().tolist() == [[100, axes.get_ylim()[0]]]
    assert "exactly 0" in legend_texts(drawn)


def test_zeros_of_the_theory_alone_are_shown_too(run):
    """Without noise, least squares is exact for m < n."""
    (axes,) = figure(run(realizations=0, data=DATA | {"sigma2": 0})).axes
    assert rings(axes)[0].get_xdata().tolist() == [1 / 3, 0.5]


@pytest.mark.parametrize("points", [3, 20])
def test_a_curve_under_another_can_be_seen(run, points):
    """Ridge with a tiny penalty is the minimum-norm fit."""
    data = DATA | {"m": {"from": 40, "to": 97, "points": points}}
    (axes,) = figure(run(data=data, estimator=["min-norm", {"name": "ridge", "penalty": 1e-9}])).axes
    under, over = curves(axes).values()
    showing = [
        line
        for line in axes.lines
        if line.get_color() == under.get_color()
        and line.get_marker() == under.get_marker()
        and (line.get_zorder() > over.get_zorder() or line.get_markersize() > 1.4 * over.get_markersize())
    ]
    assert points // 2 <= len(showing[0].get_xdata()) <= max(points // 2, 3)


@pytest.mark.parametrize(
    ("config", "label", "count"),
    [
        ({"data": {"model": "isotropic", "n": [10, 21, 40], "ratio": [0.33, 2]}}, "training rows", 2),
        ({"data": {"model": "isotropic", "n": [10, 21], "ratio": [0.33, 0.6, 2]}}, "m/n", 2),
        ({"attack": {"p": [2, "inf"], "delta": [0, 1, 2, 3]}}, "attack radius", 6),
        ({"data": DATA | {"m": 4, "scaling": ["none", "sqrt"]}}, "scaling", 1),
        ({"data": DATA | {"m": 4}, "attack": {"p": [1, 2, "inf"], "delta": 1}}, "attack norm", 1),
        ({"data": DATA | {"m": 4}, "estimator": ["min-norm", {"name": "ridge", "penalty": [0.1, 1]}]}, "penalty", 2),
        ({"data": DATA | {"m": 4}, "estimator": ["min-norm", {"name": "ridge", "penalty": 1}]}, "estimator", 1),
    ],
)
def test_any_swept_key_can_be_the_default_axis(run, config, label, count):
    values = plotted_values(run(**config))
    assert len(values.curves) == count
    assert all(label in curve.x_name and len(curve.x) > 1 for curve in values.curves)


def test_a_crowded_panel_says_what_it_leaves_out(run):
    drawn = figure(run(attack={"delta": {"from": 0, "to": 1, "points": 40}}), x="ratio", title="Mine")
    assert drawn.get_suptitle() == "Mine" and len(curves(drawn.axes[0])) == 6
    assert "Shown: 6 of 40 values of attack radius" in drawn.texts[-1].get_text()


def test_a_heat_map_holds_the_medians(run):
    table = run(estimator={"name": "ridge", "penalty": STRENGTHS})
    drawn = figure(table, x="ratio", y="penalty", heat="risk", size=(3.25, 2.4))
    expected = np.median(table["risk"].reshape(3, 5, 5), axis=2).T
    np.testing.assert_allclose(drawn.axes[0].collections[0].get_array().reshape(5, 3), expected)
    assert_legible(drawn)


def test_results_of_format_1_are_drawn():
    drawn = figure(ROOT / "tests/formats/results-1", size=(3.25, 2.4))
    assert_legible(drawn)
    assert_panels_show_distinct_curves(drawn)
