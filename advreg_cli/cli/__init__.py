"""The commands: parse, call, print. Each imports what it needs when it runs, so that it starts fast."""

import os
import signal
import sys
from collections.abc import Sequence
from types import FrameType
from typing import Annotated, NoReturn

import typer

from ..errors import AdvregError
from ..version import __version__
from . import configs, plot, results, sweeps, tables
from .output import print_error, say

STANDARD_ERROR = 2
SHOW_CURSOR = b"\x1b[?25h"

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(sweeps.run)
app.command()(plot.plot)
app.command()(results.export)
app.command()(results.check)
app.command()(results.report)
app.command()(tables.fit)
app.command()(tables.predict)
app.command()(tables.attack)
app.command("list")(configs.list_configs)
app.command()(configs.show)
app.command()(configs.schema)
app.command()(sweeps.cache)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"advreg {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Linear regression under adversarial attack.

    \b
    Reproduce a figure of the paper:  advreg run fig3 --plot
    Start an experiment of your own:  advreg show fig3 > mine.yaml
    Train a robust model on a table:  advreg fit houses.csv --target price
    """


def _interrupt(number: int, frame: FrameType | None) -> NoReturn:
    """Every write is atomic, and workers end with their parent, so there is nothing to wait for."""
    if os.isatty(STANDARD_ERROR):
        os.write(STANDARD_ERROR, SHOW_CURSOR)  # A progress bar hides it.
    os.write(STANDARD_ERROR, b"\ninterrupted. A run keeps its finished fits, and goes on from there.\n")
    os._exit(130)


def main() -> None:
    """The program `advreg`. It owns its process, so it may set what a library call must leave alone."""
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # Only `fit` can use several BLAS threads. Starting them, which numpy does as it loads, takes time and memory.
    if sys.argv[1:2] != ["fit"]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # After a kill, joblib's helper process tidies up, and would report that as a leak.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    run_command(sys.argv[1:])


def run_command(words: Sequence[str]) -> None:
    """Run one command and exit with its status. A mistake that the user can mend gets a message, and no traceback."""
    try:
        app(list(words))
    except AdvregError as error:
        print_error(error)
        sys.exit(error.exit_status)
    except OSError as error:
        say(f"error: {error.filename or 'the output'}: {error.strerror or error}.")
        say("hint: Check the path, its permissions and the free disk space. Nothing that was finished is lost.")
        sys.exit(2)
    except MemoryError:
        say("error: there is not enough memory.\nhint: Use a smaller table or sweep, or fewer --jobs.")
        sys.exit(2)
