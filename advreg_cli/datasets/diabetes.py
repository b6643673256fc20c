from functools import cache

from ..array_types import Matrix, Vector
from .held_out import RowsModel


class Diabetes(RowsModel):
    """The diabetes study of Efron, Hastie, Johnstone and Tibshirani (2004), as scikit-learn ships it:
    ten measurements of 442 patients, and the progress of the disease a year later."""

    name = "diabetes"

    def rows(self) -> tuple[Matrix, Vector]:
        return _load()

    def shape(self) -> tuple[int, ...]:
        return 442, 10  # spares a dry run the import of scikit-learn


@cache
def _load() -> tuple[Matrix, Vector]:
    from sklearn.datasets import load_diabetes

    return load_diabetes(return_X_y=True, scaled=False)
