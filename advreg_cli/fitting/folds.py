"""Splitting rows into the folds of a cross-validation."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..array_types import Indices, Vector
from ..errors import InputError
from ..input_checks import whole_number_at_least

# The training rows and the held-out rows.
Split = tuple[Indices, Indices]


def shuffled_folds(n: int, count: int, seed: int | None, groups: ArrayLike | None = None) -> list[Split]:
    """`count` random folds of n rows, or one for each row if there are fewer. Rows of one group stay together."""
    count = whole_number_at_least("the number of folds", count, 2)
    group_of_row = np.arange(n) if groups is None else _group_numbers(groups, n)
    units = int(group_of_row.max()) + 1
    if units < 2:
        found = f"n_samples = {n}" if groups is None else "all rows are in one group"
        raise InputError(f"cross-validation needs at least 2 rows or groups, but {found}.", "Give delta as a number.")
    count = min(count, units)
    fold_of_row = (np.random.default_rng(seed).permutation(units) % count)[group_of_row]
    return [(np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)) for fold in range(count)]


def usable_splits(splits: Iterable[tuple[ArrayLike, ArrayLike]], n: int, weights: Vector | None) -> list[Split]:
    """The splits as positions of rows that have weight. A split that holds nothing out says nothing, and is dropped."""
    usable = []
    for number, split in enumerate(splits, 1):
        train, test = (_positions(part, n, number) for part in split)
        if weights is not None:
            train, test = train[weights[train] > 0], test[weights[test] > 0]
        if len(test) and not len(train):
            raise InputError(f"split {number} of the cross-validation has no rows to train on.")
        if len(test):
            usable.append((train, test))
    if not usable:
        raise InputError(
            "no split of the cross-validation holds out any rows.",
            "If the splits come from a generator, it may be used up: pass a list.",
        )
    return usable


def _positions(rows: ArrayLike, n: int, number: int) -> Indices:
    try:
        return np.arange(n)[rows if isinstance(rows, slice) or np.size(rows) else []]  # type: ignore[index]
    except IndexError as error:
        raise InputError(f"split {number} of the cross-validation does not fit the {n} rows: {error}.") from None


def _group_numbers(groups: ArrayLike, n: int) -> Indices:
    labels = np.asarray(groups)
    if labels.shape != (n,):
        raise InputError(f"X has {n} rows but groups has the shape {labels.shape}.")
    try:
        return np.unique(labels, return_inverse=True)[1]
    except TypeError:
        raise InputError("groups must be all numbers or all text, with none missing.") from None
