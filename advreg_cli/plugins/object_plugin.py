"""A plug-in that is an object in memory."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from ..errors import InputError
from .plugin import Plugin

T = TypeVar("T")

_late_modules_lock = threading.RLock()


class ObjectPlugin(Plugin):
    """An object that was given from Python, or one of an installed package."""

    def __init__(self, name: str, folder: Path, target: object) -> None:
        from .packing import Packed, pack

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


@lru_cache(2)  # An object may hold large arrays.
def _unpacked(content: bytes) -> tuple[object, dict[str, ModuleType]]:
    from .packing import unpack

    return unpack(content)
