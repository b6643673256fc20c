"""Finished fits, in one SQLite file under the output folder. Only parent processes touch it."""

import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from ..atomic_write import PARTIAL_SUFFIX
from ..errors import InputError

FILE_NAME = "cache.sqlite"
SCHEMA = """CREATE TABLE IF NOT EXISTS fits (
    key BLOB, realization INTEGER, measures BLOB, note TEXT, checksum INTEGER, PRIMARY KEY (key, realization)
) WITHOUT ROWID"""
# How long another run may keep the cache locked.
LOCKED_SECONDS = 120
# Python cannot answer Ctrl-C while SQLite waits for a lock, so SQLite waits this long at a time.
ATTEMPT_SECONDS = 0.1


class Cache:
    """The packed measurements of each fit, by its key and its realization."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        # Keys are hashes, so a batch touches pages all over the file: keep up to 64 MB of them in memory.
        self._execute("PRAGMA cache_size = -65536")
        self._execute(SCHEMA)

    def read(self, key: bytes, realizations: int) -> list[tuple[int, bytes, str]]:
        """The realization, measurements and note of each stored row whose realization is below that number.

        A row that was altered on disk counts as absent.
        """
        query = "SELECT realization, measures, note, checksum FROM fits WHERE key = ? AND realization < ?"
        return [
            (realization, measures, note)
            for realization, measures, note, checksum in self._execute(query, (key, realizations))
            if isinstance(measures, bytes) and _checksum(key, realization, measures) == checksum
        ]

    def write(self, rows: Iterable[tuple[bytes, int, bytes, str]]) -> None:
        """Store rows of key, realization, measurements and note: all of them or none."""
        checked = [(*row, _checksum(*row[:3])) for row in rows]
        with self.locked():
            self._connection.executemany("INSERT OR REPLACE INTO fits VALUES (?, ?, ?, ?, ?)", checked)

    def count(self) -> int:
        """How many fits there are, apart from predictions."""
        return self._execute("SELECT count(*) FROM fits WHERE realization >= 0").fetchone()[0]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A transaction. Every other process or thread that wants one in this output folder waits for its end."""
        self._execute("BEGIN IMMEDIATE")
        try:
            yield
            self._execute("COMMIT")
        finally:
            self._connection.rollback()

    def _execute(self, statement: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        deadline = time.monotonic() + LOCKED_SECONDS
        while True:
            try:
                return self._connection.execute(statement, values)
            except sqlite3.OperationalError as error:
                if _error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise


def _checksum(key: bytes, realization: int, measures: bytes) -> int:
    return zlib.crc32(key + measures, realization + 1)


def _error_code(error: sqlite3.Error) -> int:
    """The low byte is the kind of error. Text that cannot be decoded has no code, and means damage."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF


@contextmanager
def open_cache(out: Path, *, create: bool = True) -> Iterator[Cache]:
    """The cache of an output folder. Without `create`, a folder that has none gives an empty one, in memory."""
    path = out / FILE_NAME
    if create:
        out.mkdir(parents=True, exist_ok=True)
    database = path if create or path.exists() else ":memory:"
    try:
        with closing(sqlite3.connect(database, timeout=ATTEMPT_SECONDS, isolation_level=None)) as connection:
            yield Cache(connection)
    except sqlite3.Error as error:
        raise _explained(error, path) from None


def _explained(error: sqlite3.Error, path: Path) -> InputError:
    code = _error_code(error)
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
        return InputError(
            f"the cache {path} is damaged ({error}).",
            f"Stored results are not affected. Start a new cache with: advreg cache --clear --out {path.parent}",
        )
    if code == sqlite3.SQLITE_BUSY:
        return InputError(
            f"another program has kept the cache {path} locked for {LOCKED_SECONDS} seconds.",
            "Finished fits are kept. Close that program, or choose another folder with --out.",
        )
    return InputError(
        f"the cache {path} cannot be written ({error}).",
        "Finished fits are kept. Free some disk space, or make the folder writable, or choose another with --out.",
    )


def clear_cache(out: Path) -> None:
    """Remove the cache, and any half-written files that a killed run left."""
    databases = [out / FILE_NAME, out / f"{FILE_NAME}-journal"]
    for path in (*databases, *out.glob(f"*/.*{PARTIAL_SUFFIX}"), *out.glob(f".*{PARTIAL_SUFFIX}")):
        path.unlink(missing_ok=True)
