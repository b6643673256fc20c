"""Tests the claims of a stored config on its table."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from ..array_types import Column, Vector
from ..config.claims import Claim, Reading
from ..config.stored import stored_presentation
from ..results.curves import Rows, is_absent
from ..results.store import Results

# How far from a stated value the nearest grid point may lie.
NEAR = 0.1


@dataclass(frozen=True)
class Verdict:
    """`refuted` is the expected outcome of a statement marked `printed`. `measured` is the range of
    the values found, over all curves."""

    result: str
    claim: str
    verdict: Literal["pass", "refuted", "fail", "undecided"]
    measured: tuple[float, float] | None
    at_least: float | None
    at_most: float | None
    share: float
    reason: str = ""

    @property
    def ok(self) -> bool:
        return self.verdict in ("pass", "refuted")

    @property
    def measured_text(self) -> str:
        return "none" if self.measured is None else " to ".join(dict.fromkeys(f"{v:.4g}" for v in self.measured))

    @property
    def threshold_text(self) -> str:
        low, high = self.at_least, self.at_most
        bounds = f"≤ {high:.10g}" if low is None else f"≥ {low:.10g}" if high is None else f"{low:.10g} to {high:.10g}"
        return bounds + (f" at {self.share:.0%} of points" if self.share < 1 else "")


class _Undecided(Exception):
    pass


class _Series(NamedTuple):
    """The values read off one curve. `points` names each, so that two series can be matched."""

    keys: dict[str, Any]
    points: Column
    values: Vector


def check_results(results: Results) -> list[Verdict]:
    claims = stored_presentation(results.meta["config"], results.folder).claims
    return [judge(claim, results) for claim in claims]


def judge(claim: Claim, results: Results) -> Verdict:
    low, high = (bound if math.isfinite(bound) else None for bound in (claim.at_least, claim.at_most))
    try:
        with np.errstate(all="ignore"):
            curves = _values(claim, Rows(results))
    except _Undecided as cause:
        return Verdict(results.name, claim.says, "undecided", None, low, high, claim.share, str(cause))
    kept = [np.mean((values >= claim.at_least) & (values <= claim.at_most)) for values in curves]
    holds, every = min(kept) >= claim.share - 1e-12, np.concatenate(curves)
    measured = float(every.min()), float(every.max())
    if claim.printed:
        reason = "the results were expected to contradict this" * bool(holds)
        return Verdict(
            results.name, claim.says, "fail" if holds else "refuted", measured, low, high, claim.share, reason
        )
    return Verdict(results.name, claim.says, "pass" if holds else "fail", measured, low, high, claim.share)


def _values(claim: Claim, rows: Rows) -> list[Vector]:
    series = _read(claim, claim, rows)
    if claim.versus is not None:
        changed = set(claim.versus.where)
        versus = claim.versus.model_copy(
            update={"of": claim.versus.of or claim.of, "where": claim.where | claim.versus.where}
        )
        if "estimator" in changed:  # another estimator has other keys
            own = rows.keys[rows.keys.index("estimator") : rows.keys.index("p")]
            changed |= set(own)
            kept = {
                key: choices for key, choices in versus.where.items() if key not in own or key in claim.versus.where
            }
            versus = versus.model_copy(update={"where": kept})
        divisors = _read(claim, versus, rows)
        series = [_divide(top, bottom) for top in series for bottom in _partners(top, divisors, changed)]
    if claim.steps is not None:
        series = _steps(series, claim.steps, claim.along)
    if not all(len(one.values) and np.isfinite(one.values).all() for one in series):
        raise _Undecided("a value is not finite: there is no theory there, or it is divided by zero")
    return [one.values for one in series]


def _read(claim: Claim, reading: Reading, table: Rows) -> list[_Series]:
    rows = table.where(reading.where).holding(reading.of)
    for key, choices in reading.where.items():
        if lacking := [choice for choice in choices if not rows.matches(key, choice).any()]:
            raise _Undecided(f"the results have no rows with {key} = {lacking[0]}")
    if not len(rows):
        raise _Undecided("the results hold theory alone")
    if any(rows[name].dtype.kind == "U" for name in (*reading.of, claim.along)):
        raise _Undecided("`of` and `along` must name numbers")
    keys = rows.curve_keys(claim.along, [*reading.of, *filter(None, [claim.steps])])
    return [_read_curve(claim, reading, curve, keys) for curve in rows.split(keys)]


def _read_curve(claim: Claim, reading: Reading, rows: Rows, keys: list[str]) -> _Series:
    named = {key: rows.first(key) for key in rows.keys if key in keys or (key in reading.where and key != claim.along)}
    rows = rows.subset(_chosen(reading, rows[claim.along], claim.along))
    if failed := np.count_nonzero(rows["status"] == "failed"):
        raise _Undecided(f"{failed} of its rows are missing because their fits failed")
    values = math.prod(rows[name].astype(float) ** power for name, power in reading.of.items()) * np.ones(len(rows))
    if claim.draws:
        along = rows[claim.along]
        points = along + 1j * rows["realization"]
    else:
        along, _, values, _ = rows.summarise(values, claim.along)
        points = along
    values = np.abs(values - 1) if reading.error else values
    if reading.take == "each":
        return _Series(named, points, values)
    if np.isnan(values).any():
        return _Series(named, np.zeros(1), np.array([math.nan]))
    if reading.take == "slope":
        if len(np.unique(along)) < 3 or min(values.min(), along.min()) <= 0:
            raise _Undecided("a slope needs three grid points with positive values")
        value = np.polyfit(np.log(along), np.log(values), 1)[0]
    else:
        value = getattr(np, reading.take)(values)
    return _Series(named, np.zeros(1), np.array([along[value] if reading.take.startswith("arg") else value]))


def _chosen(reading: Reading, along: Column, name: str) -> Column:
    """The rows at the points and in the intervals that a reading asks for."""
    chosen = np.full(len(along), not reading.at and not reading.over)
    for wanted in reading.at:
        nearest = along[np.argmin(np.where(along == wanted, 0, np.abs(along - wanted)))]
        if nearest != wanted and not abs(nearest - wanted) <= NEAR * abs(wanted) < math.inf:
            raise _Undecided(f"the grid has no point near {name} = {wanted:g}")
        chosen |= along == nearest
    for interval in reading.over:
        low, high = interval.start, interval.to
        inside = (along >= low - 1e-9 * abs(low)) & (along <= high + 1e-9 * abs(high))
        short = along.min() > low + NEAR * abs(low) or along.max() < high - NEAR * abs(high)
        if short or not inside.any():
            raise _Undecided(f"the grid does not cover {name} from {low:g} to {high:g}")
        chosen |= inside
    return chosen


def _partners(top: _Series, divisors: list[_Series], changed: set[str]) -> list[_Series]:
    def agrees(other: _Series) -> bool:
        shared = top.keys.keys() & other.keys.keys() - changed
        return all(top.keys[k] == other.keys[k] or is_absent(top.keys[k]) or is_absent(other.keys[k]) for k in shared)

    if partners := list(filter(agrees, divisors)):
        return partners
    raise _Undecided("a curve has no counterpart to be compared with")


def _divide(top: _Series, bottom: _Series) -> _Series:
    if min(len(top.values), len(bottom.values)) > 1 and not np.array_equal(top.points, bottom.points):
        raise _Undecided("the curves to be compared have different grids")
    return top._replace(points=max(top.points, bottom.points, key=len), values=top.values / bottom.values)


def _steps(series: list[_Series], key: str, along: str) -> list[_Series]:
    if key == along:
        steps = [one._replace(values=one.values[1:] / one.values[:-1]) for one in series]
    else:
        families: dict[str, list[_Series]] = {}
        for one in series:
            if not is_absent(one.keys.get(key, "")):
                families.setdefault(repr(one.keys | {key: None}), []).append(one)
        ordered = (sorted(family, key=lambda one: one.keys[key]) for family in families.values())
        steps = [_divide(after, before) for family in ordered for before, after in pairwise(family)]
    if not steps or not all(len(step.values) for step in steps):
        raise _Undecided(f"the results have fewer than two values of {key}")
    return steps
