"""Turns whatever a library raises on a damaged file into an error that names the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import InputError


@contextmanager
def reporting_damage(path: Path, kind: str) -> Iterator[None]:
    """The type of the exception depends on the damage, so all are caught. `kind` names the format."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = str(error)[:200].strip().rstrip(".")
        hint = "Save it again, under a name whose ending matches its format."
        raise InputError(f"{path} cannot be read as {kind}: {cause}.", hint) from None
