"""A text file, compressed or not, as a stream of bytes or of lines."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

import pyarrow as pa

from ...errors import InputError
from ..options import MOST_LINE_CHARACTERS, some
from ..sheet import check_bytes, check_size
from .damage import reporting_damage


def _open_zip(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) != 1:
            raise InputError(f"{path} holds {len(names)} files: {some(names)}.", "Unpack it, and name the table.")
        return archive.open(names[0])


DECOMPRESSORS: dict[str, Callable[[Path], object]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda path: pa.input_stream(path, compression="zstd"),
    ".zip": _open_zip,
}


class TextFile:
    """The file at `path`. The ending of its name says how it is compressed."""

    def __init__(self, path: Path, encoding: str) -> None:
        self.path = path
        self._decompress = DECOMPRESSORS.get(path.suffix.casefold())
        try:
            self.encoding = codecs.lookup(encoding).name.removesuffix("-sig")
            "".encode(self.encoding, "replace")
        except (LookupError, ValueError):
            raise InputError(f"{encoding!r} is not a text encoding.", "Try utf-8, cp1252 or utf-16.") from None

    def open(self) -> IO[bytes]:
        return cast(IO[bytes], self._decompress(self.path)) if self._decompress else self.path.open("rb")

    @property
    def is_plain_utf8(self) -> bool:
        return self._decompress is None and self.encoding == "utf-8"

    def lines(self) -> Iterator[str]:
        """The lines with their line ends."""
        with reporting_damage(self.path, "text"):
            try:
                for number, line in enumerate(self._decoded_lines("strict"), 1):
                    if number == 1 and "\0" in line:
                        raise self._encoding_error()
                    if len(line) > MOST_LINE_CHARACTERS:
                        limit = f"the limit of {MOST_LINE_CHARACTERS:,} characters"
                        raise InputError(f"{self.path}, line {number}: this line is longer than {limit}.")
                    yield line
            except UnicodeError:
                raise self._encoding_error() from None

    def check_limits(self, head: list[str], width: int) -> None:
        """Refuses too large a table before it is in memory. `head` is its first lines."""
        if self._decompress is None:
            bytes_per_line = len("".join(head).encode(self.encoding)) / len(head)
            check_size(self.path, self.path.stat().st_size / bytes_per_line, width)
            return
        # The size of a compressed file says little of its contents, so they are counted and thrown away.
        size = lines = 0
        with reporting_damage(self.path, "text"), self.open() as file:
            while block := file.read(1 << 20):
                size += len(block)
                lines += block.count(b"\n") or block.count(b"\r")
                check_bytes(self.path, size)
                check_size(self.path, lines, width)

    def _decoded_lines(self, errors: str) -> Iterator[str]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        with io.TextIOWrapper(self.open(), encoding, errors, newline="") as text:
            while line := text.readline(MOST_LINE_CHARACTERS + 1):
                yield line

    def _encoding_error(self) -> InputError:
        number = 1
        with suppress(UnicodeError):
            lines = enumerate(self._decoded_lines("replace"), 1)
            number = next((number for number, line in lines if "\ufffd" in line or "\0" in line), 1)
        with self.open() as file:
            start = file.read(100)
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            hint = f"Give --encoding {'utf-32' if start.startswith(codecs.BOM_UTF32_LE) else 'utf-16'}."
        elif b"\0" in start:
            hint = (
                "If it is text, try --encoding utf-16-le. If not, give its name the right ending, such as .xlsx or .gz."
            )
        elif self.encoding == "utf-8":
            hint = "Save it as CSV UTF-8, or name its encoding. Excel in western languages saves --encoding cp1252."
        else:
            hint = "Save it as CSV UTF-8, or name the encoding that it has, such as --encoding utf-8."
        return InputError(f"{self.path}, line {number}: this is not {self.encoding} text.", hint)
