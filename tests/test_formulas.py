"""Formulas: the arithmetic is Python's own, and nothing but arithmetic is accepted."""

import math
import pickle

import numpy as np
import pytest

from advreg_cli.errors import InputError
from advreg_cli.formulas import Formula


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(log(m) / n)", math.sqrt(math.log(300) / 20)),
        ("n^-0.5", 20**-0.5),
        ("-n^2", -400),
        ("2^3^2", 512),
        ("m / n * 2", 30),
        ("2 * n^2 + 1", 801),
        ("n ** 2", 400),
        ("1e-3 * n − 1.5E+1", 0.02 - 15),
        ("max(1, n, m / 100) + min(n, pi)", 20 + math.pi),
        ("(n <= 20) + 2 * (m < 300)", 1),
    ],
)
def test_arithmetic(text, expected):
    assert float(Formula(text).evaluate({"n": 20, "m": 300})) == pytest.approx(expected, rel=1e-15)


def test_whole_numbers_take_negative_powers_and_missing_values_stay_missing():
    assert Formula("i^-1").evaluate({"i": np.arange(1, 3)}).tolist() == [1, 0.5]
    np.testing.assert_equal(Formula("x > 1").evaluate({"x": [0, 2, math.nan]}), [0, 1, math.nan])
    np.testing.assert_equal(Formula("1 / x + log(x + 1)").evaluate({"x": [0, -2]}), [math.inf, math.nan])


def test_a_formula_is_its_text():
    formula = Formula(" risk  - sigma2*1e3 / risk")
    assert formula == "risk - sigma2*1e3 / risk"
    assert formula.names == ("risk", "sigma2")
    assert formula.canonical == Formula("risk-(sigma2 * 1000)/risk").canonical
    assert formula.renamed(str.upper) == "RISK - SIGMA2*1e3 / RISK"
    assert pickle.loads(pickle.dumps(formula)).names == formula.names
    with pytest.raises(InputError, match=r"unknown name 'sigma2'.*'sigma'"):
        formula.require_names(["risk", "sigma"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("__import__('os')", "cannot hold"),
        ("open(n)", "no function 'open'"),
        ("n.real", "not a formula"),
        ("n if m else m", "not a formula"),
        ("sqrt(*n)", "not a formula"),
        ("sqrt(x=n)", "not a formula"),
        ("n // 2", "not a formula"),
        ("True", "not a formula"),
        ("", "not a formula"),
        ("n # note", "cannot hold"),
        ("2n", r"2 \* n"),
        ("1j", "lacks an operator"),
        ("0,5", "decimal point"),
        ("log(n, 2)", "one value"),
        ("max(1", "in quotes"),
        ("n * 9^9^9^9", "too large"),
        ("n + 1/0", "too large"),
        ("1e999", "too large"),
        ("n+" * 10**5 + "n", "limit of 200"),
    ],
    ids=lambda value: value[:20],
)
def test_all_else_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Formula(text)


def test_the_deepest_formula_within_the_limit():
    assert float(Formula("-" * 199 + "n").evaluate({"n": 1})) == -1
