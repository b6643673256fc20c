"""Dates as a number of days, and back."""

import math
from datetime import UTC, datetime, timedelta

import numpy as np

from ..array_types import Vector
from ..errors import InputError
from . import cells
from .sheet import Sheet

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
DAY = timedelta(days=1)


def days(sheet: Sheet, position: int) -> Vector:
    """The days since 1970 in each cell, or NaN. Only ISO dates are read, since 01/02/2024 has two meanings."""
    labels = cells.labels(sheet, position)
    distinct = []
    for code, text in enumerate(labels.texts):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            row = int(np.argmax(labels.codes == code))
            problem = f"expected a date such as 2024-01-31, found {text[:60]!r}"
            raise sheet.error(row, position, problem, "Write the dates as year-month-day.") from None
        distinct.append((moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) / DAY)
    return np.array([*distinct, math.nan])[labels.codes]


def date_text(day: float) -> str:
    """The ISO date so many days after the start of 1970, with its time of day unless that is midnight."""
    try:
        return (EPOCH + day * DAY).replace(tzinfo=None).isoformat(" ").removesuffix(" 00:00:00")
    except OverflowError:
        raise InputError("the attack moves a date beyond the years 1 to 9999.", "Use a smaller radius.") from None
