"""Numbers and words as people type them."""

import math
import re
from typing import Any

INFINITY_SPELLINGS = {"∞", ".inf", "+.inf", "+∞", "infty"}


def read_number(value: object) -> float:
    """`1e-3`, `−2`, `inf` or `∞` as a number. Raises ValueError for anything else, NaN included."""
    text = str(value).strip().replace("−", "-")
    try:
        number = math.inf if text.casefold() in INFINITY_SPELLINGS else float(text)
    except ValueError:
        number = math.nan
    if math.isnan(number):
        advice = " (write a decimal point, and put lists in [brackets])" if "," in text else ""
        raise ValueError(f"expected a number{advice}")
    return number + 0.0  # −0 and 0 are one value


def is_number(text: str) -> bool:
    """Whether `read_number` can read it."""
    try:
        read_number(text)
    except ValueError:
        return False
    return True


def read_whole_number(value: object) -> int:
    """`010` is ten and `1e3` a thousand. Raises ValueError for a fraction."""
    if str(value).isdecimal():
        return int(str(value))
    number = read_number(value)
    if not number.is_integer():
        raise ValueError("expected a whole number")
    return int(number)


def read_word(value: Any) -> Any:
    """`Min_Norm` and `min norm` are `min-norm`."""
    return "-".join(value.casefold().replace("_", " ").split()) if isinstance(value, str) else value


def number_text(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(number)).removesuffix(".0")


def natural_order(name: str) -> list[str]:
    """Sorts fig2 before fig10, and both before figS1."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]
