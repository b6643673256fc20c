"""The names that a figure or a claim may use."""

from functools import cache

from ..results.columns import Declaration, Section, data_column, declare_key, estimator_column
from ..results.quantities import Catalogue
from ..results.store import Results
from ..results.table import DeclaredTable
from .kinds import data_models, estimators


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


def catalogue_of(results: Results) -> Catalogue:
    """The names in a stored table. If fits failed, it may lack a column that the user's code would have reported."""
    declared = built_in_keys() | dict(DeclaredTable(results).catalogue.declared)
    return Catalogue(declared, is_open=bool(results.failed_rows))
