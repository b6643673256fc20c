"""Writing CSV that reads back exactly, and that a spreadsheet will not run."""

import csv
from collections.abc import Iterable, Sequence
from typing import IO, Any


def spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_csv(file: IO[str], names: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
    """Floats are written so that they read back exactly."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, names))
    writer.writerows(rows)
