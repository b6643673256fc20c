"""How to read a table, and the limits on its size."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

MOST_BYTES = 4_000_000_000
MOST_CELLS = 250_000_000
MOST_COLUMNS = 200_000
MOST_CATEGORIES = 1_000

MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "null", "NULL", "None", "?"]


@dataclass(frozen=True)
class ReadOptions:
    drop: tuple[str, ...] = ()
    encode: tuple[str, ...] = ()
    drop_missing: bool = False
    decimal: str = "auto"
    encoding: str = "utf-8"
    sheet: str = ""


def name_key(name: str) -> str:
    """Names match whatever their letter case and spacing, and the apostrophe that guards them in a CSV file."""
    return tidy(name).removeprefix("'").casefold()


def tidy(text: str) -> str:
    """One spelling for text that looks the same."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def some(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:8])) + f" and {len(names) - 8} more" * (len(names) > 8)
