"""Catching the warnings of one thread, without touching those of the others.

`warnings.catch_warnings` swaps the whole list of filters, so two threads that use it at once leave each other's
filters behind. Here each block adds two filters that match in its own thread alone, and removes just those.
"""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


class _InThisThread:
    """Stands where a filter has its regular expression. It matches each message of one thread, and calls `action`."""

    # scikit-learn reads this when it copies the filters for a parallel loop.
    pattern = ""

    def __init__(self, action: Callable[[str], object]) -> None:
        self.thread, self.action = threading.get_ident(), action

    def match(self, message: str) -> bool:
        if threading.get_ident() != self.thread:
            return False
        self.action(message)
        return True


@contextmanager
def recorded_warnings() -> Iterator[list[str]]:
    """Silence this thread's warnings. Yields a list that receives the text of each `UserWarning` among them."""
    messages: list[str] = []
    # Python tries a filter's message before its category. So the first filter records every warning, and the second,
    # which only those of other categories reach, takes them out again.
    added = [
        ("ignore", _InThisThread(messages.append), UserWarning, None, 0),
        ("ignore", _InThisThread(lambda message: messages and messages.pop()), Warning, None, 0),
    ]
    filters: list[object] = warnings.filters  # type: ignore[assignment]
    filters[:0] = added
    # Without this, Python would skip the filters for a warning that it has already shown once.
    warnings._filters_mutated()  # type: ignore[attr-defined]
    try:
        yield messages
    finally:
        for entry in added:
            with suppress(ValueError):  # the code in the block may have reset the filters
                filters.remove(entry)
