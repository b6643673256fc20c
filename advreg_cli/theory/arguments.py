"""Checks of the arguments that the theory's public functions share."""

from ..errors import InputError, NoTheory
from ..input_checks import number_at_least

SMALLEST, LARGEST = 1e-100, 1e100
# Models that list every feature take time and memory in proportion to m.
MOST_LISTED_FEATURES = 1_000_000


def size(name: str, value: float) -> float:
    """A positive number of rows or features. It need not be whole, so that curves can be smooth."""
    number = number_at_least(name, value, SMALLEST)
    if number > LARGEST:
        raise InputError(f"{name} must be at most {LARGEST:g}, but it is {value}.")
    return number


def whole_number(name: str, value: float, least: int = 1) -> int:
    """A number of rows or features, for the formulas that count them one by one."""
    number = number_at_least(name, value, least)
    if not number.is_integer():
        raise InputError(f"{name} must be a whole number, but it is {value}.")
    return int(number)


def amount(name: str, value: float) -> float:
    """A variance, a squared length, a radius or a penalty."""
    return number_at_least(name, value, 0)


def check_listed_features(m: float) -> None:
    """Call this before making any array with an entry for each feature."""
    if m > MOST_LISTED_FEATURES:
        raise NoTheory(f"the theory of this model is computed for at most {MOST_LISTED_FEATURES:,} features")
