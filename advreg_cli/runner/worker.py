"""What runs in a worker: draw, fit, measure. Failures and warnings come back as data."""

import json
import time
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..datasets.base import DataModel
from ..datasets.sample import Sample
from ..errors import AdvregError
from ..results.columns import THEORY
from ..solvers.threads import one_thread
from ..thread_warnings import recorded_warnings
from .jobs import Job, Task, pack
from .measuring import BadReport, measure
from .predicting import predict, predict_null_risk
from .versions import numerics_version

# A batch hands back what it has after this long, so that a kill loses little.
SLICE_SECONDS = 1.0

# The job's number, the realization, the packed values (None if it failed), and a note. For a fit that is a warning
# or the reason for its failure. For the theory it is JSON: the reason for each value that is NaN.
Record = tuple[int, int, bytes | None, str]


class Outcome(NamedTuple):
    """What a batch did, how long that took, and whether it did all of its tasks."""

    records: list[Record]
    seconds: float
    finished: bool


def run_batch(tasks: list[Task], version: str) -> Outcome:
    """Do as many of the tasks as fit into a slice of time. `version` is the parent's `numerics_version`."""
    if version != numerics_version():
        raise AdvregError("a worker runs another version of advreg or numpy.", "Install the same versions everywhere.")
    records: list[Record] = []
    with one_thread(), recorded_warnings() as caught, np.errstate(all="ignore"):
        start = time.perf_counter()
        for task in tasks:
            draw = _Draw(task.realization)
            for job in task.jobs:
                # Stopping within a task means drawing again, which must stay a small part of the work.
                if records and time.perf_counter() - start > max(SLICE_SECONDS, 4 * draw.seconds):
                    return Outcome(records, time.perf_counter() - start, False)
                packed, note = draw.predict(job) if task.realization == THEORY else draw.fit(job)
                if caught:
                    first_sentence = caught[0].partition(". ")[0].rstrip(".")[:200]
                    note = note or f"{job.estimator.label} warned: {first_sentence}"
                    caught.clear()
                records.append((job.number, task.realization, packed, note))
    return Outcome(records, time.perf_counter() - start, True)


class _Draw:
    """The data of a task, drawn when a fit first asks for it. Its jobs differ at most in the keys that change y."""

    def __init__(self, realization: int) -> None:
        self.realization, self.seconds = realization, 0.0
        self._respond: Callable[[DataModel], Sample] | None = None
        self._samples: dict[tuple[object, ...], Sample] = {}
        self._null_risks: dict[tuple[object, ...], float] = {}

    def fit(self, job: Job) -> tuple[bytes | None, str]:
        try:
            return pack(*measure(job, self._sample(job))), ""
        except BadReport:
            raise
        except AdvregError as error:
            return None, error.message
        except Exception as error:  # One bad fit must not end the sweep.
            return None, f"{type(error).__name__}: {error}"

    def predict(self, job: Job) -> tuple[bytes, str]:
        response = _response(job.data)
        if response not in self._null_risks:
            self._null_risks[response] = predict_null_risk(job)
        values, reasons = predict(job, self._null_risks[response])
        return pack(values, {}), json.dumps(reasons)

    def _sample(self, job: Job) -> Sample:
        data = job.data
        if self._respond is None:
            start = time.perf_counter()
            stream = [job.seed, zlib.crc32(data.label.encode()), data.n, data.m, self.realization]
            self._respond = data.draw(np.random.Generator(np.random.SFC64(stream)))
            self.seconds = time.perf_counter() - start
        response = _response(data)
        if response not in self._samples:
            self._samples[response] = self._respond(data)
        return self._samples[response]


def _response(data: DataModel) -> tuple[object, ...]:
    return tuple(getattr(data, key) for key in data.response_keys)
