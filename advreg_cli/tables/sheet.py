"""A table's cells under their names, and where in the file each came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..array_types import Mask
from ..errors import InputError, suggest
from .notation import Notation
from .options import MOST_BYTES, MOST_CELLS, MOST_COLUMNS, name_key

# Stands for the header where a row is asked for.
HEADER = -1


@dataclass
class Sheet:
    """The columns of a table, in whatever format it came. The module `cells` turns them into numbers or categories.

    Parameters
    ----------
    source : str
        The name of the file, as messages begin.
    names : list of str
        The name of each column.
    columns : list of pyarrow.ChunkedArray
        The cells of each column.
    locate : callable
        Names the place of a row, or of the `HEADER`, as the user would look for it: "line 14".
    notation : Notation
        How the cells of text write numbers.
    notes : list of str
        What was left out on the way, for the user to read.
    letters : list of str
        What a worksheet calls each column, for messages about one without a name. By default they are numbered.
    """

    source: str
    names: list[str]
    columns: list[pa.ChunkedArray]
    locate: Callable[[int], str]
    notation: Notation = field(default_factory=Notation)
    notes: list[str] = field(default_factory=list)
    letters: list[str] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def error(self, row: int, column: int, problem: str, hint: str) -> InputError:
        """An error that names the file, the row and the column."""
        name = repr(self.names[column]) if self.names[column] else self.locate_column(column)
        return InputError(f"{self.source}, {self.locate(row)}, column {name}: {problem}.", hint)

    def locate_column(self, column: int) -> str:
        """The letter or the number of a column."""
        return self.letters[column] if self.letters else str(column + 1)

    def has(self, name: str) -> bool:
        """Whether some column answers to `name`."""
        return bool(self._matches(name))

    def find(self, name: str) -> int:
        """The position of a column: by its exact name, or else whatever the letter case and spacing."""
        found = self._matches(name)
        if not found:
            place = f"{self.source}, {self.locate(HEADER)}"
            raise InputError(f"{place}: there is no column {name!r}.", suggest(name, self.names))
        if len(found) > 1:
            problem = f"{name!r} could also mean {self.names[found[0]]!r}"
            raise self.error(HEADER, found[1], problem, "Give the exact name.")
        return found[0]

    def with_rows(self, kept: Mask) -> "Sheet":
        """The sheet with only the `kept` rows, which messages still find at their places in the file."""
        rows, locate = np.flatnonzero(kept), self.locate
        columns = pa.table(self.columns, names=self.names).filter(pa.array(kept)).columns
        return replace(self, columns=columns, locate=lambda row: locate(HEADER if row == HEADER else int(rows[row])))

    def with_columns(self, positions: Sequence[int]) -> "Sheet":
        """The sheet with only the columns at `positions`."""
        names, columns = [self.names[p] for p in positions], [self.columns[p] for p in positions]
        return replace(self, names=names, columns=columns, letters=[self.locate_column(p) for p in positions])

    def _matches(self, name: str) -> list[int]:
        alike = self._positions.get(name_key(name), [])
        if not alike and name.strip().isdecimal():
            alike = self._positions.get(numbered_name(int(name) - 1), [])
        return [position for position in alike if self.names[position] == name.strip()] or alike

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.names):
            positions.setdefault(name_key(name), []).append(position)
        return positions


def numbered_name(position: int) -> str:
    """The name of a column in a table without a header."""
    return f"column{position + 1}"


def check_bytes(source: str | Path, size: int) -> None:
    """Refuses a file that is past the limit, as it stands or once it is unpacked."""
    if size > MOST_BYTES:
        raise InputError(f"{source} holds more than the limit of {MOST_BYTES:,} bytes.", "Use a part of the table.")


def check_size(source: str | Path, rows: float, columns: int, most_cells: int = MOST_CELLS) -> None:
    """Refuses a table that is past the limits. Call it before the cells are in memory."""
    if columns > MOST_COLUMNS or rows * columns > most_cells:
        raise InputError(
            f"{source}: about {rows:,.0f} rows × {columns:,} columns is past the limit of {most_cells:,} cells "
            f"and {MOST_COLUMNS:,} columns.",
            "Use a part of the table.",
        )
