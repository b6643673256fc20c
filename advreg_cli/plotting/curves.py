"""Which rows make each curve of a panel, and what the legend calls it."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from ..config.figure import Layer
from ..errors import InputError
from ..results.columns import STRENGTH_KEYS
from ..results.curves import Rows, is_absent
from .defaults import default_along, default_x, default_y, shared_strength, thinned
from .labels import ESTIMATOR_KEYS, Namer, quantity_label

MOST_CATEGORIES = 16
# On the axis of one estimator's key, another's strengths are level lines. More than this many share the axis.
MOST_LEVELS = 4


@dataclass(frozen=True)
class CurveRows:
    """The rows of one curve of `y` against `x`, with a point for each setting of `along`.

    `keys` set it apart from the other curves of its layer. If `x` has words as its values, `category_keys` set its
    points apart.
    """

    rows: Rows
    layer: Layer
    x: str
    y: str
    along: str
    keys: list[str]
    category_keys: list[str] = field(default_factory=list)
    label: str = ""


def layer_rows(layer: Layer, rows: Rows) -> Rows:
    """The rows that `where` and `best` leave."""
    return rows.where(layer.where).best(layer.best, layer.summary)


def layer_axes(layer: Layer, rows: Rows) -> tuple[str, list[str], str]:
    """The layer's x, its y quantities and the key along its curves, with the defaults filled in."""
    ys = list(dict.fromkeys(layer.y)) or [default_y(rows)]
    for y in ys:
        if rows[y].dtype.kind == "U":
            raise InputError(f"figure: `y` needs numbers, but {y} holds text.")
    x = shared_strength(rows, layer.x, MOST_LEVELS) if layer.x else default_x(rows, ys)
    if x == "strength" or rows.describe(x).is_key or rows.describe(x).role == "record":
        return x, ys, x
    return x, ys, shared_strength(rows, layer.along, 1) if layer.along else default_along(rows, x, ys)


def curve_keys(rows: Rows, x: str, y: str, along: str) -> tuple[list[str], list[str]]:
    """The keys that set curves apart, and those that set the points apart if `x` has words as its values."""
    keys = rows.curve_keys(along, [x, y])
    if along in ("estimator", "label"):
        of_point = [along, *(key for key in keys if rows.describe(key).section == "estimator")]
    elif _has_words(rows, along):
        # A key that only comes with one of the words, as `rho` with a model, starts no curve of its own.
        of_point = [along, *(key for key in keys if _goes_with(rows, key, along))]
    else:
        return keys, []
    return [key for key in keys if key not in of_point], of_point


def _has_words(rows: Rows, key: str) -> bool:
    """p counts as a word, since it may be ∞."""
    if key == "strength" or not rows.distinct(key):
        return False
    return rows[key].dtype.kind == "U" or key in ("p", "train_p") or bool(np.isinf(rows[key]).any())


def _goes_with(rows: Rows, key: str, word_key: str) -> bool:
    return len(rows.distinct(key)) == 1 and len(rows.split([word_key, key])) == len(rows.split([word_key]))


