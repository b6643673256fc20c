"""Running the user's files from their copy in `Sources`, apart from the modules of the calling program.

Python imports a module once in a process, so a notebook or a worker would go on running a helper file that has been
edited since. The modules made here get an `__import__` of their own, which serves the user's files from the copy
and passes every other name on to Python.
"""

import builtins
import hashlib
import importlib
import importlib.util
import itertools
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from .sources import Sources
from .stamps import locate, users_files

PREFIX = "advreg_plugin_"

# Held while `sys.path` is changed, or a module is half made.
_lock = threading.RLock()


class Importer:
    """One set of modules made from `sources`."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.modules: dict[str, ModuleType] = {}
        # While `collect` runs: sys.path as it found it.
        self._path_at_start: list[str] | None = None
        # dataclasses and pickle look modules up in sys.modules. A prefix keeps these from hiding any other there.
        self._prefix = f"{PREFIX}{hashlib.blake2b(repr(sources.folders).encode(), digest_size=4).hexdigest()}"
        sys.modules.setdefault(self._prefix, ModuleType(self._prefix))
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(
            import_module=self._import_module, __getattr__=lambda name: getattr(importlib, name)
        )

    def collect(self, name: str, members: Sequence[str] = ()) -> ModuleType:
        """Import a module for the first time, and add to the sources all that it imports, now or later.

        Those of `members` that are its submodules are imported too.
        """
        with self._searching():
            PathFinder.invalidate_caches()  # Python's listing of a folder may lack a file that was just made.
            self._path_at_start = list(sys.path)
            try:
                self.sources.add(name.partition(".")[0])
                module = self._module(name)
                self._import(name, fromlist=members)
                self._adopt_added_folders()
            finally:
                self._path_at_start = None
            self.sources.follow_imports()
        return module

    def _adopt_added_folders(self) -> None:
        """A plug-in may add to sys.path to reach its helpers. What it puts in front is searched first."""
        start, folders = self._path_at_start or [], self.sources.folders
        in_front = list(itertools.takewhile(lambda folder: folder not in start, sys.path))
        behind = [folder for folder in sys.path if folder not in start]
        folders[:] = dict.fromkeys(map(os.path.abspath, [*in_front, *folders, *behind]))

    def load(self, name: str) -> ModuleType:
        """Import a module that `collect` has added, perhaps in another process."""
        with self._searching():
            return self._module(name)

    def _module(self, name: str) -> ModuleType:
        if name in self.modules:
            return self.modules[name]
        if not self.sources.has(name):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        parent_name, _, child_name = name.rpartition(".")
        with _lock:
            parent = self._module(parent_name) if parent_name else None
            if name not in self.modules:  # The parent package may have imported it.
                self._execute(name)
                if parent is not None:
                    setattr(parent, child_name, self.modules[name])
        return self.modules[name]

    def _execute(self, name: str) -> None:
        file, is_package = self.sources.files.get(name), self.sources.is_package(name)
        spec = ModuleSpec(f"{self._prefix}.{name}", None, is_package=is_package)
        module = self.modules[name] = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        if file is None:  # a package without __init__.py
            return
        vars(module).update(__file__=str(file.path), __builtins__=vars(builtins) | {"__import__": self._import})
        if is_package:
            module.__path__ = [str(file.path.parent)]
        try:
            exec(compile(file.text, file.path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del self.modules[name]
            raise

    def _import(
        self,
        name: str,
        globals: Mapping[str, str] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """What an import statement calls. It has the arguments of `builtins.__import__`."""
        absolute = self._absolute("." * level + name, (globals or {}).get("__package__"))
        top = absolute.partition(".")[0]
        if not self._is_own(top):
            with self._searching_unless_imported(top):
                module = builtins.__import__(absolute, fromlist=fromlist or ())
            return self._importlib if module is importlib else module
        module = self._module(absolute)
        if not fromlist:
            return self._module(top)
        for item in getattr(module, "__all__", ()) if "*" in fromlist else fromlist:
            if self.sources.has(f"{absolute}.{item}") and not hasattr(module, item):
                self._module(f"{absolute}.{item}")
        return module

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        """What `importlib.import_module` is for the user's files."""
        absolute = self._absolute(name, package)
        self._import(absolute)
        return self.modules.get(absolute) or sys.modules[absolute]

    def _absolute(self, name: str, package: str | None) -> str:
        return importlib.util.resolve_name(name, package).removeprefix(f"{self._prefix}.")

    def _is_own(self, top: str) -> bool:
        if self._path_at_start is not None:
            self._adopt_added_folders()
        if self._path_at_start is not None or self.sources.untraceable:
            self.sources.add(top)
        if self.sources.has(top):
            return True
        if top not in self.sources.stamps and (spec := locate(top, self.sources.folders)) and users_files(spec):
            raise ImportError(f"advreg could not foresee the import of {top}: import it at the top of the file")
        return False

    @contextmanager
    def _searching_unless_imported(self, top: str) -> Iterator[None]:
        if top in sys.modules:
            yield
        else:
            with self._searching():
                yield

    @contextmanager
    def _searching(self) -> Iterator[None]:
        """The plug-in's folders are on `sys.path`, and afterwards that is as it was."""
        with _lock:
            before = list(sys.path)
            sys.path += self.sources.folders
            try:
                yield
            finally:
                sys.path[:] = before
