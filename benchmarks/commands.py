"""The quick commands, with everything cached, against a program that only imports the libraries that they need."""

import compileall
from pathlib import Path

import advreg_cli

from .measure import advreg, python, row

# Typer loads part of itself only when it parses a value, so the baseline is a command that does nothing.
IDLE_COMMAND = "import typer, {}\ndef idle(value: int = 0): pass\ntyper.run(idle)"
LIBRARIES = {
    "--help": "typer",
    "run fig3": "yaml, numpy, pydantic.main, sqlite3, scipy",
    "export fig3": "numpy",
    "check fig3": "numpy, pydantic.main, scipy",
}


def main() -> None:
    compileall.compile_dir(Path(advreg_cli.__file__).parent, quiet=1)  # as an installer does
    advreg("run", "fig3")
    for words, libraries in LIBRARIES.items():
        ours = advreg(*words.split(), repeats=7)
        imports = python("-c", IDLE_COMMAND.format(libraries), repeats=7)
        row(f"`advreg {words}`, all cached", "Importing its libraries", ours.wall, imports.wall)
