"""From experiments to the distinct fits that they need, and to the draws that those share."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..array_types import Column, Matrix
from ..config.experiment import Experiment, Sweep
from ..datasets.base import DataModel
from ..errors import InputError
from ..fingerprint import source_digest
from ..results.columns import THEORY
from ..sweep_estimators.base import Estimator

COMMON_MEASURES = ("risk", "abs_error", "train_mse", "gap", "norm_1", "norm_2", "norm_inf")


@cache
def numerics_version() -> str:
    """Changes with any code that can change a number, and with numpy, which owns the random streams."""
    mathematics = (
        "attacks.py",
        "datasets/*.py",
        "sweep_estimators/*.py",
        "fitting/*.py",
        "solvers/**/*.py",
        "theory/*.py",
    )
    return f"{source_digest(*mathematics, 'plugins.py', 'runner/worker.py')} numpy {np.__version__}"


class Job(NamedTuple):
    """One estimator on one unscaled data point: all that a worker needs, but for the realization."""

    number: int
    seed: int
    data: DataModel
    estimator: Estimator
    measures: tuple[str, ...]


class Task(NamedTuple):
    """One draw of the data, and the fits to make of it."""

    jobs: tuple[Job, ...]
    realization: int


@dataclass(eq=False, slots=True)
class Slot:
    """A job's values so far: a row for each realization, and last the theory's, so that THEORY indexes it."""

    job: Job
    key: bytes
    realizations: int = 0
    values: Matrix = field(init=False)
    done: Column = field(init=False)
    notes: set[str] = field(default_factory=set)
    failures: dict[int, str] = field(default_factory=dict)


class Case(NamedTuple):
    """A data point and an estimator of a sweep. `sources` has, for each attack, column → measure."""

    slot: Slot
    sources: tuple[tuple[tuple[str, str], ...], ...]


class Plan:
    def __init__(self, experiments: Sequence[Experiment]) -> None:
        names = [experiment.name.casefold() for experiment in experiments]
        if repeated := [experiment.name for experiment in experiments if names.count(experiment.name.casefold()) > 1]:
            raise InputError(f"two configs are named {repeated[0]}, and would share a results folder.", "Rename one.")
        self.experiments = experiments
        self.slots: list[Slot] = []
        self._by_key: dict[bytes, Slot] = {}
        self._by_draw: dict[str, list[Slot]] = {}
        # For each experiment and sweep: a case for each data point and estimator, in that order.
        self.cases = [[list(self._cases(e.seed, sweep)) for sweep in e.sweeps] for e in experiments]
        for slot in self.slots:
            slot.values = np.full((slot.realizations + 1, len(slot.job.measures)), math.nan)
            slot.done = np.zeros(slot.realizations + 1, dtype=bool)

    def _cases(self, seed: int, sweep: Sweep) -> Iterator[Case]:
        attack_lists = list(map(sweep.attacks_on, sweep.estimators))
        for data in sweep.data:
            identity, eta = data.identity(), data.eta
            data_text = _canonical([seed, identity])
            draw = repr([seed, [item for item in identity.items() if item[0] not in data.response_keys]])
            sources = {
                attacks: tuple(
                    () if math.isnan(p) else tuple(data.attack_measures(p, delta).items()) for p, delta in attacks
                )
                for attacks in set(attack_lists)
            }
            for estimator, attacks in zip(sweep.estimators, attack_lists, strict=True):
                unscaled = estimator.unscaled(eta)
                measures = _measures(estimator.extra_measures, sources[attacks])
                text = f"{numerics_version()}{data_text}{_canonical(unscaled.identity())}{measures}"
                key = hashlib.blake2b(text.encode(), digest_size=16).digest()
                if (slot := self._by_key.get(key)) is None:
                    slot = self._by_key[key] = Slot(Job(len(self.slots), seed, data, unscaled, measures), key)
                    self.slots.append(slot)
                    self._by_draw.setdefault(draw, []).append(slot)
                slot.realizations = max(slot.realizations, sweep.realizations)
                yield Case(slot, sources[attacks])

    def remaining(self) -> list[Task]:
        """The tasks for all that is not done yet."""
        tasks = []
        for slots in self._by_draw.values():
            wanted: dict[int, list[Job]] = {}
            for slot in slots:
                for index, done in enumerate(slot.done.tolist()):
                    if not done:
                        wanted.setdefault(index if index < slot.realizations else THEORY, []).append(slot.job)
            tasks += [Task(tuple(jobs), realization) for realization, jobs in wanted.items()]
        return tasks

    def slots_of(self, index: int) -> dict[Slot, int]:
        """The slots of one experiment, with the number of realizations that it uses of each."""
        used: dict[Slot, int] = {}
        for sweep, cases in zip(self.experiments[index].sweeps, self.cases[index], strict=True):
            for case in cases:
                used[case.slot] = max(used.get(case.slot, 0), sweep.realizations)
        return used


_canonical = json.JSONEncoder(sort_keys=True).encode


@cache
def _measures(extra: tuple[str, ...], sources: Any) -> tuple[str, ...]:
    attacked = sorted({measure for attack in sources for _, measure in attack})
    return tuple(dict.fromkeys([*COMMON_MEASURES, *extra, *attacked]))
