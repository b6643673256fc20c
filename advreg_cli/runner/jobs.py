"""The work that goes to a worker, and the form in which its results come back."""

import json
import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..datasets.base import DataModel
from ..plugins import Plugin
from ..sweep_estimators.base import Estimator

# What every job yields, on the unscaled inputs, both for a fit and for its theory. With `risk`, the mean absolute
# error gives the risk under an attack of any radius, so that attacks need no fits of their own.
COMMON_VALUES = (
    *("risk", "abs_error", "train_mse", "gap", "norm_1", "norm_2", "norm_inf"),
    *("strength", "support", "true_support", "coef_error", "zero_residuals", "null_risk"),
)


class Job(NamedTuple):
    """One estimator on one unscaled data point: all that a worker needs, but for the realization.

    Its values are `COMMON_VALUES`, then the dual norm for each p of `attack_norms`, then the `attack_ratio` at each
    radius of `real_attacks`.
    """

    number: int
    seed: int
    data: DataModel
    estimator: Estimator
    attack_norms: tuple[float, ...]
    real_attacks: tuple[float, ...]
    # The user's own functions, which see the inputs divided by `data.eta`.
    measures: tuple[Plugin, ...]

    @property
    def width(self) -> int:
        """The number of its values."""
        return len(COMMON_VALUES) + len(self.attack_norms) + len(self.real_attacks)

    @property
    def runs_own_code(self) -> bool:
        return self.data.is_external or self.estimator.is_external or bool(self.measures)


class Task(NamedTuple):
    """One draw of the data, and the fits to make of it."""

    jobs: tuple[Job, ...]
    realization: int


def pack(values: Sequence[float], own: Mapping[str, float]) -> bytes:
    """A job's values, followed by the numbers that the user's code reported, as the cache stores them."""
    packed = struct.pack(f"<{len(values)}d", *values)
    return packed + json.dumps(own).encode() if own else packed


def unpack(packed: bytes, width: int) -> tuple[Sequence[float], dict[str, float]]:
    """The inverse of `pack`, for a job with `width` values."""
    rest = packed[8 * width :]
    return struct.unpack_from(f"<{width}d", packed), json.loads(rest) if rest else {}
