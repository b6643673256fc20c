"""Finished fits, in one SQLite file under the output folder. Only parent processes touch it."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..atomic_write import PARTIAL_SUFFIX
from ..errors import InputError

FILE_NAME = "cache.sqlite"
SCHEMA = """CREATE TABLE IF NOT EXISTS fits (
    key BLOB, realization INTEGER, measures BLOB, note TEXT, checksum INTEGER, PRIMARY KEY (key, realization)
) WITHOUT ROWID"""


class Cache:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def read(self, key: bytes, realizations: int) -> list[tuple[int, bytes, str]]:
        """The stored realizations below that number. A row that was altered on disk counts as absent."""
        query = "SELECT realization, measures, note, checksum FROM fits WHERE key = ? AND realization < ?"
        rows = self.connection.execute(query, (key, realizations))
        return [row[:3] for row in rows if isinstance(row[1], bytes) and _checksum(key, *row[:2]) == row[3]]

    def write(self, rows: Iterable[tuple[bytes, int, bytes, str]]) -> None:
        with self.connection:
            checked = ((*row, _checksum(*row[:3])) for row in rows)
            self.connection.executemany("INSERT OR REPLACE INTO fits VALUES (?, ?, ?, ?, ?)", checked)

    def count(self) -> int:
        return self.connection.execute("SELECT count(*) FROM fits WHERE realization >= 0").fetchone()[0]


def _checksum(key: bytes, realization: int, measures: bytes) -> int:
    return zlib.crc32(key + measures, realization + 1)


@contextmanager
def open_cache(out: Path, *, create: bool = True) -> Iterator[Cache]:
    """Without `create`, a folder with no cache gives an empty one and stays untouched."""
    path = out / FILE_NAME
    if create:
        out.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path if create or path.exists() else ":memory:", timeout=120)) as connection:
            # Keys are hashes, so a batch touches pages all over the file.
            connection.execute("PRAGMA cache_size = -65536")
            connection.execute(SCHEMA)
            yield Cache(connection)
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise InputError(
                f"the cache {path} is damaged ({error}).",
                f"Stored results are not affected. Start a new cache with: advreg cache --clear --out {out}",
            ) from None
        raise InputError(
            f"the cache {path} cannot be written ({error}).",
            "Finished fits are kept. Free some disk space, or make the folder writable, or choose another with --out.",
        ) from None


def clear_cache(out: Path) -> None:
    """Removes the cache, and any half-written files that a killed run left."""
    for path in (
        *out.glob(f"{FILE_NAME}*"),
        *out.glob(f"*/.*{PARTIAL_SUFFIX}"),
        *out.glob(f".*{PARTIAL_SUFFIX}"),
    ):
        path.unlink()
