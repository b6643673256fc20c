"""Telling the columns that only name or number the rows from those that describe them."""

import math
import re
from functools import lru_cache

import numpy as np

from ..array_types import Vector
from .cells import Labels
from .options import MOST_CATEGORIES

# The last word of a column's name. The first set says "identifier" by itself; the second only of a running number.
IDENTIFIER_WORDS = {"id", "uid", "uuid", "rowid", "rowname", "rownames", "identifier"}
COUNTER_WORDS = {
    *("#", "no", "nr", "num", "number", "index", "idx", "key", "serial", "sno", "order"),
    *("row", "obs", "observation", "record", "case", "sample", "subject", "patient", "participant"),
}
# A few whole numbers can be in sequence by chance.
FEWEST_IN_SEQUENCE = 5
# With so few distinct texts, a column can hold categories even if most of them occur once.
FEW_CATEGORIES = 10


def are_names(labels: Labels) -> bool:
    """Whether most texts occur only once, as names and comments do. An indicator for each would learn nothing."""
    distinct, filled = len(labels.texts), np.count_nonzero(labels.codes >= 0)
    return distinct > max(1, 0.75 * len(labels.codes)) or distinct > max(FEW_CATEGORIES, filled / 2)


def starts_with_whole_number(values: Vector) -> bool:
    """A quick test that spares most columns of measurements the others."""
    return float(values[0]).is_integer() or math.isnan(values[0])


def is_identifier(name: str, values: Vector) -> bool:
    """Whether both the name and the numbers of a column say that it only tells rows apart."""
    if is_named_as_identifier(name):
        present = values[~np.isnan(values)]
        return _are_whole(present) and len(np.unique(present)) > max(2, min(MOST_CATEGORIES, len(present) / 2))
    word = _last_word(name)
    return (word in COUNTER_WORDS or word.endswith("id")) and _is_sequence(np.sort(values))


def is_group_number(name: str, values: Vector) -> bool:
    """Whether the column is named as an identifier, of few enough groups of rows to give each an indicator."""
    if not is_named_as_identifier(name):
        return False
    present = values[~np.isnan(values)]
    return _are_whole(present) and len(np.unique(present)) <= min(MOST_CATEGORIES, len(present) / 2)


def is_named_as_identifier(name: str) -> bool:
    return _last_word(name) in IDENTIFIER_WORDS


def counts_rows(values: Vector) -> bool:
    """Whether the column runs 1, 2, 3, ... or 0, 1, 2, ... down the table. It may be a row number, or a time."""
    return values[0] in (0, 1) and _is_sequence(values)


def _is_sequence(values: Vector) -> bool:
    if len(values) < FEWEST_IN_SEQUENCE or values[-1] - values[0] != len(values) - 1:
        return False
    return _are_whole(values) and bool(np.all(np.diff(values) == 1))


def _are_whole(values: Vector) -> bool:
    return bool(np.all(values == np.round(values)))


@lru_cache(maxsize=1)  # Each test of a column asks for it.
def _last_word(name: str) -> str:
    """The last word of PassengerId, patient_ID and "Row No." is id, id and no."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|#|[^\W_]+", name)
    return words[-1].casefold() if words else ""
