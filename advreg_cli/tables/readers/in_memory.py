"""Data frames, mappings from names to columns, and npz files, which are such mappings."""

import math
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa

from ...errors import InputError
from ..sheet import HEADER, Sheet, check_bytes, check_size
from .columns import array_column, mixed_column, plain_column
from .damage import reporting_damage


def read_in_memory(table: object) -> Sheet:
    """A mapping, a structured array, or a data frame of pandas or of any library that speaks Arrow."""
    named: Iterable[tuple[object, object]]
    if isinstance(table, Mapping):
        named = table.items()
    elif isinstance(table, np.ndarray) and table.dtype.names:
        named = [("", table)]
    elif hasattr(table, "items") and hasattr(table, "columns") and hasattr(table, "index"):
        index = table.index
        levels = [name for name in index.names if name is not None and name not in table.columns]
        named = [*table.items(), *((name, index.get_level_values(name)) for name in levels)]
    elif hasattr(table, "__arrow_c_stream__") and hasattr(table, "columns"):
        arrow_table = pa.table(table)
        named = zip(arrow_table.column_names, arrow_table.columns, strict=True)
    else:
        raise InputError(
            f"A table must name its columns, which this {type(table).__name__} does not.",
            "Give a path, a data frame, or a mapping from names to columns.",
        )
    return _sheet_of("the table", named)


def read_npz(path: Path) -> Sheet:
    """A vector is a column under its own name. A matrix X gives the columns X0, X1, and so on."""
    with reporting_damage(path, "npz"), path.open("rb") as file:
        with zipfile.ZipFile(file) as archive:
            _check_arrays(path, archive)
        file.seek(0)
        with np.load(file) as arrays:
            return _sheet_of(str(path), arrays.items())


def row_place(row: int) -> str:
    """The place of a row in a table that has no lines."""
    return "header" if row == HEADER else f"row {row + 1}"


def _check_arrays(path: Path, archive: zipfile.ZipFile) -> None:
    """Tests the limits on the arrays' headers, before any of them is unpacked."""
    size = width = 0
    for entry in archive.namelist():
        with archive.open(entry) as file:
            version = np.lib.format.read_magic(file)
            read = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
            shape, _, dtype = read(file)
        if dtype.hasobject:
            raise InputError(
                f"{path}: the array {entry.removesuffix('.npy')!r} holds Python objects, which are unsafe to load.",
                "Save it with .astype(float) or .astype(str).",
            )
        size += math.prod(shape) * dtype.itemsize
        width += math.prod(shape[1:]) * len(dtype.names or [entry])
        check_size(path, math.prod(shape[:1]), width)
        check_bytes(path, size)


def _sheet_of(source: str, named: Iterable[tuple[object, object]]) -> Sheet:
    names: list[str] = []
    columns: list[pa.ChunkedArray] = []
    for key, values in named:
        for name, column in _columns_of(source, str(key).strip(), values):
            if columns and len(column) != len(columns[0]):
                raise InputError(f"{source}: {name!r} has {len(column)} rows, but {names[0]!r} has {len(columns[0])}.")
            names.append(name)
            columns.append(column)
    return Sheet(source, names, columns, row_place)


def _columns_of(source: str, name: str, values: object) -> list[tuple[str, pa.ChunkedArray]]:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return [(name, plain_column(values))]
    if isinstance(values, np.ndarray):
        if values.dtype.names:
            return [part for field in values.dtype.names for part in _columns_of(source, field, values[field])]
        if values.ndim not in (1, 2):
            raise InputError(f"{source}: {name!r} has the shape {values.shape}.", "Keep only vectors and matrices.")
        if values.ndim == 1 or values.shape[1] == 1:
            return [(name, array_column(values.reshape(-1)))]
        return [(f"{name}{position}", array_column(vector)) for position, vector in enumerate(values.T)]
    if isinstance(values, str | bytes | Mapping | set) or not isinstance(values, Iterable):
        problem = f"{name!r} is a {type(values).__name__}, not a column"
        raise InputError(f"{source}: {problem}.", "Give a list of values for each name, even for a single row.")
    if hasattr(values, "dtype") and values.dtype != object:
        with suppress(pa.ArrowException, TypeError):
            return [(name, plain_column(pa.array(values, from_pandas=True)))]
    return [(name, mixed_column(list(values)))]
