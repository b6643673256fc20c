"""Configs as people type them: the same experiment, or an error that names the place and the cause."""

import os
import random
import re
import subprocess
import sys
from math import inf
from pathlib import Path

import jsonschema
import pytest
import yaml
from conftest import assert_same_table, write

import advreg_cli
from advreg_cli import InputError
from advreg_cli.config.bundled import bundled_configs
from advreg_cli.config.experiment import load_experiment
from advreg_cli.config.schema import config_schema
from advreg_cli.plotting.draw import draw_figure
from advreg_cli.report.claims import check_results

CLEAN = """\
seed: 10
data:
  model: weak-features
  n: 20
  m: 1000
  scaling: sqrt
estimator:
  - min-norm
  - {name: ridge, penalty: 0.001}
attack: {p: .inf, delta: [0.1, 0.2, 0.3]}
"""
DATA = "data: {model: isotropic, n: 10, m: 5}\n"


def load(text, *overrides):
    Path("c.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_experiment("c.yaml", overrides)


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("0.001", "1e-3").replace("1000", "1.0e3"),
        CLEAN.replace(".inf", "inf"),
        CLEAN.replace(".inf", "∞"),
        CLEAN.replace(".inf", "Infinity"),
        CLEAN.replace("sqrt", "Sqrt")
        .replace("weak-features", "Weak_Features")
        .replace("data:", "Data:")
        .replace("  n:", "  N:"),
        CLEAN.replace("seed: 10", "seed: 010"),
        CLEAN.replace("n: 20", "n:\t20\t"),
        CLEAN.replace("[0.1, 0.2, 0.3]", "{from: 0.1, to: 0.3, points: 3}"),
        CLEAN.replace("- min-norm", "- {name: min-norm}") + "realizations: 10\nfigure:\n",
        CLEAN.replace("  n: 20\n", "  <<: {n: 5, m: 7}\n  n: 20\n"),
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
    ],
)
def test_other_spellings_mean_the_same(folder, typed):
    assert load(typed).resolved == load(CLEAN).resolved


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("scaling", "scalling"), r"line 6: data.scalling: unknown key. Did you mean 'scaling'"),
        (CLEAN.replace("penalty", "penalti"), r"line 9: estimator\[1\].penalti: unknown key. Did you mean 'penalty'"),
        (CLEAN.replace("weak-features", "weak-feature"), r"line 3: data.model: .* Did you mean 'weak-features'"),
        (CLEAN.replace("sqrt", "sqr"), r"line 6: data.scaling: .*found 'sqr'. Did you mean 'sqrt'"),
        (CLEAN.replace("0.3]", "-0.3]"), r"line 10: attack.delta: .*found '-0.3'"),
        (CLEAN.replace("0.001", "no"), r"line 9: estimator\[1\].penalty: expected a number, found 'no'"),
        (CLEAN.replace("0.001", "nan"), "expected a number"),
        (CLEAN.replace("n: 20", "n: 20.5"), "line 4: data.n: expected a whole number"),
        (CLEAN.replace(".inf", "0.5"), "attack.p: expected greater than or equal to 1"),
        (CLEAN.replace("  m: 1000\n", "  m: 1000\n  n: 3\n"), "line 6: data.n: this key is already given on line 4"),
        (CLEAN.replace("  m: 1000\n", "  m: 1000\n  ratio: 3\n"), "line 6: data.ratio: both m and ratio"),
        (CLEAN.replace("  n: 20", "\tn: 20"), "line 4: a tab is used as indentation"),
        (CLEAN.replace("m: 1000", "m: [5, 1]").replace("sqrt", "sqrtlog"), "sqrtlog needs m ≥ 2"),
        (CLEAN.replace("  m: 1000\n", ""), "as m or as ratio"),
        (CLEAN.replace("n: 20", "n: {from: 0, to: 5, points: 3, spacing: log}"), "line 4: data.n: .*positive ends"),
        (CLEAN + "figure: {y: adv_rsk}", "line 11: figure.y.*Did you mean 'adv_risk'"),
        (CLEAN + "figure: {colums: p}", "line 11: figure.colums: unknown key. Did you mean 'columns'"),
        (CLEAN + "claims: [{says: x, of: risk}]", "needs `at_least`"),
        ("data: {model:isotropic}", "space after the colon"),
        ("data: {model: random-features, n: 9, m: 9}\nattack: {p: inf, delta: 1}", "line 2: attack: .*p must be 2"),
        ("data: {model: projection, n: 9, m: 9}\nestimator: min-l1-norm", "takes only the estimator min-norm"),
        ("", "empty"),
        ("- 1", "expected keys and values"),
        (b"title: caf\xe9\n", "UTF-8"),
        ("a: " + "[" * 50_000, "nest(ed deeper|ing depth)"),
        ("# " + "x" * 1_000_001, "larger than the limit"),
        (
            "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]\n" for i in range(12)),
            "aliases",
        ),
        ("data: &a {model: *a}", "aliases"),
        (
            "data: {model: isotropic, n: {from: 1, to: 9999, points: 9999}, m: {from: 1, to: 999, points: 999}}",
            "grid has",
        ),
        (
            "data: {model: isotropic, n: {from: 1, to: 999, points: 999}, m: {from: 0, to: 999, points: 999}}"
            "\nrealizations: 99",
            "rows, above",
        ),
        (DATA + "realizations: 1e9", "rows, above the limit"),
        (DATA + "estimator: {name: ridge, penalty: 1 / nn}", "line 2: estimator.penalty: .*'nn'.*Did you mean 'n'"),
        (DATA + "estimator:\n  name: ridge\n  penalty:\n  - 1\n  - m - n", "line 4: .*m - n is -5 at m = 5"),
        (DATA + "estimator: {name: ridge, penalty: 1 / (n - 10)}", "line 2: .*expected a finite number.* at n = 10"),
        (DATA + "estimator: {name: ridge, penalty: 1-10}", "The formula 1-10 is -9"),
        (DATA + "estimator: {name: ridge, penalty: n^9^9^9}", "line 2: .*too large"),
        (DATA + "estimator: {name: ridge, penalty: [max(1, n), cv]}", r"penalty\[0\]: .*in quotes"),
        (DATA + "estimator: {name: ridge, penalty: max(1, n)}", "line 2: .*in quotes"),
        (DATA + "estimator: {name: ridge, penalty: 0,5}", "decimal point"),
        (DATA + "estimator: {name: ridge, penalty: [0,1, 0,5]}", "decimal point"),
        (DATA + "estimator: {name: ridge, penalty: auto}", "found 'auto'. It may also be cv"),
        (DATA + "estimator: {name: ridge, penalty: 1, label: [a, b]}", "estimator.label"),
        (DATA + "attack: {delta: __import__(os)}", "line 2: attack.delta: a formula has no function"),
        ("data: {model: [isotropic, weak-features], n: 9, m: 9}\nattack: {delta: 1 * r2}", "unknown name 'r2'"),
        (DATA.replace("10", "1") + "estimator: {name: ridge, penalty: cv}", "at least 2 training rows"),
        (DATA + "figure: {y: risk - sigma}", "line 2: figure.y.*Did you mean 'sigma2'"),
        (DATA + "figure: {y: risk.real}", "line 2: figure.y.*not a formula"),
        # Keys that would have no effect, or another than it seems.
        (DATA.replace("}", ", beta: random, nonzeros: 3}"), "data.nonzeros: this key has no effect"),
        ("data: {model: random-features, n: 9, m: 9, attack_points: 9}", "no effect: the config has no attack"),
        (DATA + "estimator: {name: adversarial, p: 2, delta: cv, unit: zero}", "estimator.unit: .*no effect"),
        (DATA + "estimator: {name: adversarial, p: 2, delta: 2, unit: interpolation}", "no fit interpolates"),
        (DATA + "estimator: {name: ridge, penalty: 1}\nattack: {delta: train}", "line 3: .*ridge has none"),
        (DATA + "estimator: {name: adversarial, p: 2, delta: cv}\nattack: {delta: train}", "absolute units"),
        (DATA + "attack: {delta: {from: 0, to: 1, points: 1}}", "one point cannot hold both"),
        (DATA + "also: [{}]", r"also\[0\]: this entry changes nothing"),
        (DATA + "also: [{data: {m: 3, ratio: 2}}]", "both m and ratio"),
        (DATA + "realizations: 0\nmeasure: numpy.linspace", "no fit to measure"),
        (DATA + "measure: numpy.sum2", "line 2: measure"),
        (DATA + "measure: numpy.ndim", "the four arguments"),
        (DATA + "claims: [{says: x, of: risk, best: {over: delta}, at_most: 1}]", "nothing to choose from"),
        (DATA + "claims: [{says: x, of: risk, best: {over: risk}, at_most: 1}]", "needs a key of the sweep"),
    ],
    ids=lambda value: repr(value)[-40:],
)
def test_mistakes_are_named(folder, text, message):
    with pytest.raises(InputError, match=f"^c.yaml.*{message}"):
        load(text)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a cap on memory")
