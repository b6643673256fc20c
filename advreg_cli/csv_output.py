"""Writing CSV that reads back exactly, and that a spreadsheet will not run."""

import csv
from collections.abc import Iterable, Sequence
from typing import IO

FORMULA_STARTS = ("=", "+", "-", "@")


def spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def unguarded_text(text: str) -> str:
    """The text that `spreadsheet_text` was given."""
    return text[1:] if text.startswith("'") and text[1:].lstrip().startswith(FORMULA_STARTS) else text


def write_csv(file: IO[str], names: Iterable[str], rows: Iterable[Sequence[object]]) -> None:
    """Writes a header and rows. Floats read back exactly, and text stays text in a spreadsheet."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, names))
    writer.writerows([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
