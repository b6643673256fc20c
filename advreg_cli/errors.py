"""The failures that a user can act on. Library code raises them; only the command line prints."""

import difflib
from collections.abc import Iterable


class AdvregError(Exception):
    """What went wrong and, in `hint`, what to do about it."""

    exit_status = 1

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message, self.hint = message, hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class InputError(AdvregError, ValueError):
    """A config, table, file or argument that cannot be used."""

    exit_status = 2


class FitError(AdvregError, RuntimeError):
    """A fit that could not be computed or certified."""


class NoTheory(AdvregError):
    """A setting outside the domain of every formula."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A hint with the nearest valid spelling, or else the choices."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.55)
    if nearest:
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    names = list(by_folded.values())
    return f"Choose from: {', '.join(names[:40])}{', ...' * (len(names) > 40)}."
