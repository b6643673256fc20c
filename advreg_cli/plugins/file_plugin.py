"""A plug-in in the user's own source files."""

import re
import uuid
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from ..errors import InputError
from .importer import Importer
from .plugin import Plugin, load_or_explain
from .sources import SourceFile, Sources

# How many modules a worker keeps loaded.
MOST_LOADED = 64


@dataclass(frozen=True)
class Program:
    """All that a worker needs to make a module of the user's again. `token` tells one reading from the next."""

    sources: Sources = field(compare=False)
    module_name: str = field(compare=False)
    token: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True)
class LoadedModule:
    program: Program
    module: ModuleType


class FilePlugin(Plugin):
    """Something in the user's own source files."""

    def __init__(self, name: str, folder: Path, loaded: LoadedModule, target: object) -> None:
        sources = loaded.program.sources
        super().__init__(name, folder, target, sources.version(), sources.untraceable)
        self._program = loaded.program

    def _load_on_worker(self) -> object:
        return getattr(_module_of(self._program), re.split("[:.]", self.name)[-1].strip())


@lru_cache(MOST_LOADED)
def _module_of(program: Program) -> ModuleType:
    return Importer(program.sources).load(program.module_name)


def load_module(module_name: str, folder: Path) -> LoadedModule:
    """Run a module of the user's that a config in `folder` names by its import path."""
    return _collect(module_name, Sources([str(folder.absolute())]), module_name)


def load_file(home: str, folder: Path) -> LoadedModule:
    """Run a file that a config in `folder` names.

    Its module gets a name with a hyphen, which no import can have: the file may share its name with a package that
    it imports.
    """
    path = (folder / home).absolute()
    try:
        text = path.read_bytes()
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {folder / home}: {getattr(error, 'strerror', error)}") from None
    sources = Sources([str(path.parent), str(folder.absolute())])
    if re.search(rb"^\s*from\s+\.", text, re.MULTILINE):
        # Relative imports work only in a module that is imported with its package.
        package = path.parent
        while (package.parent / "__init__.py").exists():
            package = package.parent
        sources.folders.append(str(package.parent))
        sources.add_package("own-package", package)
        inner = path.relative_to(package).with_suffix("").parts
        return _collect(home, sources, ".".join(["own-package", *inner]))
    module_name = f"{path.stem.replace('.', '-')}-file"
    sources.files[module_name] = SourceFile(path, text)
    return _collect(home, sources, module_name)


def _collect(home: str, sources: Sources, module_name: str) -> LoadedModule:
    module = load_or_explain(home, Importer(sources).collect, module_name)
    return LoadedModule(Program(sources, module_name), module)
