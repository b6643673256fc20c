"""The names that a figure or a claim may use."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from ..results.columns import Declaration, Section, data_column, declare_key, estimator_column
from ..results.quantities import BUILT_IN, Catalogue
from ..results.store import Results
from ..results.table import DeclaredTable
from .kinds import data_models, estimators
from .sweep import Sweep


@cache
def built_in_keys() -> dict[str, Declaration]:
    """Every key of a built-in model or estimator counts, so that an override of the model does not break a figure."""
    keys: dict[str, Declaration] = {}
    for model in data_models().values():
        for key, field in model.model_fields.items():
            if not field.exclude:
                keys.setdefault(data_column(key), declare_key(data_column(key), "data", field.description or ""))
    for estimator in estimators().values():
        for key, field in estimator.model_fields.items():
            name = field.alias or estimator_column(key, ())
            keys.setdefault(name, declare_key(name, "estimator", field.description or ""))
    return keys


def declare(name: str, section: Section) -> Declaration:
    """The declaration of a key's column, with the description of a built-in key as its meaning."""
    built_in = built_in_keys().get(name)
    return built_in if built_in and built_in.section == section else declare_key(name, section)


def catalogue_of_sweeps(sweeps: Sequence[Sweep], *, has_measures: bool, check_swept: bool) -> Catalogue:
    """The names that the table of these sweeps will have."""
    points = [data for sweep in sweeps for data in sweep.data]
    fitters = [estimator for sweep in sweeps for estimator in sweep.estimators.at[0]]
    attacks = [attack for sweep in sweeps for attack in sweep.attacks.at[0]]
    data_values = _values_by_key(data.parameters() for data in points)
    estimator_values = _values_by_key(estimator.parameters() for estimator in fitters)

    data = {data_column(key): values for key, values in data_values.items()}
    trained = {estimator_column(key, data_values): values for key, values in estimator_values.items()}
    declared = {name: declare(name, "data") for name in data} | {name: declare(name, "estimator") for name in trained}
    others = {
        "model": {point.label for point in points},
        "estimator": {estimator.label for estimator in fitters},
        "label": {estimator.legend for estimator in fitters},
    }
    values = data | trained | others | _values_by_key(map(dict, attacks))
    return Catalogue(
        BUILT_IN | built_in_keys() | declared,
        is_open=has_measures or any(estimator.is_external for estimator in fitters),
        swept={name for name, found in values.items() if len(found) > 1} if check_swept else None,
    )


def _values_by_key(points: Iterable[Mapping[str, object]]) -> dict[str, set[object]]:
    values = defaultdict(set)
    for point in points:
        for key, value in point.items():
            values[key].add(value)
    return values


def catalogue_of(results: Results) -> Catalogue:
    """The names in a stored table. If fits failed, it may lack a column that the user's code would have reported."""
    declared = built_in_keys() | dict(DeclaredTable(results).catalogue.declared)
    return Catalogue(declared, is_open=bool(results.failed_rows))
