"""What `advreg fit --compare` computes: adversarial training beside its rivals, on the same folds and attack."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..errors import FitError
from ..fitting.methods import Lasso, Method, Ridge
from ..fitting.validation import CrossValidation
from .study import Study


class Comparison(NamedTuple):
    """One method's held-out mean squared error, without and with the attack, each with its standard error."""

    method: str
    strength: float | None
    risk: float
    standard_error: float
    adv_risk: float
    adv_standard_error: float


def compare(study: Study, delta: float, attack: float) -> list[Comparison]:
    """The model trained at `delta` and its rivals, under an attack of radius `attack`.

    A rival that is tuned for accuracy alone would be easy to beat under attack, so each is tuned for the attack too.
    """
    ours, index = study.validation_at(delta)
    mean_alone = ours.mean_alone, ours.mean_alone_standard_error
    rows = [Comparison("mean alone", None, *mean_alone, *mean_alone), _row("adversarial", ours, index, attack)]
    searches: dict[Method, list[CrossValidation]] = {study.method: [ours], Ridge(): [], Lasso(): []}

    for name, method, strengths in (
        ("least squares", Ridge(), [0.0]),
        ("ridge", Ridge(), None),
        ("lasso", Lasso(), None),
    ):
        with _left_out_if_it_fails(study, name):
            search = study.cross_validate(method, f"Comparing {name}", strengths)
            searches[method].append(search)
            rows.append(_row(name, search, search.best, attack))
    if not study.movable.any():
        return rows
    for rival, earlier in searches.items():
        name = f"{rival.label} tuned for the attack"
        with _left_out_if_it_fails(study, name):
            tuned = study.cross_validate(rival, f"Comparing {name}", tune_for=attack)
            # The earlier searches may have tried strengths that this one did not reach.
            best = [_row(name, each, int(np.nanargmin(each.risk(attack))), attack) for each in (tuned, *earlier)]
            rows.append(min(best, key=lambda row: row.adv_risk))
    return rows


def as_good_as_the_best(rows: Sequence[Comparison]) -> list[Comparison]:
    """The rows whose error under attack is within one standard error of the least."""
    best = min(rows, key=lambda row: row.adv_risk)
    return [row for row in rows if row.adv_risk <= best.adv_risk + best.adv_standard_error]


def _row(name: str, validation: CrossValidation, index: int, attack: float) -> Comparison:
    return Comparison(
        name,
        float(validation.strengths[index]),
        float(validation.risk()[index]),
        float(validation.standard_error()[index]),
        float(validation.risk(attack)[index]),
        float(validation.standard_error(attack)[index]),
    )


@contextmanager
def _left_out_if_it_fails(study: Study, name: str) -> Iterator[None]:
    try:
        yield
    except FitError as error:
        study.notes.append(f"{name} is left out of the comparison: {error.message.rstrip('.')}")
