"""The columns of the results table. Each is declared once, here; labels, scaling, docs and checks follow from that."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal, cast

Role = Literal["input", "measurement", "prediction", "record"]
Section = Literal["data", "estimator", "attack", ""]

# The realization of a row that holds theory alone.
THEORY = -1


@dataclass(frozen=True)
class Declaration:
    """What a column holds, or a quantity that follows from columns."""

    name: str
    meaning: str
    # An input is set by the config, a measurement is made of a fit, a prediction comes from the theory, and a
    # record (the realization, the status) tells rows apart.
    role: Role
    # For axes, with mathematics between dollar signs. Empty for a user's column, which goes by its name.
    label: str = ""
    # For legends, in TeX without dollar signs. Empty if there is none.
    symbol: str = ""
    # The section of the config that sets an input.
    section: Section = ""
    depends_on_attack: bool = False
    # Dividing the inputs by η multiplies a measurement by η to this power.
    eta_power: int = 0
    # Whether the values lie between 0 and about 1.
    is_share: bool = False
    # The name of a measurement's counterpart in the theory. Empty if there is none.
    prediction: str = ""
    # The column whose axis this one shares: `predicted_risk` is a value of `risk`, and `asked_ratio` one of `ratio`.
    value_of: str = ""
    # The names of the paper's lower and upper bound on it.
    bounds: tuple[str, str] | None = None
    # For a column of rules (formulas, `cv` or `auto`): the key that they set.
    rule_of: str = ""

    @property
    def is_key(self) -> bool:
        """Whether it is one of the inputs that a sweep can vary."""
        return self.role == "input" and bool(self.section) and not self.rule_of


def _key(section: Section, name: str, meaning: str, label: str = "", symbol: str = "") -> Declaration:
    return Declaration(name, meaning, "input", label, symbol, section, depends_on_attack=section == "attack")


def _predicted(measurement: Declaration) -> Declaration:
    """The declaration of a measurement's counterpart in the theory."""
    name = measurement.prediction
    return replace(
        measurement,
        name=name,
        meaning=f"The theory's value of `{measurement.name}`.",
        role="prediction",
        prediction="",
        value_of=measurement.name,
        bounds=(f"{name}_lower", f"{name}_upper") if measurement.name in ("adv_risk", "norm_q") else None,
    )


_KEYS = (
    _key("data", "model", "The name of the data model.", "data model"),
    _key("data", "n", "Training rows.", "training rows $n$", "n"),
    _key("data", "m", "Features.", "features $m$", "m"),
    _key("data", "ratio", "m/n.", "$m/n$", "m/n"),
    _key("data", "r2", "The squared length of the true parameter.", "$r^2$", "r^2"),
    _key("data", "sigma2", "The variance of the noise.", r"noise variance $\sigma^2$", r"\sigma^2"),
    _key("data", "scaling", "The η(m) by which the inputs are divided.", r"scaling $\eta$", r"\eta"),
    replace(
        _key("data", "asked_ratio", "The ratio in the config, before m was rounded. NaN if it gave m.", "$m/n$", "m/n"),
        value_of="ratio",
    ),
    _key("estimator", "estimator", "The name of the estimator.", "estimator"),
    _key("estimator", "label", "The estimator's `label`, if the config gives one.", "estimator"),
    _key("estimator", "penalty", "The estimator's `penalty`.", r"penalty $\lambda$", r"\lambda"),
    _key("estimator", "train_p", "The estimator's `p`.", "training norm $p$", r"p_\mathrm{train}"),
    _key("estimator", "train_delta", "The estimator's `delta`.", r"training radius $\delta$", r"\delta_\mathrm{train}"),
    _key("attack", "p", "The norm of the attack. NaN without an attack.", "attack norm $p$", "p"),
    _key("attack", "delta", "The radius of the attack. 0 without an attack.", r"attack radius $\delta$", r"\delta"),
)

_MEASUREMENTS = (
    Declaration(
        "risk",
        "The mean squared error on new data, noise included. Exact for Gaussian models, else on held-out rows.",
        "measurement",
        "risk",
        prediction="predicted_risk",
    ),
    Declaration(
        "adv_risk",
        "The same under the attack.",
        "measurement",
        "adversarial risk",
        depends_on_attack=True,
        prediction="predicted_adv_risk",
        bounds=("adv_risk_lower", "adv_risk_upper"),
    ),
    Declaration("norm_1", "‖β̂‖₁.", "measurement", r"$\|\hat\beta\|_1$", eta_power=1, prediction="predicted_norm_1"),
    Declaration("norm_2", "‖β̂‖₂.", "measurement", r"$\|\hat\beta\|_2$", eta_power=1, prediction="predicted_norm_2"),
    Declaration(
        "norm_inf", "‖β̂‖∞.", "measurement", r"$\|\hat\beta\|_\infty$", eta_power=1, prediction="predicted_norm_inf"
    ),
    Declaration(
        "norm_q",
        "‖β̂‖_q over the features that can move, with q dual to the attack's p. For `random-features` it is ‖Jθ‖₂.",
        "measurement",
        r"$\|\hat\beta\|_q$",
        depends_on_attack=True,
        eta_power=1,
        prediction="predicted_norm_q",
    ),
    Declaration(
        "train_mse",
        "The mean squared error on the training rows.",
        "measurement",
        "training error",
        prediction="predicted_train_mse",
    ),
    Declaration(
        "gap", "The relative duality gap. NaN for closed forms and your own estimators.", "measurement", "duality gap"
    ),
    # How a strength changes with η depends on the estimator: see `Estimator.strength_power`.
    Declaration(
        "strength",
        "The absolute δ or penalty that the fit used, however it was given or chosen. NaN if there is none.",
        "measurement",
        r"strength ($\delta$ or $\lambda$)",
        prediction="predicted_strength",
    ),
    Declaration(
        "support",
        "The number of non-zero coefficients.",
        "measurement",
        "non-zero coefficients",
        prediction="predicted_support",
    ),
    Declaration(
        "true_support",
        "The number of those that are non-zero in β too. NaN for data with no true β.",
        "measurement",
        "true non-zeros found",
        prediction="predicted_true_support",
    ),
    Declaration(
        "coef_error",
        "‖β̂ − β‖₂², on the scaled inputs. NaN for data with no true β.",
        "measurement",
        r"$\|\hat\beta - \beta\|_2^2$",
        eta_power=2,
        prediction="predicted_coef_error",
    ),
    Declaration(
        "radius",
        "With adversarial training: its radius in absolute units.",
        "measurement",
        r"training radius $\delta$",
        eta_power=-1,
        prediction="predicted_radius",
    ),
    Declaration(
        "zero_residuals",
        "With adversarial training: the share of training rows that are fitted exactly.",
        "measurement",
        "share of zero residuals",
        is_share=True,
        prediction="predicted_zero_residuals",
    ),
    Declaration(
        "attack_ratio",
        "With `attack_points`: the squared error under a real attack, over that under its surrogate.",
        "measurement",
        "real attack / surrogate",
        depends_on_attack=True,
        is_share=True,
    ),
)

