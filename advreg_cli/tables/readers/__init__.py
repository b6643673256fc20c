"""From a file, a data frame or a mapping of columns to a `Sheet`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import pyarrow as pa

from .. import formats
from ..options import ReadOptions
from ..sheet import Sheet

TableSource = str | PathLike[str] | Mapping[str, object]


def read_sheet(table: TableSource, target: str | None, options: ReadOptions, inputs: Sequence[str] = ()) -> Sheet:
    if not isinstance(table, str | PathLike):
        columns = [pa.chunked_array([pa.array(table[name])]) for name in table]
        columns = [column.cast(pa.string()) if column.type == pa.large_string() else column for column in columns]
        return Sheet("the table", list(map(str, table)), columns, lambda row: f"row {row + 1}")
    sheet = formats.read_sheet(Path(table), target or inputs[0], options)
    named = [position for position, name in enumerate(sheet.names) if name and not name.startswith("__index")]
    names, columns = [sheet.names[i] for i in named], [sheet.columns[i] for i in named]
    return Sheet(sheet.source, names, columns, sheet.locate, sheet.notation, sheet.notes)
