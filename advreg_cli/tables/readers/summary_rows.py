"""Finds the rows that sum up other rows: totals, subtotals, means and the like.

A label alone proves nothing, since "average" may be a category and Total a company. So the numbers decide: a row
is a summary if they equal a statistic of other rows, and that would hardly happen by chance. A label only lowers
the evidence that is needed.
"""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...array_types import Mask, Matrix, Vector
from .. import cells
from ..arrow_columns import distinct, is_numeric, is_text, search
from ..notation import looks_like_number
from ..sheet import Sheet

Statistic = Callable[[Vector], float]


def _sample_deviation(values: Vector) -> float:
    return float(np.std(values, ddof=1)) if len(values) > 1 else math.nan


TOTAL = r"(grand |sub[- ]?)?totals?|sum|summe|gesamt|totale|totaal|suma|somme|итого|合计|合計"
STATISTICS: dict[str, tuple[Statistic, ...]] = {
    TOTAL: (np.sum, np.mean),
    "all|overall": (np.sum, np.mean),
    "means?|averages?|avg|mittelwert|moyenne": (np.mean,),
    "median": (np.median,),
    r"sd|std|st(an)?d(ard)?\.? ?dev(iation)?|stdev": (np.std, _sample_deviation),
    "min(imum)?": (np.min,),
    "max(imum)?": (np.max,),
    "count": (len,),
}
# The word alone, or with the name of a group before or after it: "Total:", "North total", "Mean of 2024".
LABEL = r"^[\s*=(\[-]*({0})([\s:.(*].{{0,40}})?$|^.{{1,40}}\s({0})[\s:*]*$"

# So many columns are evidence enough, however wide the table is.
COLUMNS_COMPARED = 8
# Summaries stand in a block of at most this many rows at the end. Without a label, only the last few are tried.
LAST_ROWS, LAST_UNLABELLED_ROWS = 8, 3
# A subtotal without a label is looked for within this many rows of the last.
LARGEST_GROUP = 1_000
# A row is a summary if the chance of a coincidence is below this; with a telling label, below the second.
COINCIDENCE, COINCIDENCE_WITH_LABEL = 1e-4, 1e-2


class Label(NamedTuple):
    """A cell that calls its row a summary. It is `telling` unless it could well be a category or a name."""

    text: str
    column: int
    statistics: tuple[Statistic, ...]
    telling: bool

    @property
    def is_plain_total(self) -> bool:
        return re.fullmatch(rf"\W*({TOTAL})\W*", self.text, re.IGNORECASE) is not None


class Agreement(NamedTuple):
    """The `share` of a row's numbers that equal a statistic, and the rough `chance` that they would by accident."""

    share: float
    chance: float
    is_sum: bool

    @property
    def is_convincing(self) -> bool:
        # A row of totals may hold other things too, such as a mean price. But ordinary rows can lie near the mean.
        return self.chance < COINCIDENCE and self.share >= (0.5 if self.is_sum else 1)

    def bears_out(self, label: Label) -> bool:
        if label.is_plain_total:
            return self.share >= 0.5 or self.chance < COINCIDENCE
        return self.is_convincing or (label.telling and self.share >= 0.75 and self.chance < COINCIDENCE_WITH_LABEL)


def find_summary_rows(sheet: Sheet) -> Mask:
    """True for each summary. A last row called Total that does not add up is refused."""
    n_rows = sheet.n_rows
    summaries = np.zeros(n_rows, dtype=bool)
    values = _numbers(sheet)
    if n_rows < 3 or not values.size:
        return summaries
    labels = _find_labels(sheet)
    columns = _Columns(_without(values, np.isin(np.arange(n_rows), list(labels))))
    summaries[_labelled_summaries(values, labels, columns)] = True
    if not summaries[:-LAST_ROWS].any():
        summaries[_unlabelled_subtotals(values, columns)] = True

    for row in (*range(max(n_rows - LAST_UNLABELLED_ROWS, 1), n_rows), 0):
        others = _without(values[:row], summaries[:row]) if row else _without(values[1:], summaries[1:])
        if len(others) >= 3:
            agreements = columns.compare(values[row], [others], (np.sum, np.mean))
            summaries[row] |= any(agreement.is_convincing for agreement in agreements)

    last = labels.get(n_rows - 1)
    if last and last.is_plain_total and not summaries[-1]:
        if not np.isnan(values[-1]).all():
            problem = f"this row is called {last.text!r}, but its numbers are not the sums of the other rows"
            hint = "Delete the row or, if it is an observation, rename it."
            raise sheet.error(n_rows - 1, last.column, problem, hint)
        summaries[-1] = True  # its formulas were never computed
    return summaries


def _labelled_summaries(values: Matrix, labels: dict[int, Label], columns: "_Columns") -> list[int]:
    """A subtotal sums up the rows between it and the next label, above or below. A grand total sums up all."""
    found, chances = [], []
    boundaries = [-1, *sorted(labels), len(values)]
    for previous, row, following in zip(boundaries, boundaries[1:], boundaries[2:], strict=False):
        groups = [values[previous + 1 : row], values[row + 1 : following]]
        if row == 0 or row >= len(values) - LAST_ROWS:
            groups.append(columns.ordinary_rows)
        agreements = columns.compare(values[row], groups, labels[row].statistics)
        if any(agreement.bears_out(labels[row]) for agreement in agreements):
            found.append(row)
        chances.append(min((agreement.chance for agreement in agreements if agreement.share == 1), default=None))
    # If every labelled row agrees in full, they vouch for each other.
    all_agree = None not in chances and math.prod(filter(None, chances)) < COINCIDENCE
    return list(labels) if all_agree else found