def test_sizes_past_a_limit_are_refused_within_a_cap_on_memory_and_time(folder):
    million = "{from: 1, to: 1e6, points: 1000000}"
    texts = [
        "data: {model: isotropic, n: 20, m: {from: 1, to: 1e9, points: 900000000}}",
        f"data: {{model: isotropic, n: 20, m: [{', '.join([million] * 500)}]}}",
        f"data: {{model: isotropic, n: {million}, m: {million}, r2: {million}, sigma2: {million}}}",
        DATA + f"attack: [{', '.join([f'{{delta: {million}}}'] * 500)}]",
        DATA + "estimator: {name: ridge, penalty: {from: 1/n, to: n, points: 1e12}}",
        f"realizations: 0\ndata: {{model: isotropic, n: 20, m: {million}}}\nalso: [{'{data: {n: 3}}, ' * 99}]",
        # Within the limits on counts, but not within the memory.
        f"realizations: 1\ndata: {{model: isotropic, n: 20, m: {million}}}",
        DATA + "realizations: 9e6",
        f"data: {{model: isotropic, n: 9, m: 9, beta: {'i' * 100_000}}}\nrealizations: 1e5",
    ]
    for index, text in enumerate(texts):
        write(f"c{index}.yaml", text)
    program = """if True:
        import glob, resource, advreg_cli
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        for file in sorted(glob.glob("*.yaml")):
            try:
                advreg_cli.run(file)
            except advreg_cli.InputError as error:
                print(error)
    """
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    messages = subprocess.check_output([sys.executable, "-c", program], text=True, env=environment).splitlines()
    assert len(messages) == len(texts)
    for index, message in enumerate(messages):
        assert re.match(f"c{index}.yaml.*above the limit", message)