def split_layer(layer: Layer, rows: Rows, most_curves: int, namer: Namer) -> tuple[list[CurveRows], list[str]]:
    """The curves of a layer, not yet named, and notes on what was left out for want of room."""
    x, ys, along = layer_axes(layer, rows)
    curves, notes = [], []
    for y in ys:
        keys, category_keys = curve_keys(rows, x, y, along)
        kept, left_out = thinned(rows, keys, max(most_curves // len(ys), 1), namer)
        kept, categories_left_out = thinned(kept, category_keys, MOST_CATEGORIES, namer)
        notes += left_out + categories_left_out
        curves += [CurveRows(group, layer, x, y, along, keys, category_keys) for group in kept.split(keys)]
    return curves, notes


def name_curves(curves: list[CurveRows], title_keys: list[str], namer: Namer) -> list[CurveRows]:
    """Give the curves of a panel labels that tell them apart, in as few words as will do."""
    labels = []
    for curve in curves:
        # A layer's own label already sets it apart from the other layers.
        peers = [other for other in curves if other.layer.label == curve.layer.label]
        label = _label(curve, peers, title_keys, namer)
        if not label and len(curves) > 1:
            label = _label(curve, curves, title_keys, namer) or quantity_label(curve.y, curve.rows)
        labels.append(label)
    counts = Counter(labels)
    return [
        replace(curve, label=label if counts[label] == 1 else _full_label(curve, label, namer))
        for curve, label in zip(curves, labels, strict=True)
    ]


def _label(curve: CurveRows, peers: list[CurveRows], title_keys: list[str], namer: Namer) -> str:
    rows = curve.rows
    keys = [*_telling_keys(curve, peers), *_keys_set_by_rule(curve, peers)]
    if _differs("label", peers) and "label" not in title_keys:
        keys.append("estimator")
    if "label" in rows.keys and len(rows.split(["label"])) == 1 and not is_absent(rows.first("label")):
        # The estimator's label stands for all of its keys but those that it sweeps.
        alike = [peer for peer in peers if peer.rows.first("label") == rows.first("label")]
        keys = [key for key in keys if _differs(key, alike) or rows.describe(key).section != "estimator"]
        if not set(ESTIMATOR_KEYS) & {*title_keys, *curve.category_keys} and not curve.layer.label:
            keys.append("label")
    quantity = ""
    if len({peer.y for peer in peers}) > 1:
        quantity = quantity_label(curve.y, rows)
        # The labels of these two name the attack's norm, if that is a number.
        if curve.y in ("adv_risk", "norm_q") and not isinstance(rows.first("p"), str):
            keys = [key for key in keys if key != "p"]
        if rows.describe(curve.y).role == "input" and not curve.layer.best:
            quantity += " (as set)"
    words = [namer.own(curve.layer.label), quantity, namer.group(rows, keys), *_treatment(curve, peers)]
    return ", ".join(filter(None, words))


def _treatment(curve: CurveRows, peers: list[CurveRows]) -> list[str]:
    """How the curve's layer tunes and summarises its rows, where other layers do that in another way."""
    words, best = [], curve.layer.best
    if best and any(peer.layer.best != best for peer in peers):
        words.append(f"tuned for {quantity_label(best.by, curve.rows)}")
    if any(peer.layer.summary != curve.layer.summary for peer in peers):
        words.append(curve.layer.summary)
    return words


def _differs(key: str, curves: list[CurveRows]) -> bool:
    return len({str(curve.rows.first(key)) for curve in curves}) > 1


def _telling_keys(curve: CurveRows, peers: list[CurveRows]) -> list[str]:
    """The keys that have one setting on this curve, and another on one of its peers."""
    other_layers = [peer for peer in peers if peer.layer is not curve.layer]
    # Keys that a `where` has fixed, layer by layer, are not among the curve's own.
    fixed = _fixed_keys(curve) if other_layers else []
    telling = []
    for key in dict.fromkeys([*fixed, *curve.keys]):
        rivals = [peer for peer in peers if key in peer.keys or (other_layers and key in _fixed_keys(peer))]
        settings = {setting for peer in rivals if not is_absent(setting := peer.rows.first(key))}
        is_choice = key not in curve.rows.keys  # `cv` or `auto`, beside a curve through given strengths
        if len(settings) > 1 or is_choice:
            telling.append(key)
    return telling


def _keys_set_by_rule(curve: CurveRows, peers: list[CurveRows]) -> list[str]:
    """A formula or `cv` that holds all along a curve is named, also where its key is tuned or is the axis."""
    if curve.along in ESTIMATOR_KEYS:
        return []
    settings = {key: curve.rows.distinct(key) for key in STRENGTH_KEYS}
    ruled = [key for key, values in settings.items() if len(values) == 1 and isinstance(values[0], str)]
    return [key for key in ruled if _differs(key, peers)]


def _fixed_keys(curve: CurveRows) -> list[str]:
    rows = curve.rows
    implied = ("ratio", "m" if rows.distinct("asked_ratio") else "asked_ratio")
    return [key for key in rows.keys if key not in implied and len(rows.split([key])) == 1]


def _full_label(curve: CurveRows, label: str, namer: Namer) -> str:
    """For curves that differ only in whether a key applies to them."""
    extras = [namer.group(curve.rows, [key]) for key in curve.keys if key not in ESTIMATOR_KEYS]
    return ", ".join(filter(None, [label, *(extra for extra in extras if extra not in label)]))
