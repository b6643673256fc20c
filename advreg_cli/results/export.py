"""The tidy table as CSV."""

from typing import IO

import numpy as np

from ..array_types import Column
from ..csv_output import spreadsheet_text, write_csv
from .store import Results

ROWS_AT_A_TIME = 20_000


def export_csv(results: Results, file: IO[str]) -> None:
    """Write a header and all rows. Numbers read back exactly, and a spreadsheet takes no text for a formula."""
    write_csv(file, results, ())
    for start in range(0, results.row_count, ROWS_AT_A_TIME):
        cells = [_cells(column[start : start + ROWS_AT_A_TIME]) for column in results.values()]
        file.write("\n".join(map(",".join, zip(*cells, strict=True))) + "\n")


def _cells(column: Column) -> list[str]:
    """Most columns repeat a few values, so each is formatted once."""
    values, positions = np.unique(column, return_inverse=True)
    texts = [_quoted(value) if isinstance(value, str) else repr(value) for value in values.tolist()]
    return np.array(texts, dtype=object)[positions].tolist()


def _quoted(text: str) -> str:
    if not text.removeprefix("-").replace(".", "", 1).isdecimal():
        text = spreadsheet_text(text)
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in ',"\r\n') else text
