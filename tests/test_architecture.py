"""The mathematics imports nothing from the outer layers, and knows no files, YAML or figures."""

import ast
from importlib.util import resolve_name

from conftest import ROOT

MATHEMATICS = {"arrays", "attacks", "datasets", "errors", "estimators", "parameters", "reading", "solvers", "theory"}
OUTER_LIBRARIES = {"jinja2", "joblib", "matplotlib", "pathlib", "pyarrow", "rich", "sqlite3", "typer", "yaml"}


def imports_of(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_the_mathematics_stands_alone():
    files = [
        path
        for path in (ROOT / "advreg_cli").rglob("*.py")
        if path.relative_to(ROOT).parts[1].removesuffix(".py") in MATHEMATICS
    ]
    assert len(files) > 40
    for path in files:
        for name in imports_of(path):
            library, _, rest = name.partition(".")
            assert library not in OUTER_LIBRARIES, (path, name)
            assert library != "advreg_cli" or rest.partition(".")[0] in MATHEMATICS, (path, name)
