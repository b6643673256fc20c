"""What figures draw, read back from their axes; and what claims decide on tables made for the purpose."""

import numpy as np
import pytest

import advreg_cli
from advreg_cli.plotting.draw import draw_figure
from advreg_cli.report.claims import check_results
from advreg_cli.results.curves import Rows

DATA = {"model": "isotropic", "n": 12, "m": [4, 12, 30]}


@pytest.fixture
def run(tmp_path):
    return lambda **config: advreg_cli.run({"realizations": 5, "data": DATA} | config, out=tmp_path, jobs=1)


def marks(axes):
    return [line for line in axes.lines if line.get_linestyle() == "None" and line.get_marker() not in ("_", "None")]


@pytest.mark.parametrize("realizations", [1, 6])
def test_marks_are_medians_and_bars_reach_the_quartiles(run, realizations):
    table = run(realizations=realizations)
    (axes,) = draw_figure(table).axes
    low, median, high = np.quantile(table["risk"].reshape(3, -1), [0.25, 0.5, 0.75], axis=1)
    np.testing.assert_allclose(marks(axes)[0].get_xydata(), np.column_stack(([1 / 3, 1, 2.5], median)))
    np.testing.assert_allclose(np.array(axes.collections[0].get_segments())[:, :, 1].T, [low, high])
    inside = (median > axes.get_ylim()[0]) & (median < axes.get_ylim()[1])
    assert inside.sum() + sum(len(line.get_xdata()) for line in marks(axes)[1:]) == 3


def test_zeros_on_a_logarithmic_axis_are_shown(run):
    figure = draw_figure(
        run(
            estimator={"name": "lasso", "penalty": [0, 0.1, 100]},
            data=DATA | {"m": 4},
            figure={"y": "norm_1", "xscale": "log"},
        )
    )
    (axes,) = figure.axes
    assert (axes.get_xscale(), axes.get_yscale()) == ("symlog", "log")
    assert marks(axes)[1].get_xydata().tolist() == [[100, axes.get_ylim()[0]]]
    assert "exactly 0" in [text.get_text() for text in figure.legends[0].texts]


@pytest.mark.parametrize(
    ("config", "label", "curves"),
    [
        ({"data": {"model": "isotropic", "n": [10, 21, 40], "ratio": [0.33, 2]}}, "training rows", 2),
        ({"data": {"model": "isotropic", "n": [10, 21], "ratio": [0.33, 0.6, 2]}}, "m/n", 2),
        ({"attack": {"p": [2, "inf"], "delta": [0, 1, 2, 3]}}, "attack radius", 6),
        ({"data": DATA | {"m": 4, "scaling": ["none", "sqrt"]}}, "scaling", 1),
        ({"data": DATA | {"m": 4}, "attack": {"p": [1, 2, "inf"], "delta": 1}}, "attack norm", 1),
        ({"data": DATA | {"m": 4}, "estimator": ["min-norm", {"name": "ridge", "penalty": [0.1, 1]}]}, "penalty", 2),
    ],
)
def test_any_swept_key_can_be_the_default_axis(run, config, label, curves):
    (axes,) = draw_figure(run(**config)).axes
    assert label in axes.get_xlabel()
    assert len(marks(axes)) == curves and all(len(line.get_xdata()) > 1 for line in marks(axes))


def test_zeros_of_the_theory_alone_are_shown_too(run):
    (axes,) = draw_figure(run(realizations=0, data=DATA | {"sigma2": 0})).axes
    assert marks(axes)[0].get_xdata().tolist() == [1 / 3, 1]


def test_a_crowded_panel_says_what_it_leaves_out(run):
    attack = {"delta": {"from": 0, "to": 1, "points": 40}}
    figure = draw_figure(run(attack=attack, figure={"x": "ratio", "title": "Mine"}))
    assert figure.get_suptitle() == "Mine" and figure.axes[0].get_title().startswith("6 of 40 values of attack radius")
    assert len(figure.axes[0].collections) == 6


def test_quartiles_ignore_missing_values():
    table = {"x": np.repeat([1, 2], 4), "realization": np.tile(np.arange(4), 2)}
    summary = Rows(table).summarise(np.array([3, np.nan, 1, 2, *[np.nan] * 4]), "x")
    np.testing.assert_array_equal(summary[1:], [[1.5, np.nan], [2, np.nan], [2.5, np.nan]])


@pytest.mark.parametrize(
    ("claim", "verdict", "measured"),
    [
        ({"of": "risk", "take": "slope", "at_least": -1.01}, "pass", (-1, -1)),
        ({"of": "risk", "at": 10.5, "versus": {"at": 1}, "at_least": 0.2}, "fail", (0.1, 0.1)),
        ({"of": {"risk": 1, "m": 2}, "steps": "ratio", "at_least": 1}, "pass", (2, 5)),
        ({"of": "m", "at_most": 25, "share": 0.6}, "pass", (10, 100)),
        ({"of": "m", "at_most": 25, "printed": True}, "refuted", (10, 100)),
        ({"of": "m", "at_most": 250, "printed": True}, "fail", (10, 100)),
        ({"of": "risk", "take": "argmin", "at_most": 10}, "pass", (10, 10)),
        ({"of": "risk", "at": 5, "at_most": 9}, "undecided", None),
        ({"of": "risk", "over": {"from": 2, "to": 100}, "at_most": 9, "printed": True}, "undecided", None),
        ({"of": "risk", "over": {"from": 2}, "take": "slope", "at_most": 9}, "undecided", None),
        ({"of": "risk", "where": {"n": [10, 20]}, "at_most": 9}, "undecided", None),
        ({"of": "gap", "at_most": 9}, "undecided", None),
        ({"of": "risk", "steps": "n", "at_most": 9}, "undecided", None),
    ],
)
def test_verdicts(run, claim, verdict, measured):
    """Equal weights on weak features have the risk 1/m exactly."""
    data = {"model": "weak-features", "n": 10, "ratio": [1, 2, 10]}
    (found,) = check_results(run(data=data, estimator="equal-weights", claims=[claim | {"says": "so"}]))
    assert (found.verdict, found.measured) == (verdict, measured and pytest.approx(measured))


def test_a_failed_fit_leaves_a_claim_undecided(run):
    table = run(claims=[{"says": "so", "of": "risk", "at_least": 0}])
    table["status"] = np.array(["failed", *table["status"][1:]])
    (found,) = check_results(table)
    assert found.verdict == "undecided" and "1 of its rows" in found.reason
