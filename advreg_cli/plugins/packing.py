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
from pathlib import Path
from types import CodeType, ModuleType

import cloudpickle

from .importer import PREFIX, Importer
from .sources import CODE_LOADERS, IMPORT_FUNCTIONS, Sources
from .stamps import data_file_stamps, is_compiled, is_users_file, is_users_source, locate, package_stamp

# With these a function can reach what its code does not name.
UNTRACEABLE_NAMES = {"globals", "__main__", *CODE_LOADERS, *IMPORT_FUNCTIONS}
# An import statement: the module, and the names that `from` takes out of it.
Import = tuple[str, tuple[str, ...]]
Modules = dict[str, ModuleType]
CachedFunction = type(functools.cache(len))

# cloudpickle has one list of the modules that it packs whole, for all threads.
_lock = threading.Lock()


@dataclass(frozen=True)
class Packed:
    """`digest` changes with anything that the object refers to, unless `untraceable` says why it may not.

    The object expects to find `late_modules` in `sys.modules` when it is called.
    """

    content: bytes
    digest: str
    untraceable: str
    late_modules: Modules


def pack(target: object) -> Packed:
    """Raises whatever pickle does for an object that cannot be packed, such as an open file."""
    # Modules that functions import when they run go along too, and may import further ones.
    imported: Modules = {}
    importer = Importer(Sources([]))
    while True:
        survey = _Survey()
        survey.dump_by_value((target, imported))
        if (wanted := _late_modules(survey.imports, importer)).keys() <= imported.keys():
            break
        imported |= wanted
    content = io.BytesIO()
    _Pickler(content).dump_by_value((target, imported))
    for name in sorted(survey.packages):
        if spec := locate(name):
            survey.digest.update(package_stamp(spec).encode())
    return Packed(content.getvalue(), survey.digest.hexdigest(), survey.untraceable, imported)


def unpack(content: bytes) -> tuple[object, Modules]:
    """The object and its late modules."""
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
        self.imports: set[Import] = set()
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
            # The two steps before it give the number of leading dots, and the names after `import`.
            if steps[position - 2].argval:
                self.untraceable = f"{code.co_name} has a relative import"
            else:
                self.imports.add((step.argval, steps[position - 1].argval or ()))
                self.packages.add(step.argval.partition(".")[0])
        found = UNTRACEABLE_NAMES.intersection(code.co_names)
        # A method that is called eval, as a data frame has one, is harmless.
        found |= {"eval" for step in steps if step.opname == "LOAD_GLOBAL" and step.argval == "eval"}
        if found:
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
    return module.__name__.startswith(("__main__", PREFIX)) or (bool(folders) and all(map(is_users_file, folders)))


def _late_modules(imports: set[Import], importer: Importer) -> Modules:
    """The user's modules that these import statements will ask for.

    One that the process has imported is taken as it is. Any other is made from its file, and stays out of
    `sys.modules`, where it would outlive the next edit.
    """
    modules: Modules = {}
    for name, members in sorted(imports):
        top = name.partition(".")[0]
        # The function may expect an ImportError. If it does not, its fits will report it.
        with suppress(ImportError):
            if _is_users_module(sys.modules.get(top)):
                __import__(name, fromlist=members)
                loaded = sorted(sys.modules.copy().items())
                modules |= {key: module for key, module in loaded if key.partition(".")[0] == top}
            elif top not in sys.modules and is_users_source(top):
                importer.collect(name, members)
    return modules | importer.modules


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