def _unlabelled_subtotals(values: Matrix, columns: "_Columns") -> list[int]:
    """The rows whose every number is the sum since the last such row, from the top of the table on."""
    found: list[int] = []
    start = 0
    while True:
        group = values[start : start + LARGEST_GROUP]
        sums_above = np.nancumsum(group, axis=0)[:-1]
        is_near = np.isclose(group[1:], sums_above, rtol=0.01) | np.isnan(group[1:])
        for size in (np.flatnonzero(is_near.all(axis=1)) + 1).tolist():
            if size >= 2 and np.isfinite(group[size]).sum() >= 2:
                (agreement,) = columns.compare(group[size], [group[:size]], (np.sum,))
                if agreement.share == 1 and agreement.is_convincing:
                    found.append(start + size)
                    start += size + 1
                    break
        else:
            return found


class _Columns:
    """The rows without a label. The centre and spread of each column say how surprising an agreement is."""

    def __init__(self, ordinary_rows: Matrix) -> None:
        self.ordinary_rows = ordinary_rows
        filled = [column[~np.isnan(column)] for column in ordinary_rows.T]
        self.centres = [float(column.mean()) if len(column) else 0.0 for column in filled]
        self.spreads = [float(column.std()) if len(column) else 0.0 for column in filled]

    def compare(self, row: Vector, groups: list[Matrix], statistics: tuple[Statistic, ...]) -> list[Agreement]:
        """How well `row` agrees with each statistic of each group of rows."""
        return [self._agreement(row, group, statistic) for group in groups for statistic in statistics]

    def _agreement(self, row: Vector, group: Matrix, statistic: Statistic) -> Agreement:
        is_sum, chances, n_compared = statistic is np.sum, [], 0
        for value, column, centre, spread in zip(row.tolist(), group.T, self.centres, self.spreads, strict=True):
            column = column[~np.isnan(column)]
            if math.isnan(value) or not len(column):
                continue
            n_compared += 1
            tolerance = _rounding(value, len(column) if is_sum else 1)
            if abs(value - statistic(column)) <= tolerance:
                # Zeros are too common to surprise. So is a series that doubles: each term is the sum of those before.
                is_natural = value == 0 or (is_sum and value == 2 * column.max())
                chances.append(1.0 if is_natural else tolerance / max(spread, abs(value - centre), tolerance))
        return Agreement(len(chances) / max(n_compared, 1), math.prod(chances), is_sum)


def _without(values: Matrix, rows: Mask) -> Matrix:
    return np.asfortranarray(values[~rows]) if rows.any() else values


def _rounding(value: float, n_terms: int) -> float:
    """How far a number may lie from the true one, given its digits. The terms of a sum may be rounded too."""
    single_precision = 1e-6 * abs(value)
    if value.is_integer():
        return 0.5 + single_precision
    last_digit = 10.0 ** int(Decimal(repr(value)).as_tuple().exponent)
    return 0.5 * last_digit * math.sqrt(n_terms) + single_precision


def _numbers(sheet: Sheet) -> Matrix:
    """Some columns of numbers, from both ends of the table, with NaN for any other cell."""
    numeric = [position for position, column in enumerate(sheet.columns) if is_numeric(column)]
    if len(numeric) < COLUMNS_COMPARED:
        # A label such as "Total" turns its column of numbers into text.
        of_text = (position for position, column in enumerate(sheet.columns) if is_text(column))
        numeric += islice((position for position in of_text if _starts_with_numbers(sheet, position)), COLUMNS_COMPARED)
    if len(numeric) > COLUMNS_COMPARED:
        numeric = numeric[: COLUMNS_COMPARED // 2] + numeric[-COLUMNS_COMPARED // 2 :]
    values = np.array([cells.readable_numbers(sheet, position) for position in numeric]).T
    values[np.abs(values) > cells.LARGEST_NUMBER] = np.nan
    return values


def _starts_with_numbers(sheet: Sheet, position: int) -> bool:
    return any(looks_like_number(text.strip()) for text in sheet.columns[position][:20].to_pylist() if text)


def _find_labels(sheet: Sheet) -> dict[int, Label]:
    """The label of each row that has one."""
    found = {text.strip() for text in search(sheet.columns, LABEL.format("|".join(STATISTICS)))}
    labels: dict[int, Label] = {}
    for position, column in enumerate(sheet.columns):
        if found and is_text(column):
            codes, texts = distinct(column)
            for code, text in enumerate(texts):
                if text in found:
                    rows = np.flatnonzero(codes == code).tolist()
                    if label := _as_label(text, position, rows, sheet.n_rows):
                        labels |= dict.fromkeys(rows, label)
    return labels


def _as_label(text: str, column: int, rows: list[int], n_rows: int) -> Label | None:
    """The label that `text` is, standing in these `rows`. A word that fills neighbouring rows is a category."""
    word = next((word for word in STATISTICS if re.search(LABEL.format(word), text, re.IGNORECASE)), None)
    if word is None or 1 in np.diff(rows):
        return None
    is_at_end = len(rows) == 1 and rows[0] >= n_rows - LAST_ROWS
    if not is_at_end and np.mean not in STATISTICS[word]:
        return None  # groups are summed up by sums and means, and an ordinary row often holds a group's minimum
    return Label(text, column, STATISTICS[word], telling=word == TOTAL or is_at_end)
