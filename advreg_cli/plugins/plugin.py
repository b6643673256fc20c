"""Finding a plug-in, loading it here or on a worker, and calling it."""

import inspect
import re
import sys
import threading
import traceback
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from ..errors import AdvregError, FitError, InputError, suggest
from .arguments import PythonObject
from .importer import Importer
from .sources import SourceFile, Sources
from .stamps import is_users_file, is_users_source

T = TypeVar("T")
# How many plug-ins a worker keeps loaded.
MOST_LOADED = 64

_late_modules_lock = threading.RLock()


class Plugin(ABC):
    """A function, a class or an estimator object. Its code travels with it, so workers need no access to any file.

    Attributes
    ----------
    name : str
        As the config gives it. It is the label in the results.
    folder : Path
        The folder of the config.
    untraceable : str
        Why its fits cannot be cached. Empty if they can.
    token : str
        Shared by its copies on the workers, and by no other plug-in.
    """

    # False for an object of which a copy might do something else, or cannot be made.
    can_be_copied = True

    def __init__(self, name: str, folder: Path, target: object, version: str, untraceable: str) -> None:
        self.name, self.folder, self.untraceable = str(name), folder, untraceable
        self.token = uuid.uuid4().hex
        self.has_fit_method = hasattr(target, "fit")
        self._target = target
        self._version = uuid.uuid4().hex if untraceable else version
        self._signature: dict[str, inspect.Parameter] | None = None

    @staticmethod
    def find(name: str, folder: Path, loaded: "dict[str, LoadedModule] | None" = None) -> "Plugin":
        """The plug-in that a config names. Its module is run, unless `loaded` holds it from an earlier call."""
        if isinstance(name, PythonObject):
            return ObjectPlugin(name, folder, name.value)
        loaded = {} if loaded is None else loaded
        home, _, attribute = name.rpartition(":" if ":" in name else ".")
        is_file = home.endswith(".py")
        if not is_file and not is_users_source(home.partition(".")[0], [str(folder.absolute())]):
            module = _loading(home, import_module, home)
            return ObjectPlugin(name, folder, _member(module, home, attribute.strip()))
        if home not in loaded:
            loaded[home] = _load_file(home, folder) if is_file else _load_module(home, folder)
        return FilePlugin(name, folder, loaded[home], _member(loaded[home].module, home, attribute.strip()))

    def load(self) -> Any:
        """The function, class or estimator itself."""
        if self._target is None:
            self._target = self._load_on_worker()
        return self._target

    @abstractmethod
    def _load_on_worker(self) -> object: ...

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_target": None, "_signature": None}

    def version(self) -> str:
        """Changes whenever the code does."""
        return self._version

    def signature(self) -> dict[str, inspect.Parameter]:
        """The parameters of the function or the class. For an estimator object, those of `get_params`."""
        if self._signature is None:
            target = self.load()
            if inspect.isclass(target) or not self.has_fit_method:
                self._signature = dict(inspect.signature(target).parameters)
            else:
                values = target.get_params() if hasattr(target, "get_params") else {}
                self._signature = {
                    key: inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=value)
                    for key, value in values.items()
                    if key.isidentifier()
                }
        return self._signature

    def call(self, function: Callable[..., T], /, *inputs: object, **arguments: object) -> T:
        """Call the user's code. Whatever it raises becomes the failure of one fit."""
        try:
            return function(*inputs, **arguments)
        except (Exception, SystemExit) as error:
            raise FitError(describe(error)) from None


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


class ObjectPlugin(Plugin):
    """An object that was given from Python, or one of an installed package."""

    def __init__(self, name: str, folder: Path, target: object) -> None:
        from .objects import Packed, pack

        try:
            packed = pack(target)
        except Exception as error:  # Anything can be raised by an object that will not be pickled.
            packed = Packed(b"", "", f"it refers to something that cannot be copied ({error})", {})
        super().__init__(name, folder, target, packed.digest, packed.untraceable)
        self._content, self.can_be_copied = packed.content, not packed.untraceable
        self._late_modules = packed.late_modules

    def __getstate__(self) -> dict[str, object]:
        if not self.can_be_copied:
            raise InputError(
                f"{self.name} cannot be sent to a worker: {self.untraceable}.",
                "Put the function in a file, or run without a cluster.",
            )
        return super().__getstate__() | {"_late_modules": {}}

    def _load_on_worker(self) -> object:
        target, self._late_modules = _unpacked(self._content)
        return target

    def call(self, function: Callable[..., T], /, *inputs: object, **arguments: object) -> T:
        self.load()
        with _imported(self._late_modules):
            return super().call(function, *inputs, **arguments)


@contextmanager
def _imported(modules: dict[str, ModuleType]) -> Iterator[None]:
    """Import statements find these modules, and afterwards whatever they found before."""
    if not modules:
        yield
        return
    with _late_modules_lock:
        before = {name: sys.modules[name] for name in modules if name in sys.modules}
        sys.modules.update(modules)
        try:
            yield
        finally:
            for name in modules.keys() - before.keys():
                sys.modules.pop(name, None)
            sys.modules.update(before)


@lru_cache(MOST_LOADED)
def _module_of(program: Program) -> ModuleType:
    return Importer(program.sources).load(program.module_name)


@lru_cache(2)  # An object may hold large arrays.
def _unpacked(content: bytes) -> tuple[object, dict[str, ModuleType]]:
    from .objects import unpack

    return unpack(content)


def _load_module(module_name: str, folder: Path) -> LoadedModule:
    return _collect(module_name, Sources([str(folder.absolute())]), module_name)


def _load_file(home: str, folder: Path) -> LoadedModule:
    """The file may be called as a package that it imports is, so its module gets a name that no import can have."""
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
    module = _loading(home, Importer(sources).collect, module_name)
    return LoadedModule(Program(sources, module_name), module)


def _loading(home: str, load: Callable[[str], ModuleType], module_name: str) -> ModuleType:
    try:
        return load(module_name)
    except (Exception, SystemExit) as error:
        raise InputError(f"{home} could not be loaded: {describe(error)}") from None


def is_plugin_object(value: object) -> bool:
    """Whether this is a function, a class or an estimator."""
    return callable(value) or callable(getattr(value, "fit", None))


def _member(module: ModuleType, home: str, attribute: str) -> object:
    if not is_plugin_object(getattr(module, attribute, None)):
        choices = [name for name in dir(module) if name[0] != "_" and is_plugin_object(getattr(module, name, None))]
        raise InputError(f"{home} has no {attribute!r}", suggest(attribute, choices))
    return getattr(module, attribute)


def describe(error: BaseException) -> str:
    """The error, and the last line of the user's own code that it passed through."""
    text = str(error) if isinstance(error, AdvregError) else f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_absolute() and is_users_file(frame.filename)]
    return f"{text} ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else text
