"""How large a sweep may be. Each limit is tested on counts alone, before any grid point is built."""

from ..memory import bytes_text, process_memory
from .document import Document, KeyPath

MOST_GRID_POINTS = 1_000_000
MOST_ROWS = 10_000_000
# Measured peaks, rounded up. A case is one estimator at one data point, and a fit is one realization of a case.
BYTES_FOR_A_CASE = 4000
BYTES_FOR_A_FIT = 500
BYTES_FOR_A_ROW = 700
# numpy stores text with four bytes a character, and each row as wide as the longest.
BYTES_FOR_A_CHARACTER = 4


def check_grid_size(document: Document, path: KeyPath, size: int) -> None:
    """Refuse a grid of too many points, and blame the key at `path`."""
    if size > MOST_GRID_POINTS:
        problem = f"the grid has {size:,} points, above the limit of {MOST_GRID_POINTS:,}"
        raise document.error(path, problem, "Split the sweep.")


def check_table_size(document: Document, *, cases: int, fits: int, rows: int, characters: int) -> None:
    """`characters` is the length of the texts that the config puts into a row."""
    if rows > MOST_ROWS:
        problem = f"the table would have {rows:,} rows, above the limit of {MOST_ROWS:,}"
        raise document.error((), problem, "Split the sweep.")
    needed = cases * BYTES_FOR_A_CASE + fits * BYTES_FOR_A_FIT
    needed += rows * (BYTES_FOR_A_ROW + characters * BYTES_FOR_A_CHARACTER)
    if needed > (available := process_memory()):
        problem = (
            f"a table of {rows:,} rows needs about {bytes_text(needed)} of memory, "
            f"above the limit of {bytes_text(available)} that is available"
        )
        raise document.error((), problem, "Split the sweep, or lower `realizations`.")
