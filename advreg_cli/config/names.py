"""The names that a figure or a claim may use."""

from functools import cache

from ..results.columns import Declaration, data_column, declare_key, estimator_column
from ..results.quantities import Catalogue
from ..results.store import Results
from ..results.table import DeclaredTable
from .sections import data_models, estimators
from .validation import keys_of


@cache
def built_in_keys() -> dict[str, Declaration]:
    """Every key of a built-in model or estimator counts, so that an override of the model does not break a figure."""
    data = {data_column(key) for model in data_models().values() for key in keys_of(model)}
    trained = {estimator_column(key, ()) for estimator in estimators().values() for key in keys_of(estimator)}
    return {name: declare_key(name, "data") for name in sorted(data)} | {
        name: declare_key(name, "estimator") for name in sorted(trained)
    }


def catalogue_of(results: Results) -> Catalogue:
    """The names in a stored table. If fits failed, it may lack a column that the user's code would have reported."""
    declared = built_in_keys() | dict(DeclaredTable(results).catalogue.declared)
    return Catalogue(declared, is_open=bool(results.failed_rows))
