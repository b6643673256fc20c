"""Estimators and data models of the user's own: `file.py:function`, or a scikit-learn class."""

import hashlib
import inspect
import sys
import traceback
import types
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from .errors import FitError, InputError, suggest
from .parameters import Component
from .parsing import read_number

WORDS = {"true": True, "false": False, "none": None}


@dataclass(frozen=True)
class Plugin:
    """A function or class. A file's source travels with it, so workers need no access to the file."""

    name: str
    home: str
    attribute: str
    source: bytes | None

    @classmethod
    def find(cls, name: str, folder: Path) -> Self:
        if ":" not in name:
            home, _, attribute = name.rpartition(".")
            return cls(name, home, attribute, None)
        home, _, attribute = name.rpartition(":")
        try:
            return cls(name, home, attribute.strip(), (folder / home).read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {folder / home}: {getattr(error, 'strerror', error)}") from None

    def load(self) -> Any:
        try:
            module = import_module(self.home) if self.source is None else _execute(self.home, self.source)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.home} could not be loaded: {self.describe(error)}") from None
        if not callable(getattr(module, self.attribute, None)):
            choices = [name for name, value in vars(module).items() if callable(value) and name[0] != "_"]
            raise InputError(f"{self.home} has no {self.attribute!r}", suggest(self.attribute, choices))
        return getattr(module, self.attribute)

    def call(self, function: Callable[..., Any], *inputs: Any, **arguments: Any) -> Any:
        try:
            return function(*inputs, **arguments)
        except (Exception, SystemExit) as error:
            raise FitError(self.describe(error)) from None

    def describe(self, error: BaseException) -> str:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.home]
        return f"{type(error).__name__}: {error}" + (f" ({self.home}, line {lines[-1]})" if lines else "")

    def signature(self) -> dict[str, inspect.Parameter]:
        return _signature(self)

    def version(self) -> str:
        """Changes whenever the code does."""
        if self.source is not None:
            return hashlib.blake2b(self.source).hexdigest()
        module = sys.modules[self.load().__module__]
        package = sys.modules[module.__name__.partition(".")[0]]
        return f"{getattr(package, '__version__', '')} {_module_digest(module)}"


@cache
def _execute(filename: str, source: bytes) -> types.ModuleType:
    module = types.ModuleType(f"advreg_plugin_{hashlib.blake2b(source, digest_size=8).hexdigest()}")
    sys.modules[module.__name__] = module
    exec(compile(source, filename, "exec"), vars(module))
    return module


@cache
def _signature(plugin: Plugin) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(plugin.load()).parameters)


@cache
def _module_digest(module: types.ModuleType) -> str:
    file = getattr(module, "__file__", None)
    return hashlib.blake2b(Path(file).read_bytes()).hexdigest() if file else ""


def read_argument(text: str) -> Any:
    """A plug-in declares no types, so its arguments are what they look like."""
    for read in (int, read_number):
        with suppress(ValueError):
            return read(text)
    return WORDS.get(text.casefold(), text)


class PluginComponent(Component):
    is_external = True

    plugin: Any = Field(exclude=True)
    arguments: dict[str, Any] = Field(exclude=True)

    @property
    def label(self) -> str:
        return self.plugin.name

    def parameters(self) -> dict[str, Any]:
        own = {key: value for key, value in super().parameters().items() if key not in ("plugin", "arguments", "eta")}
        return own | self.arguments

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"": [self.plugin.name, self.plugin.version()]}
