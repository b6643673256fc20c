"""A copy of the user's source files that a plug-in can reach through its imports."""

import ast
import hashlib
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .stamps import data_file_stamps, is_compiled, locate, package_files, package_stamp, users_files

# Calls that import a module whose name they are given as text.
IMPORT_FUNCTIONS = {"import_module", "__import__"}
# Calls that run code which no import statement names.
CODE_LOADERS = {"exec", "run_path", "run_module", "spec_from_file_location", "SourceFileLoader", "addsitedir"}


@dataclass(frozen=True)
class SourceFile:
    path: Path
    text: bytes


@dataclass
class Sources:
    """The files are read once, so that an edit in the middle of a run changes nothing.

    Attributes
    ----------
    folders : list of str
        Where modules are looked for before `sys.path`.
    files : dict
        The user's own modules, by name. A package is taken whole.
    stamps : dict
        Stamps of all else that the code names: installed packages, and data files.
    untraceable : str
        Why it cannot be told which code will run. Empty if it can.
    """

    folders: list[str]
    files: dict[str, SourceFile] = field(default_factory=dict)
    stamps: dict[str, str] = field(default_factory=dict)
    untraceable: str = ""

    def has(self, name: str) -> bool:
        """Whether this is one of the modules, or a folder that holds some."""
        return name in self.files or self.is_package(name)

    def is_package(self, name: str) -> bool:
        if name in self.files:
            return self.files[name].path.name == "__init__.py"
        return any(module.startswith(f"{name}.") for module in self.files)

    def add(self, name: str) -> None:
        """Take in a top-level module or package: its text if it is the user's, and otherwise its stamp."""
        if name in self.stamps or self.has(name) or (spec := locate(name, self.folders)) is None:
            return
        paths = users_files(spec)
        if paths and not any(map(is_compiled, paths.values())):
            self._read(paths)
        else:
            self.stamps[name] = package_stamp(spec)

    def add_package(self, name: str, folder: Path) -> None:
        """Take in the files of a folder, as a package of that name."""
        self._read({module: path for module, path in package_files(name, folder).items() if not is_compiled(path)})

    def _read(self, paths: dict[str, Path]) -> None:
        self.files |= {module: SourceFile(path.absolute(), path.read_bytes()) for module, path in paths.items()}

    def follow_imports(self) -> None:
        """Add all that the files import anywhere, also in functions that have not run yet."""
        read: set[str] = set()
        while unread := sorted(self.files.keys() - read):
            for module in unread:
                self._follow(module, self.files[module])
            read.update(unread)

    def _follow(self, module: str, file: SourceFile) -> None:
        try:
            tree = ast.parse(file.text)
        except (SyntaxError, ValueError):  # If the file is ever imported, that is where this is reported.
            return
        for name in _imported_names(tree):
            self.add(name.partition(".")[0])
        constants = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
        self.stamps[f"data of {module}"] = " ".join(data_file_stamps(constants, file.path.parent))
        for line, cause in _untraceable_lines(tree):
            self.untraceable = self.untraceable or f"{file.path.name}, line {line}, {cause}"

    def version(self) -> str:
        """Changes whenever any of the code does. Code that cannot be traced never has the same version twice."""
        if self.untraceable:
            return uuid.uuid4().hex
        texts = sorted((module, file.text) for module, file in self.files.items())
        return hashlib.blake2b(repr([texts, sorted(self.stamps.items())]).encode(), digest_size=16).hexdigest()


def _imported_names(tree: ast.AST) -> Iterator[str]:
    """Relative imports are left out: they stay within a package, which is there whole."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            yield node.module
        elif isinstance(node, ast.Call) and _called_name(node) in IMPORT_FUNCTIONS:
            name = _first_text(node)
            if name and not name.startswith("."):
                yield name


def _untraceable_lines(tree: ast.AST) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _called_name(node) in CODE_LOADERS:
            yield node.lineno, f"loads code with {_called_name(node)}"
        elif isinstance(node, ast.Call) and _called_name(node) in IMPORT_FUNCTIONS and not _first_text(node):
            yield node.lineno, "imports a module whose name it computes"
        elif isinstance(node, ast.Import | ast.ImportFrom) and "__main__" in _imported_names(node):
            yield node.lineno, "imports from __main__"
        elif isinstance(node, ast.FunctionDef) and any(map(_is_sys_path, ast.walk(node))):
            yield node.lineno, "uses sys.path inside a function"


def _is_sys_path(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "path" and ast.unparse(node.value) == "sys"


def _called_name(call: ast.Call) -> str:
    """The last word of what is called: `import_module` for `importlib.import_module(...)`."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr
    return call.func.id if isinstance(call.func, ast.Name) else ""


def _first_text(call: ast.Call) -> str:
    first = call.args[0] if call.args else None
    return first.value if isinstance(first, ast.Constant) and isinstance(first.value, str) else ""
