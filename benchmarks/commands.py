"""The quick commands, against importing the libraries that they need."""

import compileall
from pathlib import Path

import advreg_cli

from .measure import advreg, cost, python

CONFIGS = "typer, yaml, numpy, pydantic.main, sqlite3, scipy"


# Typer loads part of itself only when it parses a value, so the baseline is a command that does nothing.
IDLE = "import typer, {}\ndef idle(value: int = 0): pass\ntyper.run(idle)"


def main() -> None:
    compileall.compile_dir(Path(advreg_cli.__file__).parent, quiet=1)  # as an installer does
    advreg("run", "fig3", "--plot")
    for words, libraries, goal in (
        ("--help", "typer", 2),
        ("list", "typer, yaml", 2),
        ("show fig3", "typer", 2),
        ("run fig3 --dry-run", CONFIGS, 2),
        ("run fig3", CONFIGS, 2),
        ("export fig3", "typer, numpy", 2),
        ("plot fig3", "typer, numpy", 0),
        ("check fig3", "typer, numpy, pydantic.main, scipy", 0),
        ("report", "typer, yaml, numpy, pydantic.main, scipy, jinja2", 0),
        ("schema", CONFIGS, 0),
        ("cache", "typer, sqlite3", 0),
    ):
        ours, imports = advreg(*words.split(), repeats=7), python("-c", IDLE.format(libraries), repeats=7)
        cost(f"`{words}`, all cached; importing {libraries.replace('.main', '')}", ours.wall, imports.wall, goal)