def test_also_changes_each_entry_and_drops_keys_that_another_model_lacks(folder):
    listed = "data: [{model: isotropic, n: 10, m: 5}, {model: latent, n: 10, m: 6}]\nalso: [{data: {n: 20}}]"
    assert [(data.name, data.n, data.m) for data in load(listed).sweeps[1].data] == [
        ("isotropic", 20, 5),
        ("latent", 20, 6),
    ]
    first = load(DATA + "also: [{data: {model: weak-features}}]")
    assert load_experiment(first.resolved).resolved == first.resolved


def test_overrides(folder):
    resolved = load(CLEAN, "data.ratio=[1, 2]", "estimator.penalty=1e-2", "attack.p=∞", "realizations=3").resolved
    assert resolved["data"]["ratio"] == [1, 2] and "m" not in resolved["data"]
    assert resolved["estimator"] == [{"name": "min-norm"}, {"name": "ridge", "intercept": False, "penalty": 0.01}]
    assert (resolved["attack"]["p"], resolved["realizations"]) == ("inf", 3)
    assert load(CLEAN, "estimator.ridge.penalty=2").resolved == load(CLEAN, "estimator.1.penalty=2").resolved
    assert load(DATA, "estimator=ridge", "estimator.penalty=2").resolved["estimator"]["penalty"] == 2
    for override, message in (
        ("data.n=x", "--set data.n=x: data.n: expected"),
        ("estimator.delta=1", "no entry"),
        ("n", "KEY=VALUE"),
    ):
        with pytest.raises(InputError, match=message):
            load(CLEAN, override)


