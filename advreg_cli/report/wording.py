"""Says in words what a claim measures, and where on the grid."""

import math

from ..config.claims import Claim, Reading
from ..results.curves import Rows, Setting, is_absent
from ..results.selection import Interval
from .readings import Place

_TAKEN = {
    "each": "{quantity}",
    "min": "the least {quantity}",
    "max": "the largest {quantity}",
    "mean": "the average of {quantity}",
    "slope": "the log-log slope against {along} of {quantity}",
    "argmin": "the {along} with the least {quantity}",
    "argmax": "the {along} with the largest {quantity}",
}


def describe_measurement(claim: Claim, rows: Rows) -> str:
    """For example: "median risk at m/n = 100, divided by the least median risk for m/n ≤ 0.5"."""
    parts = [_describe_reading(claim, claim, rows)]
    if claim.divisor:
        parts.append(f"divided by {_describe_reading(claim, claim.divisor, rows)}")
    if claim.steps:
        parts.append(f"divided by its value at the previous {_key_name(claim.steps)}")
    return ", ".join(parts)


def describe_places(places: list[Place]) -> str:
    """Where a value was read, and how the places of its divisors differ: "m/n = 10, p = 2 against m/n = 5"."""
    first, *others = ({_key_name(key): _describe_setting(key, value) for key, value in p.items()} for p in places)
    texts = [list(first.values())]
    texts += [[text for key, text in other.items() if text != first.get(key)] for other in others]
    return " against ".join(filter(None, (", ".join(filter(None, place)) for place in texts)))


def _describe_reading(claim: Claim, reading: Reading, rows: Rows) -> str:
    quantity, along = str(reading.of), _key_name(claim.along)
    is_simulated = rows.describe(quantity).role == "measurement"
    if not quantity.isidentifier():
        quantity = f"({quantity})"
    if is_simulated:
        quantity = f"{quantity} of a draw" if claim.draws else f"{claim.summary} {quantity}"
    if reading.error:
        quantity = f"relative error |{quantity} − 1|"
    words = [_TAKEN[reading.take].format(quantity=quantity, along=along)]
    if reading.best:
        words.append(f"with the best {reading.best.over} for {reading.best.by}")
    points = [f"at {along} = {point:g}" for point in reading.at]
    points += [f"for {_describe_interval(along, interval)}" for interval in reading.over]
    return " ".join([*words, " and ".join(points)]).strip()


def _describe_interval(name: str, interval: Interval) -> str:
    if math.isinf(interval.start):
        return f"{name} ≤ {interval.to:g}"
    if math.isinf(interval.to):
        return f"{name} ≥ {interval.start:g}"
    return f"{name} from {interval.start:g} to {interval.to:g}"


def _describe_setting(key: str, value: Setting | tuple[float, float]) -> str:
    """Empty for a key that does not apply."""
    name = _key_name(key)
    if isinstance(value, tuple):
        low, high = value
        return f"{name} from {low:.4g} to {high:.4g}" if low < high else _describe_setting(key, low)
    if is_absent(value):
        return ""
    if isinstance(value, str):
        return f"{name} = {value}"
    return f"{name} = {value:.0f}" if 1e4 <= value < 1e9 else f"{name} = {value:.4g}"


def _key_name(key: str) -> str:
    return "m/n" if key in ("ratio", "asked_ratio") else key
