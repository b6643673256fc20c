"""The command `plot`. It reads stored results alone, and runs no code that a config names."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .output import DEFAULT_OUT, Out, print_error, say, say_notes


class Format(StrEnum):
    pdf = "pdf"
    png = "png"
    svg = "svg"


def plot(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RESULT]...", help="Results folders, or their names under DIR. Default: all."),
    ] = None,
    out: Out = DEFAULT_OUT,
    formats: Annotated[
        list[Format] | None,
        typer.Option("--format", case_sensitive=False, help="Repeatable. Default: pdf and png."),
    ] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="figure.KEY=VALUE",
            help="Change a setting for this drawing, as in figure.yscale=linear. Repeatable.",
        ),
    ] = None,
) -> None:
    """Draw the figures of stored results, beside them."""
    from ..results.store import find_results

    folders = find_results(names or [], out)
    all_drawn = draw(folders, [kind.value for kind in formats or []], overrides=overrides or [])
    raise typer.Exit(0 if all_drawn else 2)


def draw(
    folders: Sequence[Path], formats: Sequence[str] = (), jobs: int | None = None, overrides: Sequence[str] = ()
) -> bool:
    """Draw the figures that are out of date, print the paths of all, and return whether none failed."""
    from ..plotting.render import DEFAULT_FORMATS, figure_path, update_figures
    from ..progress import progress_bar
    from ..results.store import load_results

    folders = list(dict.fromkeys(folders))
    formats = list(dict.fromkeys(formats or DEFAULT_FORMATS))
    outcomes = {}
    with progress_bar("Drawing") as advance:
        for outcome in update_figures(folders, formats, jobs, overrides):
            outcomes[outcome.folder] = outcome
            advance(1 / len(folders))

    for folder in folders:
        if error := outcomes[folder].error:
            print_error(error)
            continue
        if missing := load_results(folder).missing():
            say(f"warning: {folder}: {missing}")
        say_notes(f"{folder}: {note}" for note in outcomes[folder].notes)
        print(*(figure_path(folder, kind) for kind in formats), sep="\n", flush=True)

    drawn = sum(outcome.drawn for outcome in outcomes.values())
    failed = sum(outcome.error is not None for outcome in outcomes.values())
    say(f"Figures: {drawn} drawn, {len(folders) - drawn - failed} already up to date.")
    return not failed
