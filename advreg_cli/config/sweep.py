"""One sweep: its grids, expanded into data points, estimators and attacks that are checked against each other."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ..datasets.base import DataModel
from ..errors import InputError
from ..formulas import Formula
from ..sweep_estimators.base import Estimator
from .document import Document, KeyPath
from .grid import Grid, Point
from .idle_keys import IdleKeys
from .kinds import NO_ATTACK, Attack
from .limits import check_grid_size, check_table_size

T = TypeVar("T")
# A section as it is stored with the results: one entry, or a list of them.
Entry = dict[str, object]


@dataclass(frozen=True)
class PerDataPoint(Generic[T]):
    """The estimators, or the attacks, of a sweep. A formula gives one of them another value at each data point."""

    # For each data point, the list of them. Without formulas, all data points share one list.
    at: Sequence[Sequence[T]]
    # What the config gives for each of them.
    points: Sequence[Point[T]] = ()

    def __len__(self) -> int:
        return len(self.at[0])

    @property
    def formulas(self) -> list[dict[str, Formula]]:
        """For each of them, the keys that are set by formulas."""
        return [point.formulas for point in self.points] or [{}]


@dataclass(frozen=True)
class Sweep:
    """Every estimator is fitted to `realizations` draws of every data point, and tested with every attack."""

    data: list[DataModel]
    estimators: PerDataPoint[Estimator]
    attacks: PerDataPoint[Attack]
    realizations: int

    @property
    def rows(self) -> int:
        return len(self.data) * len(self.estimators) * len(self.attacks) * max(self.realizations, 1)


def attacks_on(estimator: Estimator, attacks: Iterable[Attack]) -> tuple[tuple[float, float], ...]:
    """(p, δ) of each attack, with the estimator's own radius in place of `train`."""
    return tuple(
        (attack.p, estimator.training_radius if attack.delta == "train" else attack.delta) for attack in attacks
    )


@dataclass(frozen=True)
class SweepGrids:
    """A sweep that has been read but not yet expanded. `paths` has the place of each section in the config."""

    document: Document
    paths: Mapping[str, KeyPath]
    data: list[Grid[DataModel]]
    estimators: list[Grid[Estimator]]
    attacks: list[Grid[Attack]]
    realizations: int

    def expand(self, idle_keys: IdleKeys) -> tuple[Sweep, Entry]:
        """The sweep, and its sections with every range and default spelled out."""
        data, data_entries = self._data_points(idle_keys)
        variables = [_variables(point) for point in data]
        estimators, estimator_entries = _per_data_point(self.estimators, variables, _estimator_entry)
        for point, estimator in zip(estimators.points, estimators.at[0], strict=True):
            idle_keys.note(point.grid, estimator, _idle_on_all(estimator, data))
        attacks, attack_entries = _per_data_point(self.attacks, variables, dict)
        if not self.attacks:
            attacks = PerDataPoint([[NO_ATTACK]] * len(data))
        sweep = Sweep(data, estimators, attacks, self.realizations)
        self._check(sweep)
        return sweep, {
            "realizations": self.realizations,
            "data": _one_or_list(data_entries),
            "estimator": _one_or_list(estimator_entries),
            "attack": _one_or_list(attack_entries) if self.attacks else "none",
        }

    def _data_points(self, idle_keys: IdleKeys) -> tuple[list[DataModel], list[Entry]]:
        distinct: dict[str, DataModel] = {}
        entries = []
        for grid in self.data:
            points = [point.build({}) for point in grid.points()]
            values = [data.parameters() for data in points]
            for data, parameters in zip(points, values, strict=True):
                # Ratios that round to one m count once.
                distinct.setdefault(repr([data.label, parameters | {"ratio": 0}]), data)
                unattacked = dict.fromkeys(() if self.attacks else data.attack_keys, "the config has no attack")
                idle_keys.note(grid, data, unattacked | data.idle_keys())
            worked_out = {"n", "m", "ratio"} - set(grid.given)
            listed = {key: found for key, found in _listed(values).items() if key in grid.kind.keys}
            entries.append(
                {"model": points[0].label} | grid.given | {key: listed[key] for key in listed if key not in worked_out}
            )
        return list(distinct.values()), entries

    def _check(self, sweep: Sweep) -> None:
        """Every estimator and attack must suit every data point."""
        for data, estimators, attacks in zip(sweep.data, sweep.estimators.at, sweep.attacks.at, strict=True):
            try:
                for estimator in estimators:
                    estimator.check(data)
            except ValueError as error:
                raise self.document.error(self.paths["estimator"], *map(str, error.args[:2])) from None
            if self.attacks:
                try:
                    for p, delta in _distinct_attacks(estimators, attacks):
                        data.check_attack(p, delta)
                except ValueError as error:
                    raise self.document.error(self.paths["attack"], *map(str, error.args[:2])) from None