def test_each_model_takes_the_keys_that_it_has(folder):
    (sweep,) = load("data: {model: [isotropic, equicorrelated], n: 10, ratio: [0.5, 0.52, 2], rho: [0.1, 0.2]}").sweeps
    assert [(data.name, data.m) for data in sweep.data] == [("isotropic", 5), ("isotropic", 20)] + [
        ("equicorrelated", m) for m in (5, 5, 20, 20)
    ]


def test_a_stored_config_runs_again_to_the_same_table(folder):
    first = advreg_cli.run(write("c.yaml", CLEAN + "title: 695e0514\nalso: [{realizations: 0, data: {ratio: 3}}]"))
    again = advreg_cli.run(advreg_cli.load("c").meta["config"], out="other")
    assert again.meta["config"] == first.meta["config"] and again.meta["config"]["title"] == "695e0514"
    assert_same_table(first, again)
    assert again["p"][0] == inf


def test_the_schema_takes_the_bundled_configs_and_refuses_an_unknown_key():
    schema = config_schema()
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for path in bundled_configs().values():
        validator.validate(yaml.safe_load(path.read_text(encoding="utf-8")))
    assert validator.is_valid(yaml.safe_load(CLEAN.replace("0.001", "[cv, 1 / n], label: tuned") + "measure: a.py:f"))
    assert not validator.is_valid(yaml.safe_load(CLEAN.replace("scaling", "scalling")))


RICH = """\
realizations: 2
data: {model: [latent, isotropic], n: [6, 9], ratio: {from: 0.5, to: 2, points: 3, spacing: log},
  sigma2: 0.5, scaling: [none, sqrt]}
estimator: [min-norm, {name: [lasso, ridge], penalty: [0.1, 1/n], label: mine},
  {name: adversarial, p: inf, delta: [0, 0.1], unit: absolute}]
attack: {p: [1, inf], delta: [0, 0.2]}
also: [{realizations: 0, data: {n: 7}}]
figure: {yscale: log, xscale: log, ylim: [0.1, 9], columns: p, where: {n: 6, scaling: none, delta: {from: 0}},
  panels: [{y: [adv_risk], theory: [line, band], summary: mean, best: {over: strength, by: risk}},
    {layers: [{x: ratio, y: delta, heat: risk}, {x: risk - sigma2, y: adv_risk, along: ratio}]}]}
claims: [{says: x, of: {risk: 1, m: -1}, along: ratio, at: [1, 2], take: max,
  versus: {over: {to: 1}, take: slope}, steps: n, at_most: 3}]
"""
NUMBERS = ["0", "-1", "1", "2", "1e-300", "1e300", "inf", "nan", "1/n", "n-m", "1/0", "risk/gap", "2*model"]
SHAPES = ["no", "x", "''", "~", "[]", "{}", "[[1]]", "{a: b}", "[0, 1]", "$x^$", "os.path", "a.py:f"]
COLUMNS = ["p", "m", "n", "estimator", "scaling", "model", "train_delta", "strength", "gap", "status", "realization"]
WORDS = ["rho", "null_risk", "predicted_risk", "label", "cv", "auto", "zero", "train", "argmin", "linear"]
KINDS = ["diabetes", "projection", "random-features", "weak-features", "pareto"]
TOKENS = NUMBERS + SHAPES + COLUMNS + WORDS + KINDS


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(2))
def test_generated_configs_give_a_result_or_a_clear_error(folder, seed):
    rng, outcomes = random.Random(seed), set()
    words = list(re.finditer(r"(?<=: )[\w.-]+|(?<=\[)[\w.-]+", RICH))
    for _ in range(40):
        text = RICH
        for word in sorted(rng.sample(words, rng.choice([1, 1, 2])), key=lambda word: -word.start()):
            text = text[: word.start()] + rng.choice(TOKENS) + text[word.end() :]
        try:
            results = advreg_cli.run(write("c.yaml", text), jobs=1)
            check_results(results)
            draw_figure(results)
        except InputError:
            outcomes.add("error")
        else:
            outcomes.add("result")
    assert outcomes == {"error", "result"}
