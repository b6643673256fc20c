"""Packing a function or an estimator from a notebook, with all of the user's own that it refers to.

cloudpickle packs a function's code, its closure and the globals that it uses. Here the user's own modules are packed
in the same way, as they are in memory, so the packed bytes say all that the object will do.
"""

import dis
import functools
import hashlib
import io
import pickle
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType

import cloudpickle

from .sources import CODE_LOADERS, IMPORT_FUNCTIONS
from .stamps import data_file_stamps, is_compiled, is_users_file, locate, package_stamp, users_files

# With these a function can reach what its code does not name.
UNTRACEABLE_NAMES = {"globals", "eval", "__main__", *CODE_LOADERS, *IMPORT_FUNCTIONS}
CachedFunction = type(functools.cache(len))

# cloudpickle has one list of the modules that it packs whole, for all threads.
_lock = threading.Lock()


@dataclass(frozen=True)
class Packed:
    """`digest` changes with anything that the object refers to, unless `untraceable` says why it may not."""

    content: bytes
    digest: str
    untraceable: str


def pack(target: object) -> Packed:
    """Raises whatever pickle does for an object that cannot be packed, such as an open file."""
    # Modules that functions import when they run go along too, and may import further ones.
    imported: dict[str, ModuleType] = {}
    while True:
        survey = _Survey()
        survey.dump_by_value((target, imported))
        if (wanted := _import_users_modules(survey.imports)).keys() <= imported.keys():
            break
        imported |= wanted
    content = io.BytesIO()
    _Pickler(content).dump_by_value((target, imported))
    for name in sorted(survey.packages):
        if spec := locate(name):
            survey.digest.update(package_stamp(spec).encode())
    return Packed(content.getvalue(), survey.digest.hexdigest(), survey.untraceable)


def unpack(content: bytes) -> tuple[object, dict[str, ModuleType]]:
    """The object, and the user's modules that it expects to find in `sys.modules`."""
    return pickle.loads(content)


class _Pickler(cloudpickle.Pickler):
    def dump_by_value(self, value: object) -> None:
        with _users_modules_by_value():
            self.dump(value)

    def reducer_override(self, value: object) -> object:
        if isinstance(value, ModuleType) and _is_users_module(value):
            # Made empty and filled afterwards, since modules may refer to each other.
            hidden = ("__builtins__", "__loader__", "__spec__", "__warningregistry__")
            names = {name: member for name, member in vars(value).items() if name not in hidden}
            return ModuleType, (value.__name__,), names
        if isinstance(value, CachedFunction) and _is_users_module(sys.modules.get(value.__module__)):
            return functools.cache, (value.__wrapped__,)  # It would be packed as its name alone.
        recipe = super().reducer_override(value)
        if isinstance(value, type) and recipe is not NotImplemented:
            # cloudpickle gives each class a random id, which would make the digest differ from run to run.
            make, arguments, *rest = recipe
            return make, tuple(None if _is_random_id(argument) else argument for argument in arguments), *rest
        return recipe


class _Survey(_Pickler):
    """Packs into a digest, and notes what the code refers to by name."""

    def __init__(self) -> None:
        self.digest = hashlib.blake2b(digest_size=16)
        self.imports: set[str] = set()
        self.packages: set[str] = set()
        self.untraceable = ""
        super().__init__(_Hashing(self.digest))

    def reducer_override(self, value: object) -> object:
        if isinstance(value, CodeType):
            self._read(value)
            # The cell or line that a function stands in has no bearing on what it does.
            return self.dispatch_table[CodeType](value.replace(co_filename="", co_firstlineno=1, co_linetable=b""))
        module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if isinstance(module, str):
            self.packages.add(module.partition(".")[0])
        return super().reducer_override(value)

    def persistent_id(self, value: object) -> None:
        """pickle shows every value here, text included. That is the place to notice the name of a data file."""
        if isinstance(value, str | Path):
            self.digest.update(" ".join(data_file_stamps([str(value)], Path())).encode())

    def _read(self, code: CodeType) -> None:
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for position, step in enumerate(steps):
            if step.opname != "IMPORT_NAME":
                continue
            if steps[position - 2].argval:  # the number of leading dots
                self.untraceable = f"{code.co_name} has a relative import"
            else:
                self.imports.add(step.argval)
                self.packages.add(step.argval.partition(".")[0])
        if found := UNTRACEABLE_NAMES.intersection(code.co_names):
            self.untraceable = f"{code.co_name} uses {min(found)}"


class _Hashing:
    """A file that keeps only the digest of what is written to it."""

    def __init__(self, digest: "hashlib.blake2b") -> None:
        self.digest = digest

    def write(self, content: bytes) -> None:
        self.digest.update(pickle.PickleBuffer(content).raw())


def _is_random_id(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch("[0-9a-f]{32}", value) is not None


def _is_users_module(module: object) -> bool:
    if not isinstance(module, ModuleType):
        return False
    file = vars(module).get("__file__")
    if isinstance(file, str):
        return is_users_file(file) and not is_compiled(Path(file))
    folders = list(vars(module).get("__path__", ()))  # a package without __init__.py
    return module.__name__ == "__main__" or (bool(folders) and all(map(is_users_file, folders)))


def _import_users_modules(names: set[str]) -> dict[str, ModuleType]:
    """Import those of the names that are the user's own. Returns them with their packages and submodules."""
    tops = set()
    for name in sorted(names):
        top = name.partition(".")[0]
        if _is_users_module(sys.modules.get(top)) or ((spec := locate(top)) and users_files(spec)):
            with suppress(ImportError):  # The function may expect that; if not, its fits will say so.
                import_module(name)
            tops.add(top)
    return {name: module for name, module in sorted(sys.modules.copy().items()) if name.partition(".")[0] in tops}


@contextmanager
def _users_modules_by_value() -> Iterator[None]:
    with _lock:
        already = cloudpickle.list_registry_pickle_by_value()
        added = [
            module
            for name, module in sys.modules.copy().items()
            if name not in already and _is_users_module(module) and module.__name__ == name
        ]
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)
