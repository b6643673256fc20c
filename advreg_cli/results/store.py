"""results.npz: one array for each column, and `meta`, a JSON text."""

from __future__ import annotations

import json
import re
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..array_types import Column
from ..errors import InputError, suggest
from ..parsing import natural_order
from .columns import REQUIRED
from .origin import Origin, infer_origin

FORMAT_VERSION = 2
FILE_NAME = "results.npz"
# A table that a later run displaced from the folder NAME is kept in NAME-kept1, NAME-kept2, ...
KEPT_MARK = "-kept"
# The output folder holds these beside the results.
RESERVED_NAMES = ("cache.sqlite", "cache.sqlite-journal", "report.html", "report-files")


class NewerFormatError(InputError):
    """Results that a later version of advreg stored."""


class Results(dict[str, Column]):
    """A table of results: a dict from column names to arrays of one length, so `pandas.DataFrame(results)` works.

    Parameters
    ----------
    columns : dict
        An array for each column.
    meta : dict
        The config with its ranges and defaults spelled out, the versions of the libraries, failures and notes.
    folder : Path
        Where it is stored.

    Attributes
    ----------
    name : str
        The name of its folder, by which commands know it.
    origin : Origin
        The config as its author wrote it, and the overrides.
    command : str
        The command that makes it again.
    """

    def __init__(self, columns: dict[str, Column], meta: dict[str, Any], folder: Path) -> None:
        super().__init__(columns)
        self.meta, self.folder = meta, folder

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def origin(self) -> Origin:
        """The config as its author wrote it, the overrides, and whether it is a bundled one."""
        if "origin" not in self.meta:
            return infer_origin(self.meta["config"], re.sub(rf"{KEPT_MARK}\d+$", "", self.name))
        stored = self.meta["origin"]
        return Origin(**(stored | {"overrides": tuple(stored["overrides"])}))

    @property
    def command(self) -> str:
        """The command that makes these results again. Empty if they were not made from a file."""
        return self.origin.command(self.name)

    @property
    def row_count(self) -> int:
        return len(self["realization"])

    @property
    def failed_rows(self) -> int:
        return int(np.count_nonzero(self["status"] == "failed"))

    def missing(self) -> str:
        """What the table lacks, in words; empty if it is complete."""
        failed, failures = self.failed_rows, self.meta["failures"]
        if not failed:
            return ""
        return f"{failed} of {self.row_count} rows are missing because their fits failed (first: {failures[0]})"

    def __repr__(self) -> str:
        return f"<Results {self.name}: {self.row_count} rows; columns {', '.join(self)}>"


def write_results(results: Results, file: IO[bytes]) -> None:
    """Written entry by entry, since `numpy.savez` would take a column named `file` for its own argument."""
    arrays = results | {"meta": np.array(json.dumps(results.meta, allow_nan=False))}
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)


def load_results(folder: Path) -> Results:
    """Read the results in a folder, of any format up to the present one. A damaged file is refused by name."""
    path = folder / FILE_NAME
    with path.open("rb") as file:
        try:
            with np.load(file) as stored:
                meta = json.loads(str(stored["meta"]))
                if meta["format_version"] > FORMAT_VERSION:
                    raise NewerFormatError(
                        f"{path} is in results format {meta['format_version']}; "
                        f"this advreg reads up to {FORMAT_VERSION}.",
                        "Upgrade advreg.",
                    )
                columns = {name: stored[name] for name in stored.files if name != "meta"}
            for name in (*REQUIRED, *columns):
                if columns[name].shape != columns["realization"].shape:
                    raise ValueError(f"the column {name} has another length")
            if absent := {"config", "versions", "failures", "notes"} - set(meta):
                raise KeyError(min(absent))
        except InputError:
            raise
        except Exception as error:  # what a cut or altered archive raises depends on where the damage is
            raise InputError(
                f"{path} is damaged or is not a results file ({type(error).__name__}: {str(error)[:80]}).",
                "Run its config again: the finished fits come from the cache.",
            ) from None
    return Results(columns, meta, folder)


def check_name(name: str) -> None:
    """Refuse a name that cannot be that of a results folder."""
    is_plain = Path(name).name == name and name.isprintable() and name.strip(". ") != ""
    if not is_plain or name.casefold() in RESERVED_NAMES or len(name.encode()) > 200:
        raise InputError(
            f"{name!r} cannot be the name of a results folder.",
            "Choose a plain name such as my-run with --name, and the folder that holds it with --out.",
        )


def find_results(given: list[str], out: Path) -> list[Path]:
    """The folders that RESULT arguments name: folders, or names under `out`; with none, all under `out`."""
    stored = sorted((file.parent for file in out.glob(f"*/{FILE_NAME}")), key=lambda f: natural_order(f.name))
    if not given and not stored:
        raise InputError(f"there are no results in {out}.", "Make some, for example with: advreg run fig3")
    return [_find(name, out, stored) for name in given] or stored


def _find(name: str, out: Path, stored: list[Path]) -> Path:
    path = Path(name)
    config_name = path.stem if path.suffix in (".yaml", ".yml") else name
    for folder in (path.parent if path.name == FILE_NAME else path, out / name, out / config_name):
        if (folder / FILE_NAME).is_file():
            return folder
    hint = suggest(name, (folder.name for folder in stored)) if stored else "Run its config first, or give --out."
    raise InputError(f"{name}: there is no {FILE_NAME} there, nor in {out / config_name}.", hint)
