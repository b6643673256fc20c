"""A progress bar on standard error, with the time left."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

# Work that is over sooner shows nothing.
QUIET_SECONDS = 0.5
LOG_EVERY_SECONDS = 10


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with each further share of the work that is done, out of 1."""
    can_redraw = sys.stderr.isatty() or "ipykernel" in sys.modules
    # The bars of several threads would draw over each other.
    if not can_redraw or threading.current_thread() is not threading.main_thread():
        yield _LogLines(description).advance
        return
    bar = _Bar(description)
    timer = threading.Timer(QUIET_SECONDS, bar.show)
    timer.start()
    try:
        yield bar.advance
    finally:
        timer.cancel()
        timer.join()
        bar.hide()


class _Bar:
    def __init__(self, description: str) -> None:
        self.description, self.done = description, 0.0
        self.shown: tuple[Progress, TaskID] | None = None

    def show(self) -> None:
        from rich.console import Console
        from rich.progress import Progress, TextColumn

        columns = *Progress.get_default_columns(), TextColumn("left")
        progress = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self.shown = progress, progress.add_task(self.description, total=1)
        self.advance(0)
        progress.start()

    def advance(self, share: float) -> None:
        self.done += share
        if self.shown:
            progress, task = self.shown
            progress.update(task, completed=self.done)

    def hide(self) -> None:
        if self.shown:
            self.shown[0].stop()


class _LogLines:
    """A log file cannot redraw a bar, so it gets a line now and then."""

    def __init__(self, description: str) -> None:
        self.description, self.done = description, 0.0
        self.start = self.last_line = time.monotonic()

    def advance(self, share: float) -> None:
        self.done, now = min(self.done + share, 1.0), time.monotonic()
        if self.done and now - self.last_line > LOG_EVERY_SECONDS:
            left = (now - self.start) * (1 / self.done - 1)
            print(f"{self.description}: {self.done:.0%}, about {left:.0f} s left", file=sys.stderr)
            self.last_line = now
