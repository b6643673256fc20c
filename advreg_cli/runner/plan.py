"""From experiments to the distinct fits that they need, and to the draws that those share."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from ..array_types import Mask, Matrix
from ..config.experiment import Experiment
from ..config.sweep import Sweep, attacks_on
from ..datasets.base import DataModel
from ..datasets.held_out import RowsModel
from ..errors import InputError
from ..fingerprint import source_digest
from ..results.columns import THEORY
from ..sweep_estimators.base import Estimator
from .jobs import COMMON_VALUES, Job, Task, unpack
from .versions import fitting_version, theory_version

# The dual norms that every job has among its values, so that these attacks share their cached fits.
COMMON_DUAL_NORMS = {1.0: "norm_inf", 2.0: "norm_2", math.inf: "norm_1"}
# Stands for the position of a value that a job does not have.
ABSENT = -1

_canonical = json.JSONEncoder(sort_keys=True).encode


@dataclass(eq=False, slots=True)
class Slot:
    """A job's values so far: a row for each realization, and last the theory's, so that THEORY indexes it."""

    job: Job
    # What the cache knows its fits by.
    key: bytes
    realizations: int = 0
    values: Matrix = field(init=False)
    done: Mask = field(init=False)
    # By realization: the numbers that the user's code reported, and the reasons why fits failed.
    own: dict[int, dict[str, float]] = field(default_factory=dict)
    failures: dict[int, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    # JSON: for each measurement that has no prediction, the reason.
    missing_theory: str = "{}"

    @property
    def theory_key(self) -> bytes:
        """Predictions have a key of their own, so that a change to the theory leaves the fits in the cache."""
        return _digest(self.key + theory_version().encode())

    def key_of(self, realization: int) -> bytes:
        return self.theory_key if realization == THEORY else self.key

    def fill(self, realization: int, packed: bytes | None, note: str) -> None:
        """Take in what a worker or the cache has for a realization. None stands for a failure, and `note` says why."""
        self.done[realization] = True
        if packed is None:
            self.failures[realization] = note
            return
        self.values[realization], own = unpack(packed, self.values.shape[1])
        if own:
            self.own[realization] = own
        if realization == THEORY:
            self.missing_theory = note
        elif note and note not in self.warnings:
            self.warnings += (note,)


class AttackLayout(NamedTuple):
    """The attacks on one case: what they need of a job, and where that then stands among the job's values."""

    norms_and_radii: tuple[tuple[float, float], ...]
    attack_norms: tuple[float, ...]
    real_attacks: tuple[float, ...]
    norm_positions: tuple[int, ...]
    ratio_positions: tuple[int, ...]


class Case(NamedTuple):
    """A data point and an estimator of a sweep, as the config gives them, and the slot that holds their values."""

    data: DataModel
    estimator: Estimator
    attacks: AttackLayout
    slot: Slot


class Plan:
    """The work for some experiments. Cases that come to the same fit, as under two scalings, share a slot."""

    def __init__(self, experiments: Sequence[Experiment]) -> None:
        names = [experiment.name.casefold() for experiment in experiments]
        if repeated := [experiment.name for experiment in experiments if names.count(experiment.name.casefold()) > 1]:
            raise InputError(f"two configs are named {repeated[0]}, and would share a results folder.", "Rename one.")
        self.experiments = experiments
        self.slots: list[Slot] = []
        self._by_key: dict[bytes, Slot] = {}
        self._by_draw: dict[str, list[Slot]] = {}
        # For each experiment and sweep: a case for each data point and estimator, in that order.
        self.cases = [
            [list(self._cases(experiment, sweep)) for sweep in experiment.sweeps] for experiment in experiments
        ]
        for slot in self.slots:
            slot.values = np.full((slot.realizations + 1, slot.job.width), math.nan)
            slot.done = np.zeros(slot.realizations + 1, dtype=bool)

    def _cases(self, experiment: Experiment, sweep: Sweep) -> Iterator[Case]:
        seed, measures = experiment.seed, experiment.measures if sweep.realizations else ()
        # Most cases share their attacks.
        lay_out = cache(_lay_out)
        for data, estimators, attacks in zip(sweep.data, sweep.estimators.at, sweep.attacks.at, strict=True):
            identity, eta, response_keys = data.identity(), data.eta, data.response_keys
            draw = repr([seed, [item for item in identity.items() if item[0] not in response_keys]])
            own_measures = [[measure.name, measure.version(), eta] for measure in measures]
            data_text = fitting_version() + _canonical([seed, identity, own_measures])
            # In a table, the indicators of categories stay as they are.
            moves_all = data.attacks_features and not isinstance(data, RowsModel)
            for estimator in estimators:
                layout = lay_out(attacks_on(estimator, attacks), moves_all, data.runs_real_attack)
                unscaled = estimator.unscaled(eta)
                job = Job(len(self.slots), seed, data, unscaled, layout.attack_norms, layout.real_attacks, measures)
                slot = self._slot(job, data_text, draw)
                slot.realizations = max(slot.realizations, sweep.realizations)
                yield Case(data, estimator, layout, slot)

    def _slot(self, job: Job, data_text: str, draw: str) -> Slot:
        """The slot of an earlier job that computes the same, or else a new one."""
        text = f"{data_text}{_canonical(job.estimator.identity())}{job.attack_norms}{job.real_attacks}"
        if job.estimator.fits_with_theory:
            text += theory_version()
        if job.runs_own_code:
            text += source_digest("plugins/*.py")
        key = _digest(text.encode())
        if key not in self._by_key:
            slot = self._by_key[key] = Slot(job, key)
            self.slots.append(slot)
            self._by_draw.setdefault(draw, []).append(slot)
        return self._by_key[key]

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


def _lay_out(attacks: tuple[tuple[float, float], ...], moves_all: bool, is_real: bool) -> AttackLayout:
    """`attacks` holds (p, δ) of each attack. p is NaN for none. `moves_all`: whether they can move every feature."""
    common = COMMON_DUAL_NORMS if moves_all else {}
    norms = sorted({p for p, _ in attacks if p not in common and not math.isnan(p)})
    radii = sorted({delta for p, delta in attacks if is_real and not math.isnan(p)})
    norm_positions = {p: COMMON_VALUES.index(name) for p, name in common.items()}
    norm_positions |= {p: position for position, p in enumerate(norms, len(COMMON_VALUES))}
    ratio_positions = {delta: position for position, delta in enumerate(radii, len(COMMON_VALUES) + len(norms))}
    return AttackLayout(
        attacks,
        tuple(norms),
        tuple(radii),
        tuple(norm_positions.get(p, ABSENT) for p, _ in attacks),
        tuple(ratio_positions.get(delta, ABSENT) for _, delta in attacks),
    )


def _digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=16).digest()
