"""From a file, a data frame or a mapping of columns to a `Sheet`.

Each format has its reader. What they return goes through the same `clean_up`, so that a table means the same in
every format.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Protocol

from ...errors import InputError
from ..options import ReadOptions
from ..sheet import Sheet, check_bytes
from .cleanup import clean_up
from .delimited import DelimitedFile
from .in_memory import read_in_memory, read_npz
from .request import Request
from .text_file import DECOMPRESSORS

WORKBOOKS = (".xlsx", ".xlsm", ".xls")
PARQUET = (".parquet", ".pq", ".parq")
NOT_READ = (
    *(".ods", ".xlsb", ".numbers", ".npy", ".json", ".jsonl", ".pdf", ".feather", ".arrow", ".pkl"),
    *(".dta", ".sav", ".sas7bdat", ".rds", ".rda", ".rdata", ".mat", ".h5", ".tar", ".tgz", ".7z", ".rar"),
)
NOT_PLAIN_TEXT = (*WORKBOOKS, *PARQUET, ".npz", *NOT_READ, *DECOMPRESSORS)


class DataFrame(Protocol):
    """A data frame of pandas, Polars or Arrow. None of their libraries is imported to read it."""

    @property
    def columns(self) -> object: ...


TableSource = str | PathLike[str] | DataFrame | Mapping[str, object]


def read_sheet(table: TableSource, target: str | None, options: ReadOptions, inputs: Sequence[str] = ()) -> Sheet:
    """Read a table as its user sees it.

    Parameters
    ----------
    table : path, data frame or mapping
        A file, a folder of Parquet files, a data frame, or a mapping from names to columns.
    target : str or None
        The column to predict. With None the table is read for predictions, and no row of values is left out.
    options : ReadOptions
        What the user has said about the table.
    inputs : sequence of str
        The columns that a saved model needs. Like the target, they help to find the sheet and the header.

    Returns
    -------
    Sheet
        The columns under names that are all different, with a note for everything that was left out.

    Examples
    --------
    >>> sheet = read_sheet({"area": [72.5, 80.0], "price": [310, 355]}, "price", ReadOptions())
    >>> sheet.names, sheet.n_rows
    (['area', 'price'], 2)
    """
    request = Request(target, inputs, options)
    sheet = _read_file(Path(table), request) if isinstance(table, str | PathLike) else read_in_memory(table)
    if options.decimal != "auto":
        sheet.notation = request.notation()
    return clean_up(sheet, request)


def _read_file(path: Path, request: Request) -> Sheet:
    """The ending of the name says the format. The libraries of the rarer formats are imported only when needed."""
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{path}: this is not a regular file." if path.exists() else f"{path}: no such file.")
    check_bytes(path, path.stat().st_size)
    ending = path.suffix.casefold()
    if path.is_dir() or ending in PARQUET:
        from .parquet import read_parquet, read_parquet_folder

        _refuse_idle_options(path, request.options, "Parquet", ("sheet", "encoding", "no_header"))
        return read_parquet_folder(path) if path.is_dir() else read_parquet(path)
    if ending == ".npz":
        _refuse_idle_options(path, request.options, "npz", ("sheet", "encoding", "no_header"))
        return read_npz(path)
    if ending in WORKBOOKS:
        from .workbook import read_workbook

        _refuse_idle_options(path, request.options, "a workbook", ("encoding",))
        return read_workbook(path, request)
    if ending in NOT_READ:
        raise InputError(f"{path}: {ending} files are not read.", "Save the table as CSV, xlsx, Parquet or npz.")
    if ending in DECOMPRESSORS and Path(path.stem).suffix.casefold() in (*WORKBOOKS, *PARQUET, ".npz", *NOT_READ):
        raise InputError(f"{path}: only delimited text is read while it is compressed.", "Unpack it first.")
    _refuse_idle_options(path, request.options, "a text file", ("sheet",))
    return DelimitedFile(path, request).read()


def _refuse_idle_options(path: Path, options: ReadOptions, kind: str, idle: Sequence[str]) -> None:
    """A user who gives an option that does nothing has another file in mind, or expects something else of it."""
    for name in idle:
        if getattr(options, name) != getattr(ReadOptions, name):
            raise InputError(
                f"{path}: the option {name!r} has no effect on {kind}.", f"Leave out --{name.replace('_', '-')}."
            )
