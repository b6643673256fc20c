"""Reads the numbers that a claim is about off the curves of a results table."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..array_types import Mask, Vector
from ..config.claims import Claim, Reading
from ..results.columns import THEORY
from ..results.curves import Rows, Setting, is_absent
from ..results.selection import Interval, matching

# How far from a stated value, relative to it, the nearest grid point may lie.
NEAR = 0.1

# A place on the grid: for each key its setting, or the two ends of a stretch.
Place = dict[str, Setting | tuple[float, float]]


class Undecided(Exception):
    """The table does not hold what a claim needs. The message says what is lacking."""


@dataclass(frozen=True)
class Series:
    """The values read off one curve.

    `settings` tell it from the other curves. Each value has a position along the curve and a realization, which is
    `THEORY` for a summary of them. `places(i)` says where value i was read, and then where each of its divisors was.
    """

    settings: dict[str, Setting]
    positions: Vector
    realizations: Vector
    values: Vector
    places: Callable[[int], list[Place]]

    def __len__(self) -> int:
        return len(self.values)

    def subset(self, chosen: Mask) -> "Series":
        kept = np.flatnonzero(chosen)
        return Series(
            self.settings,
            self.positions[kept],
            self.realizations[kept],
            self.values[kept],
            lambda index: self.places(kept[index]),
        )


def read_claim(claim: Claim, rows: Rows) -> list[Series]:
    """The values that must keep a claim's bounds, curve by curve. Raises Undecided if the table lacks any."""
    with np.errstate(all="ignore"):
        curves = _read(claim, claim, rows)
        if claim.versus:
            curves = _divided_by_versus(curves, claim, rows)
        if claim.steps:
            curves = _steps(curves, claim.steps, claim.along, rows)
    if not all(np.isfinite(curve.values).all() for curve in curves):
        raise Undecided("a value is not finite: there is no theory there, or it is divided by zero")
    return curves


def _read(claim: Claim, reading: Reading, table: Rows) -> list[Series]:
    quantity = str(reading.of)
    rows = table.where(reading.where)
    for key, choices in reading.where.items():
        for choice in choices:
            if not rows.holding([quantity]).matches(key, choice).any():
                wanted = f"from {choice.start:g} to {choice.to:g}" if isinstance(choice, Interval) else f"= {choice}"
                raise Undecided(f"the results have no rows with {key} {wanted}")
    if reading.best:
        _require_no_failures(rows)  # a fit that failed might have been the best
    rows = rows.best(reading.best, claim.summary).holding([quantity])
    if not len(rows):
        raise Undecided("the results hold theory alone")
    if rows[quantity].dtype.kind == "U" or rows[claim.along].dtype.kind == "U":
        raise Undecided("`of` and `along` must name numbers")
    keys = rows.curve_keys(claim.along, [quantity, claim.steps or quantity])
    named = [key for key in rows.keys if key in keys or (key in reading.where and key != claim.along)]
    return [_read_curve(claim, reading, curve, named) for curve in rows.split(keys)]


def _require_no_failures(rows: Rows) -> None:
    if failed := np.count_nonzero(rows["status"] == "failed"):
        raise Undecided(f"{failed} of its rows are missing because their fits failed")


def _read_curve(claim: Claim, reading: Reading, rows: Rows, keys: list[str]) -> Series:
    settings = {key: rows.first(key) for key in keys}
    rows = rows.subset(_chosen(reading, rows.positions(claim.along), claim.along))
    _require_no_failures(rows)
    values = rows[str(reading.of)].astype(float)
    if claim.draws:
        positions, realizations = rows.positions(claim.along).astype(float), rows["realization"]
        # Each realization counts once, however many attacks repeat it. This also sorts by realization.
        once = np.unique(np.column_stack([realizations, positions]), axis=0, return_index=True)[1]
        positions, realizations, values = positions[once], realizations[once], values[once]
    else:
        summary = rows.summarise(values, claim.along, claim.summary)
        positions, values = summary.along.astype(float), summary.centre
        realizations = np.full(len(values), THEORY)
    if reading.error:
        values = np.abs(values - 1)

    def places(index: int) -> list[Place]:
        draw = {"realization": realizations[index]} if claim.draws else {}
        return [{claim.along: positions[index], **settings, **draw}]

    series = Series(settings, positions, realizations, values, places)
    return series if reading.take == "each" else _reduced(series, reading, claim.along)


def _chosen(reading: Reading, positions: Vector, along: str) -> Mask:
    """Which rows lie at the points and in the intervals that a reading asks for."""
    chosen = np.full(len(positions), not reading.at and not reading.over)
    for wanted in reading.at:
        # The test for equality comes first so that p = ∞ can be asked for.
        nearest = positions[np.argmin(np.where(positions == wanted, 0, np.abs(positions - wanted)))]
        if nearest != wanted and not abs(nearest - wanted) <= NEAR * abs(wanted) < math.inf:
            raise Undecided(f"the grid has no point near {along} = {wanted:g}")
        chosen |= positions == nearest
    for interval in reading.over:
        low, high = interval.start, interval.to
        inside = matching(positions, interval)
        falls_short = positions.min() > low + NEAR * abs(low) or positions.max() < high - NEAR * abs(high)
        if falls_short or not inside.any():
            raise Undecided(f"the grid does not cover {along} from {low:g} to {high:g}")
        chosen |= inside
    return chosen


