"""Grouping rows, and reducing each group of draws to a centre and a spread."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from ..array_types import Column, Indices, Vector


class Summary(NamedTuple):
    """The points of a curve, in rising order of `along`.

    `centre` is the median of each point's `draws` values and `low` and `high` are their quartiles; or it is their
    mean, with one standard error to either side.
    """

    along: Column
    low: Vector
    centre: Vector
    high: Vector
    draws: Indices


def group_numbers(columns: Iterable[Column], length: int) -> Indices:
    """A number for each row, from 0, that is equal where all the columns are. NaN equals NaN."""
    numbers = np.zeros(length, dtype=np.intp)
    for column in columns:
        values, codes = np.unique(column, return_inverse=True)
        if len(values) > 1:
            numbers = np.unique(numbers * len(values) + codes, return_inverse=True)[1]
    return numbers


def summarise_groups(
    values: Vector, groups: Indices, kind: Literal["median", "mean"]
) -> tuple[Vector, Vector, Vector, Indices]:
    """The low end, centre, high end and count of each group. NaN values are left out; with none left, it is NaN."""
    sizes, known = np.bincount(groups), ~np.isnan(values)
    counts = np.bincount(groups[known], minlength=len(sizes))
    with np.errstate(all="ignore"):
        if kind == "mean":
            mean = np.bincount(groups[known], values[known], len(sizes)) / counts
            squares = np.bincount(groups[known], (values - mean[groups])[known] ** 2, len(sizes))
            error = np.where(counts > 1, np.sqrt(squares / (counts - 1) / counts), 0)
            return mean - error, mean, mean + error, counts
        # Sorting puts each group's NaN values last, so its quartiles lie among the first `counts`.
        ordered = values[np.lexsort((values, groups))]
        positions = np.cumsum(sizes) - sizes + np.outer((0.25, 0.5, 0.75), np.maximum(counts - 1, 0))
        below, above = ordered[np.floor(positions).astype(int)], ordered[np.ceil(positions).astype(int)]
        low, median, high = np.where(above == below, below, below + (above - below) * (positions % 1))
    return low, median, high, counts


def least_in_each_group(scores: Vector, groups: Indices) -> Indices:
    """The position of the least score of each group. A NaN loses to any number, and the first wins a tie."""
    order = np.lexsort((scores, groups))
    return order[np.unique(groups[order], return_index=True)[1]]