def check_sizes(sweeps: Sequence[SweepGrids]) -> None:
    """Refuse sweeps that are too large, alone or together."""
    cases = fits = rows = 0
    longest: dict[str, int] = {}
    for sweep in sweeps:
        own_cases = sum(grid.size for grid in sweep.data) * sum(grid.size for grid in sweep.estimators)
        attacks = sum(grid.size for grid in sweep.attacks) or 1
        check_grid_size(sweep.document, sweep.paths["attack"], attacks)
        check_grid_size(sweep.document, (), own_cases)
        cases += own_cases + attacks
        fits += own_cases * max(sweep.realizations, 1)
        rows += own_cases * max(sweep.realizations, 1) * attacks
        grids: list[Grid[Any]] = [*sweep.data, *sweep.estimators, *sweep.attacks]
        for grid in grids:
            for key, length in grid.longest_texts().items():
                longest[key] = max(longest.get(key, 0), length)
    check_table_size(sweeps[0].document, cases=cases, fits=fits, rows=rows, characters=sum(longest.values()))


def _distinct_attacks(estimators: Sequence[Estimator], attacks: Sequence[Attack]) -> Iterator[tuple[float, float]]:
    for attack in attacks:
        if attack.delta != "train":
            yield attack.p, attack.delta
            continue
        for estimator in estimators:
            if math.isnan(estimator.training_radius):
                raise InputError(
                    f"`train` needs a training radius in absolute units, and {estimator.label} has none here",
                    "Give the attack a number or a formula, or move that estimator to an entry of `also`.",
                )
            yield attack.p, estimator.training_radius


def _idle_on_all(estimator: Estimator, data: Sequence[DataModel]) -> dict[str, str]:
    """The keys of an estimator that have no effect at any of these data points."""
    idle = estimator.idle_keys_on(data[0])
    for point in data[1:]:
        if not idle:
            break
        idle = {key: reason for key, reason in estimator.idle_keys_on(point).items() if key in idle}
    return idle


def _variables(data: DataModel) -> dict[str, float]:
    """What a formula may use: the data point's keys that hold numbers, m/n, and η."""
    numbers = {key: value for key, value in data.parameters().items() if type(value) in (int, float)}
    return {"eta": data.eta} | numbers | {"ratio": data.m / data.n}


def _per_data_point(
    grids: Sequence[Grid[T]], variables: Sequence[Mapping[str, float]], entry_of: Callable[[T], Entry]
) -> tuple[PerDataPoint[T], list[Entry]]:
    """The distinct points of some grids at each data point, and each grid as it is stored."""
    names = list(dict.fromkeys(name for known in variables for name in known))
    distinct: dict[str, tuple[Point[T], T]] = {}
    entries = []
    for grid in grids:
        described = []
        for point in grid.points(names):
            first = point.build(variables[0])
            described.append(entry_of(first) | point.formulas)
            spelling = {key: formula.canonical for key, formula in point.formulas.items()}
            distinct.setdefault(repr(described[-1] | spelling), (point, first))
        entries.append(_listed(described))
    points = [point for point, _ in distinct.values()]
    if not any(point.formulas for point in points):
        return PerDataPoint([[first for _, first in distinct.values()]] * len(variables), points), entries
    at = [
        [point.build(known) if point.formulas else first for point, first in distinct.values()] for known in variables
    ]
    return PerDataPoint(at, points), entries


def _estimator_entry(estimator: Estimator) -> Entry:
    label = {"label": estimator.legend} if estimator.legend else {}
    return {"name": estimator.label} | estimator.parameters() | label


def _listed(points: Sequence[Mapping[str, object]]) -> Entry:
    """For each key, its one value or the list of its values."""
    return {key: _one_or_list(list(dict.fromkeys(point[key] for point in points))) for key in points[0]}


def _one_or_list(values: Sequence[object]) -> object:
    return values[0] if len(values) == 1 else values
