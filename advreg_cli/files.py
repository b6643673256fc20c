"""Writing files so that a reader, or a kill, never meets half of one."""

import csv
import hashlib
import os
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any

PARTIAL_SUFFIX = ".partial"


@contextmanager
def replacing(path: Path, *, text: bool = False) -> Iterator[IO[Any]]:
    """A file that takes the place of `path` once it is whole."""
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("x", encoding="utf-8", newline="") if text else partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        if partial.exists():
            partial.unlink()


def spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_csv(file: IO[str], names: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
    """Floats are written so that they read back exactly."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, names))
    writer.writerows(rows)


@cache
def source_digest(*patterns: str) -> str:
    """A fingerprint of this package's source files, so that no stored work outlives the code that made it."""
    root, digest = Path(__file__).parent, hashlib.blake2b(digest_size=16)
    for pattern in patterns:
        for path in sorted(root.glob(pattern)):
            digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()
