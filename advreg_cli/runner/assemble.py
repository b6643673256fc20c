"""From the values of a finished plan to the results table. Scaling and attacks are applied here."""

import math
from collections.abc import Sequence

import numpy as np

from ..array_types import Column, Vector
from ..attacks import attacked_risk
from ..config.sweep import Sweep
from ..errors import InputError
from ..results.columns import COLUMNS, THEORY, Declaration, declare_own, declare_rule, stored_form
from ..results.summaries import group_numbers
from .jobs import COMMON_VALUES
from .key_columns import key_columns
from .plan import Case, Plan
from .remarks import remarks

DELTA_RULE = declare_rule(COLUMNS["delta"])
P_RULE = declare_rule(COLUMNS["p"])


def assemble_results(plan: Plan, index: int) -> tuple[dict[str, Column], dict[str, object]]:
    """The table of one experiment, and what its `meta` says about the columns and about what they lack.

    Rows run through the sweeps, data points, estimators, realizations and attacks, in that order.
    """
    experiment, cases = plan.experiments[index], plan.cases[index]
    sweeps = list(zip(experiment.sweeps, cases, strict=True))
    columns = key_columns(experiment.sweeps)
    columns |= _joined(experiment.sweeps, [_sweep_columns(sweep, own_cases) for sweep, own_cases in sweeps])
    realization, risk = columns[COLUMNS["realization"]], columns[COLUMNS["risk"]]
    columns[COLUMNS["status"]] = np.where(realization == THEORY, "theory", np.where(np.isnan(risk), "failed", "ok"))
    if len(sweeps) > 1:
        columns = _without_repeated_rows(columns)

    declarations: dict[str, Declaration] = {}
    for column in columns:
        if declarations.setdefault(column.name, column) is not column:
            raise InputError(f"two columns would be named {column.name!r}.", "Choose another name in your own code.")
    record: dict[str, object] = {"columns": stored_form(declarations)}
    record |= remarks(experiment, cases, declarations)
    return {column.name: values for column, values in columns.items()}, record


def _joined(sweeps: Sequence[Sweep], parts: Sequence[dict[Declaration, Column]]) -> dict[Declaration, Column]:
    """The rows of one sweep after those of another. Built-in columns come first, in their declared order."""
    found = dict.fromkeys(column for part in parts for column in part)
    built_in = [column for column in (P_RULE, DELTA_RULE, *COLUMNS.values()) if column in found]
    built_in.sort(key=lambda column: column.name not in ("p", "delta"))
    columns = {}
    for column in dict.fromkeys([*built_in, *found]):
        absent = "" if column.rule_of else math.nan
        pieces = [
            part.pop(column) if column in part else np.full(sweep.rows, absent)
            for sweep, part in zip(sweeps, parts, strict=True)
        ]
        columns[column] = np.concatenate(pieces) if len(pieces) > 1 else pieces[0]
    return columns


def _without_repeated_rows(columns: dict[Declaration, Column]) -> dict[Declaration, Column]:
    """A row that two sweeps share stands once, whether they ask for it by m or by ratio."""
    naming = [
        values
        for column, values in columns.items()
        if (column.role == "input" and column.name != "asked_ratio") or column.name == "realization"
    ]
    first = np.sort(np.unique(group_numbers(naming, len(naming[0])), return_index=True)[1])
    if len(first) == len(naming[0]):
        return columns
    return {column: values[first] for column, values in columns.items()}


def _sweep_columns(sweep: Sweep, cases: Sequence[Case]) -> dict[Declaration, Column]:
    """All columns but the keys of data and estimators. Arrays here are indexed by case, realization and attack."""
    count = sweep.realizations
    attacks = np.array([case.attacks.norms_and_radii for case in cases])
    p, delta = attacks[:, None, :, 0], attacks[:, None, :, 1]
    realizations = np.arange(count) if count else np.array([THEORY])
    columns = {COLUMNS["p"]: p, COLUMNS["delta"]: delta, COLUMNS["realization"]: realizations[:, None]}
    columns |= _attack_rules(sweep)

    values = _scaled_values(cases, count, delta)
    columns[COLUMNS["null_risk"]] = values.pop("null_risk")[:, THEORY:]
    for name, found in values.items():
        column = COLUMNS[name]
        # A row of theory alone has no measurements, but it does have a strength.
        columns[column] = found[:, :count] if count else found if name == "strength" else np.array(math.nan)
        if column.prediction:
            columns[COLUMNS[column.prediction]] = found[:, THEORY:]
    for name, found in _own_values(cases, count).items():
        columns[declare_own(name)] = found[:, :, None]

    shape = len(cases), len(realizations), len(sweep.attacks)
    return {column: np.broadcast_to(found, shape).flatten() for column, found in columns.items()}


