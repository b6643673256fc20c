"""Results go to standard output, and messages to standard error."""

import json
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..errors import AdvregError

DEFAULT_OUT = Path("outputs")
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder of results, figures and cache.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text)


def say(message: str) -> None:
    """Print a message for the person at the terminal."""
    print(printable(message), file=sys.stderr)


def say_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"note: {note}.")


def print_error(error: AdvregError) -> None:
    say(f"error: {error.message}")
    if error.hint:
        say(f"hint: {error.hint}")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """Print rows in aligned columns, with six digits of each number."""
    cells = [
        [f"{cell:.6g}" if isinstance(cell, float) else printable(str(cell).replace("\n", " ")) for cell in row]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def command_line(*words: str, out: Path) -> str:
    """A command to suggest, for the same output folder."""
    options = [] if out == DEFAULT_OUT else ["--out", str(out)]
    return shlex.join(["advreg", *words, *options])
