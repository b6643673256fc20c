"""Tables of format 1 store no declarations and lack a few columns. Both follow from what they do store."""

import math
from collections.abc import Mapping

import numpy as np

from ..array_types import Column
from .columns import COLUMNS, Declaration, Section, declare_key

# Format 1 orders its columns: each of these starts the keys of a section, and `realization` ends them.
_SECTION_STARTS: dict[str, Section] = {"model": "data", "estimator": "estimator", "p": "attack", "realization": ""}


def upgrade(stored: Mapping[str, Column]) -> tuple[dict[str, Column], dict[str, Declaration]]:
    """The columns and their declarations, as format 2 would hold them."""
    declarations: dict[str, Declaration] = {}
    section: Section = "data"
    for name in stored:
        section = _SECTION_STARTS.get(name, section)
        if section:
            declarations[name] = declare_key(name, section)
        else:
            declarations[name] = COLUMNS.get(name) or Declaration(name, "", "measurement")

    def numbers(name: str) -> Column:
        if name in stored and stored[name].dtype.kind != "U":
            return stored[name]
        return np.full(len(stored["realization"]), math.nan)

    is_absolute = stored["unit"] == "absolute" if "unit" in stored else False
    given = np.where(is_absolute, numbers("train_delta"), numbers("penalty"))
    predicted = np.where(np.isnan(given), numbers("predicted_radius"), given)
    measured = np.where(np.isnan(given), numbers("radius"), given)
    added = {
        "strength": np.where(stored["status"] == "theory", predicted, measured),
        "predicted_strength": predicted,
        "null_risk": numbers("r2") + numbers("sigma2"),
    }
    # A plug-in's key may bear one of these names, and then keeps it.
    added = {name: column for name, column in added.items() if name not in stored}
    return dict(stored) | added, declarations | {name: COLUMNS[name] for name in added}
