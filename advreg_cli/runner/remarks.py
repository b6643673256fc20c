"""What a run has to say about the values that its table lacks."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence

from ..config.experiment import Experiment
from ..errors import suggest
from ..parameters import Component
from ..parsing import number_text
from ..results.columns import COLUMNS
from .plan import COMMON_DUAL_NORMS, Case


def remarks(experiment: Experiment, cases: Sequence[Sequence[Case]], columns: Collection[str]) -> dict[str, object]:
    """The entries `failures`, `missing_predictions` and `notes` of `meta`. `cases` has a list for each sweep."""
    failures = [
        f"{_describe(case.estimator)} on {_describe(case.data)}, realization {realization}: {reason}"
        for sweep, own_cases in zip(experiment.sweeps, cases, strict=True)
        for case in own_cases
        for realization, reason in sorted(case.slot.failures.items())
        if realization < sweep.realizations
    ]
    every_case = [case for own_cases in cases for case in own_cases]
    missing = _missing_predictions(every_case)
    warnings = sorted({warning for case in every_case for warning in case.slot.warnings})
    # Fits that failed reported nothing, so a missing name may then be no mistake.
    unreported = [] if failures else list(_unreported_names(experiment, columns))
    return {
        "failures": list(dict.fromkeys(failures)),
        "missing_predictions": missing,
        "notes": [*_theory_notes(experiment, missing), *warnings, *unreported],
    }


def _describe(component: Component) -> str:
    """Its name, with the values that the config gave."""
    given = component.model_fields_set | {"n", "m"} | set(getattr(component, "arguments", ()))
    values = [
        f"{key}={number_text(value) if isinstance(value, float) else value}"
        for key, value in component.parameters().items()
        if key in given and key != "ratio"
    ]
    return f"{component.label} ({', '.join(values)})" if values else component.label


def _missing_predictions(cases: Sequence[Case]) -> dict[str, list[str]]:
    """For each reason, the columns that it makes NaN in some rows. `predicted_risk` stands for all of them."""
    names: dict[str, set[str]] = {}
    for text, attacks in {(case.slot.missing_theory, case.attacks) for case in cases}:
        dual_norms = {"norm_q", *(COMMON_DUAL_NORMS.get(p) for p, _ in attacks.norms_and_radii)}
        for name, reason in json.loads(text).items():
            names.setdefault(reason, set()).update([name, "norm_q", "adv_risk"] if name in dual_norms else [name])
    return {
        reason: [column.prediction for column in COLUMNS.values() if column.name in names[reason]]
        for reason in sorted(names)
    }


def _theory_notes(experiment: Experiment, missing: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """A note for each reason. A config that says what to draw hears only about the columns that it uses."""
    catalogue = experiment.catalogue
    used = {"risk", "adv_risk"} | {catalogue.describe(name).value_of or name for name in catalogue.used}
    for reason, columns in missing.items():
        if experiment.resolved["figure"]:
            columns = [name for name in columns if COLUMNS[name].value_of in used]
        if "predicted_risk" in columns:
            yield f"predictions are NaN where no formula holds: {reason}"
        elif columns:
            yield f"{', '.join(columns)}: NaN where no formula holds: {reason}"


def _unreported_names(experiment: Experiment, columns: Collection[str]) -> Iterator[str]:
    catalogue = experiment.catalogue
    for name in sorted(catalogue.used - {*catalogue.declared, *columns}):
        yield f"the figure or a claim names {name!r}, which your code did not report. {suggest(name, columns)}"
