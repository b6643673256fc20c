"""Telling the user's own code from installed packages, and noticing when a package or a data file changes.

A stamp is a short text that changes when the files behind it do.
"""

import os
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from ..fingerprint import source_digest

ADVREG = Path(__file__).resolve().parents[1]
# Logs are left out: a plug-in that writes one would never be answered from the cache.
DATA_SUFFIXES = (
    *(".csv", ".tsv", ".gz", ".xls", ".xlsx", ".parquet", ".feather", ".json", ".yaml", ".yml", ".toml"),
    *(".npy", ".npz", ".mat", ".h5", ".hdf5", ".pkl", ".pickle", ".joblib", ".pt"),
)


@cache
def is_users_file(file: str) -> bool:
    """Whether a file lies outside of Python's library, the installed packages and advreg."""
    path = Path(file).resolve()
    if "site-packages" in path.parts or "dist-packages" in path.parts:
        return False
    return not path.is_relative_to(ADVREG) and not path.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve())


def locate(name: str, folders: Sequence[str] = ()) -> ModuleSpec | None:
    """Where `import name` leads, for a top-level name, if `folders` are searched first. Nothing is run."""
    if name in sys.stdlib_module_names or name == "__main__":
        return None
    imported = getattr(sys.modules.get(name), "__spec__", None)
    if imported is not None and imported.has_location and not is_users_file(imported.origin):
        return imported
    spec = PathFinder.find_spec(name, [*folders, *sys.path, os.getcwd()])
    if spec is not None and spec.has_location:
        return spec
    with suppress(ImportError, ValueError):  # An editable install has a finder of its own.
        if (elsewhere := find_spec(name)) is not None and elsewhere.has_location:
            return elsewhere
    return spec


def users_files(spec: ModuleSpec) -> dict[str, Path]:
    """The code files of a module or a whole package, by module name. Empty if it is not the user's own."""
    if spec.submodule_search_locations is None:
        return {spec.name: Path(spec.origin)} if spec.origin and is_users_file(spec.origin) else {}
    files: dict[str, Path] = {}
    for folder in filter(is_users_file, spec.submodule_search_locations):
        files = package_files(spec.name, Path(folder)) | files
    return files


def is_users_source(name: str, folders: Sequence[str] = ()) -> bool:
    """Whether a top-level module or package is the user's own, and all in Python."""
    spec = locate(name, folders) if name else None
    return spec is not None and {path.suffix for path in users_files(spec).values()} == {".py"}


def package_files(name: str, folder: Path) -> dict[str, Path]:
    """The code files in a folder and below it, by their module names in a package of that name."""
    files: dict[str, Path] = {}
    for path in _code_files(folder):
        parts = [name, *path.relative_to(folder).parent.parts, path.name.partition(".")[0]]
        files.setdefault(".".join(parts).removesuffix(".__init__"), path)
    return files


def _code_files(folder: Path) -> list[Path]:
    """A package comes before a module of the same name, as it does for Python."""
    entries = sorted(folder.iterdir())
    packages = [path for path in entries if path.name.isidentifier() and os.access(path, os.R_OK) and path.is_dir()]
    modules = [path for path in entries if path.name.partition(".")[2] == "py" or is_compiled(path)]
    return [*(file for package in packages for file in _code_files(package)), *filter(Path.is_file, modules)]


def is_compiled(path: Path) -> bool:
    return path.name.endswith(tuple(EXTENSION_SUFFIXES))


def package_stamp(spec: ModuleSpec) -> str:
    """The stamp of a package that is imported in the ordinary way. Installing it again changes the stamp."""
    if spec.name == ADVREG.name:
        return source_digest("**/*.py")
    if own := users_files(spec):
        return " ".join(map(file_stamp, own.values()))
    return file_stamp(Path(spec.origin)) if spec.origin else ""


def file_stamp(path: Path) -> str:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return "absent"
    return f"{status.st_size}@{status.st_mtime_ns}"


def data_file_stamps(values: Iterable[object], folder: Path) -> list[str]:
    """The stamps of the data files that these values name, from `folder` or from the working folder."""
    names = [value for value in values if isinstance(value, str) and value.casefold().endswith(DATA_SUFFIXES)]
    return [file_stamp(base / name) for name in names for base in (folder, Path())]
