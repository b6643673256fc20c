"""From the values of a finished plan to the tidy table. Scaling and attacks are applied here."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..array_types import Column
from ..attacks import attacked_risk
from ..config.experiment import Sweep
from ..results.columns import (
    ATTACK,
    DATA,
    ESTIMATOR,
    MEASURED,
    PREDICTED,
    THEORY,
    data_column,
    estimator_column,
)
from ..results.summaries import group_numbers
from .plan import Case

# Under x → x/η, a measure is multiplied by η to this power.
SCALING_POWERS = {"norm_1": 1, "norm_2": 1, "norm_inf": 1, "norm_q": 1, "radius": -1}


def assemble(sweeps: Sequence[Sweep], cases: Sequence[Sequence[Case]]) -> dict[str, Column]:
    """Rows run through the sweeps, data points, estimators, realizations and attacks, in that order."""
    keys = _key_columns(sweeps)
    parts = [_measure_columns(sweep, sweep_cases) for sweep, sweep_cases in zip(sweeps, cases, strict=True)]
    names = dict.fromkeys(
        [*ATTACK, "realization", *MEASURED, *PREDICTED[:6], *(name for part in parts for name in part)]
    )
    table = keys | {
        name: np.concatenate(
            [part.pop(name, np.full(sweep.rows, math.nan)) for sweep, part in zip(sweeps, parts, strict=True)]
        )
        for name in names
    }
    table["status"] = np.where(
        table["realization"] == THEORY, "theory", np.where(np.isnan(table["risk"]), "failed", "ok")
    )
    if len(sweeps) > 1:  # a row that two sweeps share stands once
        naming = [table[name] for name in (*keys, *ATTACK, "realization") if name != "asked_ratio"]
        first = np.sort(np.unique(group_numbers(naming, len(table["n"])), return_index=True)[1])
        table = {name: column[first] for name, column in table.items()}
    return table


def _key_columns(sweeps: Sequence[Sweep]) -> dict[str, Column]:
    models = [data.parameters() for sweep in sweeps for data in sweep.data]
    data_keys = {key: data_column(key) for values in models for key in values}
    data_rows = [
        {data_keys[key]: value for key, value in values.items()} | {"model": data.label, "ratio": data.m / data.n}
        for values, data in zip(models, (data for sweep in sweeps for data in sweep.data), strict=True)
    ]
    estimator_rows = [
        {estimator_column(key, data_keys): value for key, value in estimator.parameters().items()}
        | {"estimator": estimator.label}
        for sweep in sweeps
        for estimator in sweep.estimators
    ]
    data_index, estimator_index = [], []
    data_start = estimator_start = 0
    for sweep in sweeps:
        points, estimators = len(sweep.data), len(sweep.estimators)
        case = np.arange(points * estimators).repeat(sweep.rows // (points * estimators))
        data_index.append(data_start + case // estimators)
        estimator_index.append(estimator_start + case % estimators)
        data_start, estimator_start = data_start + points, estimator_start + estimators
    return _spread(data_rows, DATA, np.concatenate(data_index)) | _spread(
        estimator_rows, ESTIMATOR, np.concatenate(estimator_index)
    )


def _spread(rows: list[dict[str, Any]], first: Sequence[str], index: Column) -> dict[str, Column]:
    """A key that does not apply to a row is NaN among numbers, and empty among text."""
    columns = {}
    for name in dict.fromkeys([*first, *(name for row in rows for name in row)]):
        values = [row.get(name, math.nan) for row in rows]
        if not all(type(value) is float or (type(value) is int and abs(value) < 2**63) for value in values):
            values = [
                "" if value != value else value if isinstance(value, str) else str(value).lower() for value in values
            ]
        columns[name] = np.array(values)[index]
    return columns


def _measure_columns(sweep: Sweep, cases: Sequence[Case]) -> dict[str, Column]:
    count, estimators = sweep.realizations, len(sweep.estimators)
    shape = len(cases), max(count, 1), len(sweep.attacks)
    attacks = np.tile([sweep.attacks_on(estimator) for estimator in sweep.estimators], (len(sweep.data), 1, 1))
    eta = np.repeat([data.eta for data in sweep.data], estimators)[:, None, None]

    # Cases with the same measures are filled together. The last realization is the theory.
    alike: dict[Any, list[int]] = {}
    for index, case in enumerate(cases):
        alike.setdefault((case.slot.job.measures, case.slot.job.estimator.extra_measures, case.sources), []).append(
            index
        )
    found = {"norm_q": np.full((shape[0], count + 1, shape[2]), math.nan)}

    def fill(name: str, width: int, members: list[int], attack: int, values: Column) -> None:
        if name not in found:
            found[name] = np.full((shape[0], count + 1, width), math.nan)
        found[name][members, :, attack] = values

    wanted = np.append(np.arange(count), THEORY)
    for (measures, extra, sources), members in alike.items():
        values = np.array([cases[index].slot.values[wanted] for index in members])
        for name in ("abs_error", *(name for name in MEASURED if name in measures), *extra):
            fill(name, 1, members, 0, values[:, :, measures.index(name)])
        for attack, source in enumerate(sources):
            for name, measure in source:
                fill(name, shape[2], members, attack, values[:, :, measures.index(measure)])

    p, delta = attacks[:, None, :, 0], attacks[:, None, :, 1]
    with np.errstate(all="ignore"):
        found = {name: values * eta ** SCALING_POWERS.get(name, 0) for name, values in found.items()}
        found["adv_risk"] = attacked_risk(
            found["risk"], found.pop("abs_error"), np.where(delta > 0, delta * found["norm_q"], 0)
        )
    columns = {
        "p": p,
        "delta": delta,
        "realization": (np.arange(count) if count else np.array([THEORY]))[:, None],
    }
    for name, values in found.items():
        columns[name] = values[:, :-1] if count else np.array(math.nan)
        if f"predicted_{name}" in PREDICTED:
            columns[f"predicted_{name}"] = values[:, -1:]
    return {name: np.broadcast_to(values, shape).ravel() for name, values in columns.items()}
