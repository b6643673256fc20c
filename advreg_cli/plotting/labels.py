"""The words on axes, in legends and over panels, made from the declarations of the columns."""

from collections.abc import Sequence

from ..attacks import dual_exponent
from ..formulas import Formula
from ..results.columns import CHOSEN_ON_EACH_DRAW, STRENGTH_KEYS
from ..results.curves import Rows, Setting, is_absent
from .formula_labels import formula_label
from .text import digits_to_tell_apart, number, plain, users_text

# Together these keys say which estimator a row belongs to, whatever its strength.
ESTIMATOR_KEYS = ("estimator", "label", "train_p")
SCALINGS = {"none": "1", "sqrt": r"\sqrt{m}", "sqrtlog": r"\sqrt{\log\,m}"}
ESTIMATORS = {
    "adversarial": "adversarial training",
    "min-norm": "minimum norm",
    "min-l1-norm": r"minimum $\ell_1$ norm",
    "equal-weights": "equal weights",
    "sqrt-lasso": "square-root lasso",
    "pareto": "Pareto frontier",
}


def quantity_label(name: str, rows: Rows) -> str:
    """The label of a column or a formula. It names the attack's norm, or the kind of strength, if `rows` have one."""
    column = rows.describe(name)
    if not name.isidentifier() and name not in rows.keys:
        return formula_label(Formula(name), lambda variable: _variable_label(variable, rows))
    if column.value_of and column.label == rows.describe(column.value_of).label:
        label = quantity_label(column.value_of, rows)
        if column.role == "input":
            return label
        return f"predicted {label}" if name == rows.describe(column.value_of).prediction else f"{label} ({name})"
    if name in ("adv_risk", "norm_q") and len(norms := rows.distinct("p")) == 1 and not isinstance(p := norms[0], str):
        return f"{_ell(p)} {column.label}" if name == "adv_risk" else rf"$\|\hat\beta\|_{{{_tex(dual_exponent(p))}}}$"
    if name == "strength" and len(keys := _strength_keys(rows)) == 1:
        return rows.describe(keys[0]).label
    if name == "train_delta" and len(units := rows.distinct("unit")) == 1 and units != ["absolute"]:
        return f"{column.label} (unit: {plain(units[0])})"
    return column.label or plain(name)


def axis_label(names: Sequence[str], rows: Rows) -> str:
    """One label for an axis that carries all these quantities."""
    names = list(dict.fromkeys(names))
    if len(names) > 1:
        names = list(dict.fromkeys(rows.describe(name).value_of or name for name in names))
    if len(names) > 1 and set(names) <= {"strength", *STRENGTH_KEYS}:
        names = ["strength"]
    if set(names) == {"risk", "adv_risk"}:
        names = ["risk"]
    return ", ".join(dict.fromkeys(quantity_label(name, rows) for name in names))


def _strength_keys(rows: Rows) -> list[str]:
    return [key for key in STRENGTH_KEYS if rows.distinct(key)]


def _variable_label(name: str, rows: Rows) -> str:
    """Inside a formula, a symbol reads better than words."""
    if name == "strength":
        symbols = {"penalty": r"$\lambda$", "train_delta": r"$\delta$"}
        keys = _strength_keys(rows)
        return symbols[keys[0]] if len(keys) == 1 else name
    symbol = rows.describe(name).symbol
    return f"${symbol}$" if symbol else quantity_label(name, rows)


def _tex(value: float) -> str:
    return f"{value:.4g}".replace("inf", r"\infty")


def _ell(p: float) -> str:
    return rf"$\ell_{{{_tex(p)}}}$"


