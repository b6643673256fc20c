"""Names for axes, legends and panels. Text from users is escaped, so it never becomes mathematics."""

import math
from collections.abc import Sequence
from typing import Any

from ..attacks import dual_exponent
from ..results.curves import Rows, is_absent

BETA = r"\hat\beta"
QUANTITIES = {
    "risk": "risk",
    "adv_risk": "adversarial risk",
    "norm_1": rf"$\|{BETA}\|_1$",
    "norm_2": rf"$\|{BETA}\|_2$",
    "norm_inf": rf"$\|{BETA}\|_\infty$",
    "norm_q": rf"$\|{BETA}\|_q$",
    "train_mse": "training error",
    "gap": "duality gap",
    "radius": r"training radius $\delta$",
    "zero_residuals": "share of zero residuals",
    "attack_ratio": "real attack / surrogate",
    "peak_ratio": "$m/n$",
    "ratio": "$m/n$",
    "m": "features $m$",
    "n": "training rows $n$",
    "delta": r"attack radius $\delta$",
    "train_delta": r"training radius $\delta$",
    "penalty": r"penalty $\lambda$",
    "p": "attack norm $p$",
    "train_p": "training norm $p$",
}
SYMBOLS = {
    "n": "n",
    "m": "m",
    "ratio": "m/n",
    "asked_ratio": "m/n",
    "r2": "r^2",
    "sigma2": r"\sigma^2",
    "rho": r"\rho",
    "d": "d",
    "penalty": r"\lambda",
    "delta": r"\delta",
    "train_delta": r"\delta_\mathrm{train}",
}
SCALINGS = {"none": "1", "sqrt": r"\sqrt{m}", "sqrtlog": r"\sqrt{\log\,m}"}
ESTIMATORS = {
    "min-norm": "minimum norm",
    "min-l1-norm": r"minimum $\ell_1$ norm",
    "equal-weights": "equal weights",
    "pareto": "Pareto frontier",
}


def plain(text: Any) -> str:
    return str(text).replace("$", r"\$")


def number(value: float) -> str:
    if math.isinf(value):
        return r"\infty"
    digits, _, exponent = f"{value:.6g}".partition("e")
    return digits if not exponent else (rf"{digits}\times" * (digits != "1")) + f"10^{{{int(exponent)}}}"


def ell(p: float) -> str:
    return rf"$\ell_{{{number(p)}}}$"


def quantity_label(name: str, rows: Rows | None = None) -> str:
    """With `rows` that have a single attack norm, the label names it."""
    name, norms = name.removeprefix("predicted_"), [] if rows is None else rows.distinct("p")
    if len(norms) == 1 and name == "adv_risk":
        return f"{ell(norms[0])} adversarial risk"
    if len(norms) == 1 and name == "norm_q":
        return rf"$\|{BETA}\|_{{{number(dual_exponent(norms[0]))}}}$"
    return QUANTITIES.get(name) or (f"${SYMBOLS[name]}$" if name in SYMBOLS else plain(name))


def value_label(key: str, value: Any) -> str:
    if key == "scaling":
        return rf"$\eta = {SCALINGS.get(value, f'm^{{{value}}}')}$"
    if key == "p":
        return f"{ell(value)} attack"
    if key in ("model", "estimator"):
        return ESTIMATORS.get(value) or plain(value)
    if key in SYMBOLS and not isinstance(value, str):
        return f"${SYMBOLS[key]} = {number(value)}$"
    return plain(f"{key} = {value:g}" if isinstance(value, float) else f"{key} = {value}")


def group_label(rows: Rows, keys: Sequence[str]) -> str:
    """What these rows have in common, among `keys`."""
    parts, trained = [], rows.first("estimator") == "adversarial"
    for key in keys:
        if trained and key in ("estimator", "train_p"):
            parts.append(f"{ell(rows.first('train_p'))} training")
        elif not is_absent(value := rows.first(key)):
            parts.append(value_label(key, value))
    return ", ".join(dict.fromkeys(parts))
