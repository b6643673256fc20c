"""results.npz: one array for each column, and `meta`, a JSON text."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ..array_types import Column
from ..atomic_write import replacing
from ..errors import InputError, suggest
from ..parsing import natural_order
from .columns import ATTACK, DATA, ESTIMATOR, MEASURED

FORMAT_VERSION = 1
FILE_NAME = "results.npz"


class Results(dict[str, Column]):
    """The tidy table, as column name → array. `meta` has the resolved config and the versions."""

    def __init__(self, columns: dict[str, Column], meta: dict[str, Any], folder: Path) -> None:
        super().__init__(columns)
        self.meta, self.folder = meta, folder

    @property
    def name(self) -> str:
        return self.folder.resolve().name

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


def save_results(results: Results) -> None:
    """Written entry by entry, since `numpy.savez` would take a column named `file` for its own argument."""
    arrays = results | {"meta": np.array(json.dumps(results.meta, allow_nan=False))}
    with replacing(results.folder / FILE_NAME) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)


def load_results(folder: Path) -> Results:
    path = folder / FILE_NAME
    with path.open("rb") as file:
        try:
            with np.load(file) as stored:
                meta = json.loads(str(stored["meta"]))
                if meta["format_version"] > FORMAT_VERSION:
                    raise InputError(
                        f"{path} is in results format {meta['format_version']}; "
                        f"this advreg reads up to {FORMAT_VERSION}.",
                        "Upgrade advreg.",
                    )
                columns = {name: stored[name] for name in stored.files if name != "meta"}
            for name in (*DATA, *ESTIMATOR, *ATTACK, *MEASURED, "status", *columns):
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


def find_results(given: list[str], out: Path) -> list[Path]:
    """The folders that RESULT arguments name: folders, or names under `out`; with none, all under `out`."""
    stored = sorted((file.parent for file in out.glob(f"*/{FILE_NAME}")), key=lambda f: natural_order(f.name))
    if not given and not stored:
        raise InputError(f"there are no results in {out}.", "Make some, for example with: advreg run fig3")
    return [_find(name, out, stored) for name in given] or stored


def _find(name: str, out: Path, stored: list[Path]) -> Path:
    path = Path(name)
    config_name = path.stem if path.suffix in (".yaml", ".yml") else name
    for folder in (path.parent if path.name == FILE_NAME else path, out / config_name):
        if (folder / FILE_NAME).is_file():
            return folder
    hint = suggest(name, (folder.name for folder in stored)) if stored else "Run its config first, or give --out."
    raise InputError(f"{name}: there is no {FILE_NAME} there, nor in {out / config_name}.", hint)
