"""A table's cells under their names, and where in the file each came from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from ..errors import InputError, suggest
from .options import MOST_CELLS, MOST_COLUMNS, name_key


@dataclass
class Sheet:
    """`locate` names the place of a row, and of the header for −1: "line 14"."""

    path: Path
    names: list[str]
    columns: list[pa.ChunkedArray]
    locate: Callable[[int], str]
    decimal: str = "."
    notes: list[str] = field(default_factory=list)

    def error(self, row: int, column: int, problem: str, hint: str) -> InputError:
        name = repr(self.names[column]) if self.names[column] else column + 1
        return InputError(f"{self.path}, {self.locate(row)}, column {name}: {problem}.", hint)

    def find(self, name: str) -> int:
        """The position of a column: by its exact name, or else whatever the letter case and spacing."""
        found = [i for i, own in enumerate(self.names) if own == name.strip()] or [
            i for i, own in enumerate(self.names) if name_key(own) == name_key(name)
        ]
        if len(found) > 1:
            raise self.error(-1, found[1], f"{name!r} could also mean {self.names[found[0]]!r}", "Give the exact name.")
        if not found:
            raise InputError(f"{self.path}, {self.locate(-1)}: there is no column {name!r}.", suggest(name, self.names))
        return found[0]


def check_size(path: Path, rows: float, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise InputError(
            f"{path}: about {rows:,.0f} rows × {columns:,} columns is past the limit of {MOST_CELLS:,} cells "
            f"and {MOST_COLUMNS:,} columns.",
            "Use a part of the table.",
        )
