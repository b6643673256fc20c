"""Columns of categories, as indicators."""

from collections.abc import Sequence

import numpy as np

from ..array_types import Column
from .options import MOST_CATEGORIES, name_key, some
from .sheet import Sheet


def _likeness(category: str) -> str:
    return name_key(category).removesuffix(".")


def find_categories(sheet: Sheet, position: int, cells: Column, rows: Column) -> tuple[str, ...]:
    """The distinct `cells`, which stand in those `rows` of the sheet. Two that look like one are refused."""
    first: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        if (other := first.setdefault(_likeness(cell), cell)) != cell:
            raise sheet.error(
                int(rows[cells.tolist().index(cell)]),
                position,
                f"{cell!r} may be another spelling of the category {other!r}",
                "Spell them alike or, if they differ, more differently.",
            )
    if len(first) > MOST_CATEGORIES:
        problem = f"it has {len(first):,} categories, above the limit of {MOST_CATEGORIES:,}"
        raise sheet.error(-1, position, problem, "Leave it out with --drop.")
    return tuple(sorted(first.values()))


def indicators(sheet: Sheet, position: int, cells: Column, rows: Column, categories: Sequence[str]) -> Column:
    """A row for each category, true at its cells."""
    known = {_likeness(category): code for code, category in enumerate(categories)}
    code_of = {cell: known.get(_likeness(cell), -1) for cell in set(cells)}
    codes = np.array([code_of[cell] for cell in cells])
    if codes[unknown := codes.argmin()] < 0:
        problem = f"the model does not know the category {cells[unknown]!r}"
        raise sheet.error(int(rows[unknown]), position, problem, f"It knows {some(categories)}.")
    return codes == np.arange(len(categories))[:, None]
