"""What a figure shows where its settings say nothing: the axes, the panels, and which curves there is room for."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from ..formulas import Formula
from ..results.columns import STRENGTH_KEYS, WIDTH_KEYS
from ..results.curves import Rows, Setting
from .labels import ESTIMATOR_KEYS, Namer, quantity_label

# Among keys with equally many values, the earlier one becomes the x axis.
USUAL_AXES = ("ratio", "n", "strength", "train_delta", "penalty", "delta")
# A key with very many values is cut to this many curves at once.
VALUES_AFTER_THINNING = 6

# The keys whose settings make a row or a column of panels.
Facet = tuple[str, ...]


def variables_of(name: str, rows: Rows) -> list[str]:
    """The columns in a formula. A column is its own only one."""
    return [name] if name in rows.keys or name.isidentifier() else list(Formula(name).names)


def default_y(rows: Rows) -> str:
    """The adversarial risk if there is an attack, else the risk."""
    return "adv_risk" if np.any(rows["delta"] > 0) else "risk"


def default_x(rows: Rows, quantities: Sequence[str]) -> str:
    """The swept key with most numbers as its values. Failing that, one with words, or else the estimator."""
    keys = rows.swept_keys()
    if not any(rows.describe(name).depends_on_attack for name in quantities):
        keys = [key for key in keys if rows.describe(key).section != "attack"]
    counts = {key: _count_numbers(rows, key) for key in keys}
    if counts.get("penalty", 0) > 1 and counts.get("train_delta", 0) > 1:
        counts["strength"] = max(counts.pop("penalty"), counts.pop("train_delta"))
    counts = {"ratio" if key in WIDTH_KEYS else key: count for key, count in counts.items() if count > 1}
    if counts:
        return max(counts, key=lambda key: (counts[key], -(*USUAL_AXES, key).index(key)))
    if any(rows.describe(key).section == "estimator" for key in keys):
        return "estimator"
    return max(keys, key=lambda key: len(rows.distinct(key)), default="estimator")


def _count_numbers(rows: Rows, key: str) -> int:
    """How many points a curve along this key would have; 0 if its values have no place on a number line."""
    if key in ESTIMATOR_KEYS or key == "p":
        return 0
    groups = rows.split(ESTIMATOR_KEYS) if rows.describe(key).section == "estimator" else [rows]
    return max(sum(map(_is_finite_number, group.distinct(key))) for group in groups)


def _is_finite_number(value: Setting) -> bool:
    return not isinstance(value, str) and math.isfinite(value)


def default_along(rows: Rows, x: str, quantities: Sequence[str]) -> str:
    """The key that runs along each curve when `x` is not a key: one that `x` is a formula of, if that varies."""
    variables = variables_of(x, rows)
    swept = rows.swept_keys()
    if "strength" in variables and set(STRENGTH_KEYS) & set(swept) and max(_strength_counts(rows)) > 1:
        return "strength"
    varying = [name for name in variables if name in rows.keys and set(rows.keys_behind(name)) & set(swept)]
    if varying:
        return max(varying, key=lambda key: _count_numbers(rows, rows.keys_behind(key)[0]))
    return default_x(rows, [x, *quantities])


def _strength_counts(rows: Rows) -> list[int]:
    return [_count_numbers(rows, key) for key in STRENGTH_KEYS]


def shared_strength(rows: Rows, key: str, most_levels: int) -> str:
    """`strength` in place of one estimator's key, if another estimator has more than `most_levels` of its own."""
    if key not in STRENGTH_KEYS:
        return key
    others = [count for other, count in zip(STRENGTH_KEYS, _strength_counts(rows), strict=True) if other != key]
    return "strength" if max(others) > most_levels else key


def default_facets(rows: Rows, keys: list[str], most_curves: int, room: tuple[int, int]) -> tuple[Facet, Facet]:
    """The keys for the columns and the rows of panels, so that no panel has more than `most_curves`, if that can be.

    `keys` tell the curves apart, and `room` is the most columns and rows.
    """
    candidates: list[Facet] = [(key,) for key in keys if key not in ESTIMATOR_KEYS and _applies_to_all(rows, key)]
    if set(keys) & set(ESTIMATOR_KEYS):
        candidates.append(ESTIMATOR_KEYS)  # last, since estimators are best compared in one panel

    counts = {facet: len(rows.split(facet)) for facet in [(), *candidates]}
    curves = rows.split(keys)
    # One row stands for each curve, which makes trying every pair quick.
    firsts = rows.subset(np.isin(rows.index, [curve.index[0] for curve in curves]))

    def cost(pair: tuple[Facet, Facet]) -> tuple[int, int, int]:
        panels = firsts.split([*pair[0], *pair[1]])
        return max(most_curves, *map(len, panels)), len(panels), counts[pair[1]]

    usable = [[facet for facet, count in counts.items() if count <= most or not facet] for most in room]
    return min(((across, down) for across, down in product(*usable) if across != down or not down), key=cost)


def _applies_to_all(rows: Rows, key: str) -> bool:
    return len(rows.distinct(key)) == len(rows.split([key]))


def thinned(rows: Rows, keys: list[str], most_curves: int, namer: Namer) -> tuple[Rows, list[str]]:
    """Leave out values of `keys` until they make at most `most_curves` curves. Also returns what is left, in words."""
    notes, kept = {}, rows
    while len(kept.split(keys)) > most_curves:
        counts = {key: max(len(group.split([key])) for group in _groups_for(kept, key)) for key in keys}
        # Estimators are the last to go.
        key = max(keys, key=lambda key: (counts[key] > 1, key not in ESTIMATOR_KEYS, counts[key]))
        count = min(counts[key] - 1, VALUES_AFTER_THINNING)
        # Starting again from all of the key's values keeps the chosen ones evenly spread.
        notes[key] = count
        kept = rows
        for thinned_key, thinned_count in notes.items():
            kept = _keep_values(kept, thinned_key, thinned_count)
    return kept, [_what_is_left(rows, kept, key, namer) for key in notes]


def _groups_for(rows: Rows, key: str) -> list[Rows]:
    """Each estimator has its own values of its keys, and keeps some of them."""
    is_estimators_own = rows.describe(key).section == "estimator" and key not in ESTIMATOR_KEYS
    return rows.split(ESTIMATOR_KEYS) if is_estimators_own else [rows]


def _keep_values(rows: Rows, key: str, count: int) -> Rows:
    kept = []
    for group in _groups_for(rows, key):
        parts = group.split([key])
        kept += [parts[round(position)].index for position in np.linspace(0, len(parts) - 1, count)]
    return rows.subset(np.isin(rows.index, np.concatenate(kept)))


def _what_is_left(rows: Rows, kept: Rows, key: str, namer: Namer) -> str:
    values = kept.distinct(key)
    if len(values) == 1:
        return f"only {namer.setting(key, values[0])}"
    return f"{len(values)} of {len(rows.distinct(key))} values of {quantity_label(key, rows)}"