# In the order of the table.
COLUMNS = {
    column.name: column
    for column in (
        *_KEYS,
        Declaration("realization", "Counts the draws from 0. It is −1 in a row of theory alone.", "record"),
        *_MEASUREMENTS,
        *(_predicted(measurement) for measurement in _MEASUREMENTS if measurement.prediction),
        Declaration("null_risk", "The risk of β̂ = 0.", "prediction", "null risk", value_of="risk"),
        Declaration("status", "`ok`, `failed` (the measurements are NaN) or `theory`.", "record"),
    )
}

# Every table has these, whatever its format.
REQUIRED = (
    *("model", "n", "m", "ratio", "r2", "sigma2", "scaling", "estimator", "penalty", "train_p", "train_delta"),
    *("p", "delta", "realization", "risk", "adv_risk", "norm_1", "norm_2", "norm_inf", "norm_q", "train_mse", "gap"),
    "status",
)
# The keys that set an estimator's `strength`, and those that set the number of features.
STRENGTH_KEYS = ("penalty", "train_delta", "train_strength")
WIDTH_KEYS = ("m", "ratio", "asked_ratio")
CHOSEN_ON_EACH_DRAW = ("cv", "auto")
# `meta` is no column, but shares their file.
RESERVED_NAMES = frozenset({*COLUMNS, "meta"})

_SYMBOLS_OF_KEYS = {"rho": r"\rho", "d": "d"}
_STORED_FIELDS = ("meaning", "role", "section", "depends_on_attack", "rule_of")


def data_column(key: str) -> str:
    """The column of a data model's key: the key itself, unless that name belongs to another column."""
    if key == "ratio":
        return "asked_ratio"
    return f"data_{key}" if key in RESERVED_NAMES and key not in ("n", "m", "r2", "sigma2", "scaling") else key


def estimator_column(key: str, data_keys: Collection[str]) -> str:
    """The same for an estimator's key: `delta` becomes `train_delta`."""
    is_taken = (key in RESERVED_NAMES and key != "penalty") or key in data_keys
    return f"train_{key}" if is_taken else key


def rule_column(key: str) -> str:
    """The name of the column that holds the formula, `cv` or `auto` by which a key is set."""
    return f"{key}_rule"


def declare_key(name: str, section: Section, meaning: str = "") -> Declaration:
    """The declaration of the column for a key of a data model, an estimator or the attack."""
    if name in COLUMNS and COLUMNS[name].section == section:
        return COLUMNS[name]
    symbol = _SYMBOLS_OF_KEYS.get(name, "")
    return _key(section, name, meaning or f"A key of the {section}.", f"${symbol}$" if symbol else "", symbol)


def declare_rule(key: Declaration) -> Declaration:
    """The declaration of the column that holds the rules behind a key."""
    meaning = f"The formula, `cv` or `auto` that sets `{key.name}`. Empty where the config gives a number."
    return replace(key, name=rule_column(key.name), meaning=meaning, rule_of=key.name)


def declare_own(name: str) -> Declaration:
    """The declaration of a number that the user's code reports. It is computed on the scaled inputs."""
    return Declaration(name, "Reported by your own code.", "measurement")


def stored_form(declarations: Mapping[str, Declaration]) -> dict[str, dict[str, str | bool]]:
    """What `meta["columns"]` holds. Labels stay out, so that a file can put no mathematics into a figure."""
    return {name: {field: getattr(column, field) for field in _STORED_FIELDS} for name, column in declarations.items()}


def from_stored_form(stored: Mapping[str, Mapping[str, str]]) -> dict[str, Declaration]:
    """The declarations of a stored table. Built-in columns get their labels back."""
    declarations: dict[str, Declaration] = {}
    for name, fields in stored.items():
        if fields["rule_of"]:
            declarations[name] = declare_rule(declarations[fields["rule_of"]])
        elif fields["role"] == "input":
            declarations[name] = declare_key(name, cast(Section, fields["section"]), fields["meaning"])
        else:
            declarations[name] = COLUMNS.get(name) or Declaration(name, fields["meaning"], "measurement")
    return declarations
