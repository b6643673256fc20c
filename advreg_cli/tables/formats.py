"""Opens a table by the ending of its name: xlsx, Parquet, npz, or else delimited text."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..errors import InputError, suggest
from .delimited import DelimitedFile
from .options import MOST_BYTES, ReadOptions, name_key
from .sheet import Sheet, check_size

UNREADABLE = (".xls", ".ods", ".numbers", ".npy", ".json", ".zip", ".gz", ".pdf")


def read_sheet(path: Path, target: str, options: ReadOptions) -> Sheet:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is larger than the limit of {MOST_BYTES:,} bytes.", "Use a part of the table.")
    kind = path.suffix.casefold()
    if kind in UNREADABLE:
        raise InputError(f"{path}: {kind} files are not read.", "Save the table as CSV, TSV, xlsx, Parquet or npz.")
    if kind in (".xlsx", ".xlsm"):
        content = _workbook_as_csv(path, target, options.sheet)
        decimal = "point" if options.decimal == "auto" else options.decimal
        return DelimitedFile(path, target, replace(options, encoding="utf-8", decimal=decimal), content).read()
    if kind in (".parquet", ".pq", ".npz"):
        names, columns = _npz(path) if kind == ".npz" else _parquet(path)
        return Sheet(
            str(path),
            [name.strip() for name in names],
            columns,
            lambda row: f"row {row + 1}" if row >= 0 else "header",
        )
    return DelimitedFile(path, target, options).read()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """What a library raises on a damaged file depends on the damage."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{path} cannot be read as {path.suffix[1:]}: {str(error)[:200].rstrip('.')}.", "Save it again."
        ) from None


def _workbook_as_csv(path: Path, target: str, wanted: str) -> bytes:
    """A sheet has the same titles, gaps and stray text as a CSV file, so it goes the same way."""
    import openpyxl

    with _reading(path), path.open("rb") as file:
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs store a wrong size, which would cut rows off
        chosen = [sheet for sheet in sheets if name_key(sheet.title) == name_key(wanted)]
        if wanted and not chosen:
            raise InputError(f"{path} has no sheet {wanted!r}.", suggest(wanted, [sheet.title for sheet in sheets]))
        chosen = chosen or [
            sheet
            for sheet in sheets
            if any(
                name_key(str(cell)) == name_key(target)
                for row in sheet.iter_rows(max_row=200, values_only=True)
                for cell in row
            )
        ]
        if len(chosen) > 1:
            titles = ", ".join(repr(sheet.title) for sheet in chosen)
            raise InputError(f"{path}: the sheets {titles} all have a column {target!r}.", "Choose one with --sheet.")
        rows, width = [], 0
        for row in (chosen or sheets)[0].iter_rows(values_only=True):
            rows.append([" ".join(cell.split()) if isinstance(cell, str) else cell for cell in row])
            width = max(width, len(row))
            check_size(path, len(rows), width)
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(row + [None] * (width - len(row)) for row in rows)
    return text.getvalue().encode()


def _parquet(path: Path) -> tuple[list[str], list[pa.ChunkedArray]]:
    import pyarrow.parquet

    with _reading(path), pyarrow.parquet.ParquetFile(path) as file:
        check_size(path, file.metadata.num_rows, file.metadata.num_columns)
        table = file.read()
    return table.column_names, table.columns


def _npz(path: Path) -> tuple[list[str], list[pa.ChunkedArray]]:
    """A vector is a column under its own name. A matrix X gives the columns X0, X1, and so on."""
    columns: list[tuple[str, np.ndarray]] = []
    with _reading(path), path.open("rb") as file, np.load(file) as archive:
        check_size(path, sum(entry.file_size for entry in archive.zip.infolist()) / 8, 1)
        for name, array in archive.items():
            if array.ndim not in (1, 2):
                raise InputError(
                    f"{path}: the array {name!r} has the shape {array.shape}.",
                    "Keep only vectors and matrices.",
                )
            if columns and len(array) != len(columns[0][1]):
                raise InputError(
                    f"{path}: {name!r} has {len(array)} rows, but {columns[0][0]!r} has {len(columns[0][1])}."
                )
            check_size(path, len(array), len(columns) + array[:1].size)
            single = array.size == len(array)
            columns += [(name, array.ravel())] if single else [(f"{name}{i}", part) for i, part in enumerate(array.T)]
        return [name for name, _ in columns], [pa.chunked_array([part]) for _, part in columns]