class Namer:
    """Names groups of rows by their settings, in the same words wherever they stand in one figure.

    Parameters
    ----------
    rows : Rows
        All rows of the figure. Numbers get as many digits as tell their settings apart.
    is_math : bool
        Whether the user's own text may hold mathematics.
    """

    def __init__(self, rows: Rows, is_math: bool) -> None:
        self.rows, self.is_math = rows, is_math
        self._digits: dict[str, int] = {}
        # The radii of training and of the attack are both δ, unless a figure has both.
        has_both_radii = bool(rows.distinct("p") and rows.distinct("train_delta"))
        self._symbols = {rows.describe("delta").symbol: r"\delta_\mathrm{attack}"}
        if not has_both_radii:
            self._symbols = {rows.describe("train_delta").symbol: r"\delta"}

    def own(self, text: str | None) -> str:
        """A title or a label that the user wrote."""
        return users_text(text or "", self.is_math)

    def group(self, rows: Rows, keys: Sequence[str]) -> str:
        """What these rows have in common, among `keys`. The estimator and its keys come first."""
        names_estimator = any(key in ESTIMATOR_KEYS for key in keys)
        parts = [self._estimator(rows, keys)] if names_estimator else []
        for key in sorted(keys, key=lambda key: rows.describe(key).section != "estimator"):
            if key not in ESTIMATOR_KEYS and not is_absent(value := rows.first(key)):
                parts.append(self.setting(key, value))
        return ", ".join(dict.fromkeys(filter(None, parts)))

    def _estimator(self, rows: Rows, keys: Sequence[str]) -> str:
        names, labels, norms = (_only_setting(rows, key) for key in ESTIMATOR_KEYS)
        if labels is not None and ("label" in keys or "estimator" in keys):
            # One label may cover several estimators, as in {name: [ridge, lasso], label: penalised}.
            labelled = self.rows.subset(self.rows["label"] == labels)
            if len(labelled.split(ESTIMATOR_KEYS)) == 1 or names is None:
                return self.own(str(labels))
            return f"{self.own(str(labels))}, {self._built_in_name(names, norms)}"
        if names is None:
            return "" if norms is None else self.setting("train_p", norms)
        return self._built_in_name(names, norms)

    def _built_in_name(self, name: Setting, p: Setting | None) -> str:
        if p is None:
            return self.value("estimator", name)
        if name == "adversarial" and not isinstance(p, str):
            return f"{_ell(p)} training"
        return f"{self.value('estimator', name)}, {self.setting('train_p', p)}"

    def setting(self, key: str, value: Setting) -> str:
        """A key with its value, such as "δ = 0.1"."""
        if key in ("model", "estimator", "label"):
            return self.value(key, value)
        if key == "p" and not isinstance(value, str):
            return f"{_ell(value)} attack"
        symbol = self.rows.describe(key).symbol
        symbol = self._symbols.get(symbol, symbol)
        name = f"${symbol}$" if symbol else plain(key)
        if symbol and value in CHOSEN_ON_EACH_DRAW:
            return f"{name} by CV" if value == "cv" else f"{name} by the {value} rule"
        return f"{name} = {self.value(key, value)}"

    def value(self, key: str, value: Setting) -> str:
        """A key's value alone. A formula goes by its text."""
        if key == "scaling":
            return f"${SCALINGS.get(str(value)) or f'm^{{{float(value):g}}}'}$"
        if key == "label":
            return self.own(str(value))
        if isinstance(value, str):
            return ESTIMATORS[value] if key == "estimator" and value in ESTIMATORS else plain(value)
        if key not in self._digits:
            numbers = [setting for setting in self.rows.distinct(key) if not isinstance(setting, str)]
            self._digits[key] = digits_to_tell_apart(numbers)
        # A number that was typed, such as 0.1234, keeps its digits; one from a range is rounded.
        is_short = float(f"{value:.4g}") == value
        return number(value, max(self._digits[key], 4) if is_short else self._digits[key])


def _only_setting(rows: Rows, key: str) -> Setting | None:
    """The setting of a key, if all these rows have it and it is the same."""
    groups = rows.split([key])
    return rows.first(key) if len(groups) == 1 and not is_absent(rows.first(key)) else None
