"""The columns of the tidy table, in their order."""

from collections.abc import Collection

# `asked_ratio` is the ratio in the config; `ratio` is m/n after m was rounded.
DATA = ("model", "n", "m", "ratio", "r2", "sigma2", "scaling")
ESTIMATOR = ("estimator", "penalty", "train_p", "train_delta")
ATTACK = ("p", "delta")
MEASURED = ("risk", "adv_risk", "norm_1", "norm_2", "norm_inf", "norm_q", "train_mse", "gap")
# Present only where an estimator or a data model provides them.
OPTIONAL = ("radius", "zero_residuals", "attack_ratio")
PREDICTED = tuple(f"predicted_{name}" for name in (*MEASURED[:6], *OPTIONAL[:2]))
COLUMNS = (
    *DATA,
    "asked_ratio",
    *ESTIMATOR,
    *ATTACK,
    "realization",
    *MEASURED,
    *OPTIONAL,
    *PREDICTED,
    "status",
)

# The realization of a row that holds theory alone.
THEORY = -1


def data_column(key: str) -> str:
    """A data model's key keeps its name, unless that belongs to another column."""
    taken = (key in COLUMNS and key not in DATA) or key in ("meta", "model")
    return "asked_ratio" if key == "ratio" else f"data_{key}" if taken else key


def estimator_column(key: str, data_keys: Collection[str]) -> str:
    """The same for an estimator's key: `delta` becomes `train_delta`."""
    taken = (key in COLUMNS and key != "penalty") or key in data_keys or key == "meta"
    return f"train_{key}" if taken else key
