"""Whatever is swept, the figure that advreg chooses is true and legible."""

import random

import pytest
from figure_checks import assert_legible, assert_panels_show_distinct_curves

import advreg_cli
from advreg_cli.plotting.values import plotted_values


def some(rng, values, most=3):
    """One value more often than not, else a few."""
    chosen = rng.sample(values, 1 if rng.random() < 0.55 else rng.randint(2, min(most, len(values))))
    return [value for value in values if value in chosen]


def strengths(rng, rules):
    if rng.random() < 0.3:
        return {"from": 10 ** rng.randint(-5, -2), "to": 3, "points": rng.choice([3, 5, 11]), "spacing": "log"}
    return some(rng, [0.01, 0.1, 0.5, 20, "1 / sqrt(n)", *rules])


def random_sweep(seed):
    rng = random.Random(seed)
    data = {
        "model": some(rng, ["isotropic", "equicorrelated"]),
        "n": some(rng, [12, 24, 48]),
        rng.choice(["m", "ratio"]): None,
    }
    data["m" if "m" in data else "ratio"] = some(rng, [6, 12, 24, 40] if "m" in data else [0.25, 0.5, 1, 1.5, 3], 5)
    extras = {"sigma2": [0, 0.1, 1], "scaling": ["none", "sqrt", 0.25], "r2": [1, 1e4], "beta": ["random", "sparse"]}
    data |= {key: some(rng, extras[key]) for key in rng.sample(list(extras), rng.randint(0, 2))}
    estimators = [
        "min-norm",
        {"name": "ridge", "penalty": strengths(rng, ["cv"])},
        {"name": "lasso", "penalty": strengths(rng, [])},
        {"name": "adversarial", "p": some(rng, [2, "inf"]), "delta": strengths(rng, ["auto"])},
        {"name": "ridge", "penalty": some(rng, [0.02, 2]), "label": "mine, at $5"},
    ]
    config = {"realizations": rng.choice([1, 2, 2, 3]), "data": data, "estimator": some(rng, estimators, 4)}
    if rng.random() < 0.6:
        config["attack"] = {"p": some(rng, [1, 2, "inf"]), "delta": some(rng, [0.01, 0.1, 1])}
    return config


# An old matplotlib calls names that a new pyparsing has deprecated.
@pytest.mark.filterwarnings("error", "ignore:.* deprecated.* use")
@pytest.mark.parametrize("seed", range(12))
def test_a_random_sweep_gets_a_legible_figure(tmp_path, seed):
    results = advreg_cli.run(random_sweep(seed), out=tmp_path, jobs=1)
    figure = advreg_cli.figure(results, size=(3.25, 2.6) if seed % 3 == 0 else None)
    assert_legible(figure)
    assert_panels_show_distinct_curves(figure)


@pytest.mark.parametrize("seed", range(12, 20))
def test_every_draw_is_behind_one_point_unless_the_figure_says_otherwise(tmp_path, seed):
    """With one draw, each row of the table is a mark, so none may be merged with another or go missing."""
    results = advreg_cli.run(random_sweep(seed) | {"realizations": 1}, out=tmp_path, jobs=1)
    values = plotted_values(results)
    plotted = {value for curve in values.curves for value in curve.columns["median"].tolist()}
    stored = set(results["adv_risk"].tolist())
    assert plotted <= stored
    assert plotted == stored or "Shown: " in values.marks_sentence
