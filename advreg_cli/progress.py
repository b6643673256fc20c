"""A progress bar on standard error, with the time left."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOG_EVERY_SECONDS = 10


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that is told each further share of the work, out of 1."""
    if not sys.stderr.isatty() and "ipykernel" not in sys.modules:
        yield _log_lines(description)
        return
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    columns = *Progress.get_default_columns(), TextColumn("left")
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=1)
        yield lambda share: bar.advance(task, share)


def _log_lines(description: str) -> Callable[[float], None]:
    """A log file cannot redraw a bar, so it gets a line now and then."""
    start = last = time.monotonic()
    done = 0.0

    def advance(share: float) -> None:
        nonlocal last, done
        done, now = min(done + share, 1.0), time.monotonic()
        if now - last > LOG_EVERY_SECONDS and done:
            print(
                f"{description}: {done:.0%}, about {(now - start) * (1 / done - 1):.0f} s left",
                file=sys.stderr,
            )
            last = now

    return advance
