"""The columns that say which data point and which estimator a row belongs to."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ..array_types import Column, Indices
from ..config.names import declare
from ..config.sweep import Sweep
from ..formulas import Formula
from ..results.columns import (
    CHOSEN_ON_EACH_DRAW,
    COLUMNS,
    REQUIRED,
    STRENGTH_KEYS,
    Declaration,
    Section,
    data_column,
    declare_rule,
    estimator_column,
)
from ..sweep_estimators.base import Estimator

# A value for each of some columns.
Entry = dict[str, object]


def key_columns(sweeps: Sequence[Sweep]) -> dict[Declaration, Column]:
    """Each data point and estimator is described once, and then spread over its rows."""
    points = [data for sweep in sweeps for data in sweep.data]
    parameters = [data.parameters() for data in points]
    data_keys = {key: data_column(key) for values in parameters for key in values}
    data_entries = [
        {data_keys[key]: value for key, value in values.items()} | {"model": data.label, "ratio": data.m / data.n}
        for data, values in zip(points, parameters, strict=True)
    ]
    rows_of_points = [sweep.rows // len(sweep.data) for sweep in sweeps for _ in sweep.data]
    data_index = np.arange(len(points)).repeat(rows_of_points)

    entries: list[Entry] = []
    rules: list[Entry] = []
    estimator_index = []
    for sweep in sweeps:
        formulas, count = sweep.estimators.formulas, len(sweep.estimators)
        lists = sweep.estimators.at if any(formulas) else sweep.estimators.at[:1]
        cases = np.arange(len(sweep.data) * count)
        estimator_index.append((len(entries) + cases % (len(lists) * count)).repeat(sweep.rows // len(cases)))
        for estimators in lists:
            for estimator, own_formulas in zip(estimators, formulas, strict=True):
                entry, own_rules = _describe(estimator, own_formulas, data_keys)
                entries.append(entry)
                rules.append(own_rules)
    index = np.concatenate(estimator_index)

    columns = _spread(data_entries, "data", data_index) | _spread(entries, "estimator", index)
    for key in dict.fromkeys(key for own_rules in rules for key in own_rules):
        texts = np.array([own_rules.get(key, "") for own_rules in rules], dtype=str)
        columns[declare_rule(declare(key, "estimator"))] = texts[index]
    return columns


def _describe(estimator: Estimator, formulas: Mapping[str, Formula], data_keys: Collection[str]) -> tuple[Entry, Entry]:
    """An estimator's values, and the rules that stand behind some of them."""
    entry: Entry = {"estimator": estimator.label}
    if estimator.legend:
        entry["label"] = estimator.legend
    entry |= {estimator_column(key, data_keys): value for key, value in estimator.parameters().items()}
    rules: Entry = {estimator_column(key, data_keys): formula for key, formula in formulas.items()}
    for key in STRENGTH_KEYS:
        if entry.get(key) in CHOSEN_ON_EACH_DRAW:
            rules[key], entry[key] = entry[key], math.nan
    return entry, rules


def _spread(entries: Sequence[Entry], section: Section, index: Indices) -> dict[Declaration, Column]:
    """A key that does not apply to a row is NaN among numbers, and empty among text."""
    required = [name for name in REQUIRED if COLUMNS[name].section == section]
    columns = {}
    for name in dict.fromkeys([*required, *(name for entry in entries for name in entry)]):
        values = [entry.get(name, math.nan) for entry in entries]
        if not all(map(_is_number, values)):
            values = [_as_text(value) for value in values]
        columns[declare(name, section)] = np.array(values)[index]
    return columns


def _is_number(value: object) -> bool:
    return type(value) is float or (type(value) is int and abs(value) < 2**63)


def _as_text(value: object) -> str:
    if isinstance(value, float) and math.isnan(value):
        return ""
    return str(value) if isinstance(value, str) else str(value).lower()