def _scaled_values(cases: Sequence[Case], count: int, delta: Vector) -> dict[str, Vector]:
    """Each measurement on the scaled inputs, by case, realization and attack. The last realization is the theory."""
    # One more than the widest job has, so that the position ABSENT holds NaN.
    stored = np.full((len(cases), count + 1, max(case.slot.job.width for case in cases) + 1), math.nan)
    for row, case in zip(stored, cases, strict=True):
        found = case.slot.values
        row[:count, : found.shape[1]] = found[:count]
        row[THEORY, : found.shape[1]] = found[THEORY]

    def for_each_case(numbers: Sequence[float]) -> Vector:
        return np.array(numbers)[:, None, None]

    def for_each_attack(positions: Sequence[tuple[int, ...]]) -> Vector:
        return np.take_along_axis(stored, np.array(positions)[:, None, :], axis=2)

    values = {name: stored[:, :, position, None] for position, name in enumerate(COMMON_VALUES)}
    values["norm_q"] = for_each_attack([case.attacks.norm_positions for case in cases])
    if any(case.attacks.real_attacks for case in cases):
        values["attack_ratio"] = for_each_attack([case.attacks.ratio_positions for case in cases])
    abs_error, eta = values.pop("abs_error"), for_each_case([case.data.eta for case in cases])
    with np.errstate(all="ignore"):
        values = {name: found * eta ** COLUMNS[name].eta_power for name, found in values.items()}
        shift = np.where(delta > 0, delta * values["norm_q"], 0)
        values["adv_risk"] = attacked_risk(values["risk"], abs_error, shift)
        used = values["strength"] / eta ** for_each_case([case.estimator.strength_power for case in cases])
    # A strength that the config gives is stored to the last digit, whether or not there is a fit or a theory.
    given = for_each_case([case.estimator.given_strength for case in cases])
    values["strength"] = np.where(np.isnan(given), used, given)

    extra = {"radius": values["strength"], "zero_residuals": values.pop("zero_residuals")}
    for name, found in extra.items():
        applies = for_each_case([name in case.estimator.extra_columns for case in cases])
        if applies.any():
            values[name] = np.where(applies & ~np.isnan(values["risk"]), found, math.nan)
    return values


def _own_values(cases: Sequence[Case], count: int) -> dict[str, Vector]:
    """The numbers that the user's code reported, by case and realization. NaN where a fit did not report one."""
    values: dict[str, Vector] = {}
    for position, case in enumerate(cases):
        for realization, numbers in sorted(case.slot.own.items()):
            if realization >= count:
                break
            for name, number in numbers.items():
                if name not in values:
                    values[name] = np.full((len(cases), count), math.nan)
                values[name][position, realization] = number
    return values


def _attack_rules(sweep: Sweep) -> dict[Declaration, Column]:
    """The formulas behind `p` and `delta`. Under `delta: train` that is the formula of the estimator's radius."""
    attacks = list(zip(sweep.attacks.at[0], sweep.attacks.formulas, strict=True))
    p_rules = [formulas.get("p", "") for _, formulas in attacks]
    delta_rules = [
        [(trained if attack.delta == "train" else formulas).get("delta", "") for attack, formulas in attacks]
        for trained in sweep.estimators.formulas
    ]
    rules = {}
    if any(p_rules):
        rules[P_RULE] = np.array(p_rules, dtype=str)
    if any(map(any, delta_rules)):
        rules[DELTA_RULE] = np.tile(np.array(delta_rules, dtype=str), (len(sweep.data), 1))[:, None, :]
    return rules
