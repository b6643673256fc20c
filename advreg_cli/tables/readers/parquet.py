"""A Parquet file, or a folder of them as Spark, Dask and Arrow write it."""

from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from ...errors import InputError
from ...parsing import natural_order
from ..options import some
from ..sheet import HEADER, Sheet, check_bytes, check_size
from .columns import array_column, plain_column
from .damage import reporting_damage
from .in_memory import row_place


def read_parquet(path: Path) -> Sheet:
    with reporting_damage(path, "parquet"), pyarrow.parquet.ParquetFile(path) as file:
        _check_limits(path, [file.metadata])
        table = file.read()
        table.validate(full=True)
        sheet = Sheet(str(path), _names(table), list(map(plain_column, table.columns)), row_place)
        # pandas stores an index of evenly spaced numbers, such as years, as a description and not as a column.
        for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
            if isinstance(index, dict) and index["name"] is not None and str(index["name"]) not in sheet.names:
                values = range(index["start"], index["stop"], index["step"])
                if len(values) == table.num_rows:
                    sheet.names.append(str(index["name"]))
                    sheet.columns.append(array_column(np.array(values)))
    return sheet


def read_parquet_folder(folder: Path) -> Sheet:
    """The rows of all the files, in the order of their names. A subfolder year=2024 gives a column `year`."""
    from pyarrow.dataset import dataset  # slow to import, and needed only here

    parts, others = _list_files(folder)
    metadata = []
    for part in parts:
        with reporting_damage(folder / part, "parquet"):
            metadata.append(pyarrow.parquet.read_metadata(folder / part))
    _check_limits(folder, metadata)
    with reporting_damage(folder, "one table of Parquet files"):
        paths = [str(folder / part) for part in parts]
        files = dataset(paths, partitioning="hive", partition_base_dir=str(folder))
        # Left to itself, Arrow takes the columns and types of the first file for those of all.
        schemas = [files.schema, *(fragment.physical_schema for fragment in files.get_fragments())]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        table = dataset(paths, schema, partitioning="hive", partition_base_dir=str(folder)).to_table()
        table.validate(full=True)
    first_rows = [0, *accumulate(part.num_rows for part in metadata)]

    def locate(row: int) -> str:
        if row == HEADER:
            return row_place(row)
        position = bisect_right(first_rows, row) - 1
        return f"{parts[position]}, {row_place(row - first_rows[position])}"

    notes = [f"{folder}: did not read {some(others)}, only the Parquet files"] if others else []
    return Sheet(str(folder), _names(table), list(map(plain_column, table.columns)), locate, notes=notes)


def _list_files(folder: Path) -> tuple[list[str], list[str]]:
    """The Parquet files and the other files. By convention, names that start with _ or . are bookkeeping."""
    if (folder / "_delta_log").exists():
        raise InputError(f"{folder} is a Delta table, whose files hold deleted rows too.", "Export it as Parquet.")
    files = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    visible = [path for path in files if not any(part.startswith(("_", ".")) for part in path.parts)]
    parts = {str(path) for path in visible if path.suffix.casefold() in (".parquet", ".pq", ".parq", "")}
    if not parts:
        raise InputError(f"{folder} is a folder without Parquet files.", "Name the file of the table.")
    return sorted(parts, key=natural_order), sorted(set(map(str, visible)) - parts)


def _check_limits(path: Path, parts: list[pyarrow.parquet.FileMetaData]) -> None:
    check_size(path, sum(part.num_rows for part in parts), max(part.num_columns for part in parts))
    groups = (part.row_group(group) for part in parts for group in range(part.num_row_groups))
    check_bytes(path, sum(group.total_byte_size for group in groups))


def _names(table: pa.Table) -> list[str]:
    return [name.strip() for name in table.column_names]