def _reduced(series: Series, reading: Reading, along: str) -> Series:
    """The one number that `take` makes of a curve."""
    positions, values = series.positions, series.values
    places: list[Place] = [{along: (positions.min(), positions.max()), **series.settings}]
    if np.isnan(values).any():
        value = math.nan
    elif reading.take == "mean":
        value = values.mean()
    elif reading.take == "slope":
        if len(np.unique(positions)) < 3 or min(values.min(), positions.min()) <= 0:
            raise Undecided("a slope needs three grid points with positive values")
        if not np.isfinite(positions * values).all():
            raise Undecided("a slope needs finite values")
        value = np.polyfit(np.log(positions), np.log(values), 1)[0]
    else:
        extreme = int(values.argmin() if reading.take in ("min", "argmin") else values.argmax())
        value = values[extreme] if reading.take in ("min", "max") else positions[extreme]
        places = series.places(extreme)
    return Series(series.settings, np.zeros(1), np.full(1, THEORY), np.array([value]), lambda _: places)


def _divided_by_versus(curves: list[Series], claim: Claim, rows: Rows) -> list[Series]:
    """Each curve over those of `versus` that agree with it in every key that `versus` does not set."""
    assert claim.versus and claim.divisor
    divisor, changed = claim.divisor, set(claim.versus.where)
    if changed & {"estimator", "label"}:  # another estimator has other keys, and inherits none of this one's
        estimator_keys = set(rows.keys_of("estimator"))
        kept = {key: choices for key, choices in divisor.where.items() if key in changed or key not in estimator_keys}
        divisor, changed = divisor.model_copy(update={"where": kept}), changed | estimator_keys
    divisors = _read(claim, divisor, rows)
    quotients = []
    for curve in curves:
        partners = [other for other in divisors if _agree(curve, other, ignored=changed)]
        if not partners:
            raise Undecided("a curve has no counterpart to be compared with")
        quotients += [_divide(curve, partner) for partner in partners]
    return quotients


def _agree(first: Series, second: Series, ignored: set[str]) -> bool:
    shared = (first.settings.keys() & second.settings.keys()) - ignored
    pairs = [(first.settings[key], second.settings[key]) for key in shared]
    return all(one == other or is_absent(one) or is_absent(other) for one, other in pairs)


def _divide(top: Series, bottom: Series) -> Series:
    """Point by point. A single number divides, or is divided by, every point of the other series."""
    if len(top) > 1 and len(bottom) > 1:
        same_positions = np.array_equal(top.positions, bottom.positions, equal_nan=True)
        if not same_positions or not np.array_equal(top.realizations, bottom.realizations):
            raise Undecided("the curves to be compared have different grids")
    return replace(_quotient(top, bottom), settings=top.settings)


def _quotient(top: Series, bottom: Series) -> Series:
    def places(index: int) -> list[Place]:
        return top.places(min(index, len(top) - 1)) + bottom.places(min(index, len(bottom) - 1))

    return replace(max(top, bottom, key=len), values=top.values / bottom.values, places=places)


def _steps(curves: list[Series], key: str, along: str, rows: Rows) -> list[Series]:
    """Each value over the one before it, as `key` grows."""
    steps = list(map(_steps_along, curves)) if key == along else _steps_between(curves, key, rows)
    if not steps or not all(map(len, steps)):
        raise Undecided(f"the results have fewer than two values of {key}")
    return steps


def _steps_along(curve: Series) -> Series:
    has_successor = np.append(curve.realizations[:-1] == curve.realizations[1:], False)
    return _quotient(curve.subset(np.roll(has_successor, 1)), curve.subset(has_successor))


def _steps_between(curves: list[Series], key: str, rows: Rows) -> list[Series]:
    """Curves that differ in `key` alone form a family. `strength` stands for each estimator's own key."""
    keys = [key, *rows.keys_behind(key)]
    families: dict[str, list[tuple[Setting, Series]]] = {}
    for curve in curves:
        given = [curve.settings[name] for name in keys if not is_absent(curve.settings.get(name, ""))]
        others = {name: setting for name, setting in curve.settings.items() if name not in keys}
        if given:
            families.setdefault(repr(others), []).append((given[0], curve))
    steps = []
    for family in families.values():
        if len({isinstance(setting, str) for setting, _ in family}) > 1:
            raise Undecided(f"the values of {key} have no order, as some are numbers and some are not")
        family.sort(key=lambda member: member[0])
        steps += [_divide(after, before) for (_, before), (_, after) in pairwise(family)]
    return steps
