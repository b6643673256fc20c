"""CSV and TSV. Arrow reads the cells; Python's reader is asked only where a faulty one stands."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from ..errors import InputError
from .layout import NUMBER, Row, decimal_mark, find_layout, rows_of
from .notation import Notation
from .options import MISSING, ReadOptions, name_key
from .sheet import Sheet, check_size

HEAD_LINES = 1000
HEAD_CHARACTERS = 1_000_000


class DelimitedFile:
    """The text at `path`, or else the `content` made from that workbook."""

    def __init__(self, path: Path, target: str, options: ReadOptions, content: bytes | None = None) -> None:
        self.path, self.options, self.content = path, options, content
        self.unit = "line" if content is None else "row"
        try:
            self.encoding = codecs.lookup(options.encoding).name
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(f"{options.encoding!r} is not a text encoding.", "Try utf-8, cp1252 or utf-16.") from None
        with self._text() as text:
            lines = [*islice(text, 10), *text.readlines(HEAD_CHARACTERS)]
        self.layout = find_layout(lines[:HEAD_LINES], target, f"{path}, {self.unit}")
        self.width, self.longest_line = len(self.layout.header.cells), max(map(len, lines))
        self.decimal = decimal_mark(self.layout, options, f"{path}, {self.unit}")
        size = path.stat().st_size if content is None else len(content)
        check_size(path, len(lines) * size / sum(len(line.encode(self.encoding)) for line in lines), self.width)

    def read(self) -> Sheet:
        names, encoded = self.layout.header.cells, set(map(name_key, self.options.encode))
        # Types are declared, since Arrow holds the whole text in memory while it infers them.
        first = [*self.layout.body[0].cells, *names][: self.width]
        numeric = [
            bool(NUMBER.fullmatch(cell)) and name_key(name) not in encoded
            for name, cell in zip(names, first, strict=True)
        ]
        try:
            columns = self._columns(numeric)
        except pa.ArrowInvalid:
            columns = self._columns_as_text()
        sheet = Sheet(str(self.path), [name.strip() for name in names], columns, self._locate, Notation(self.decimal))
        self._refuse_swallowed_rows(sheet)
        if self.layout.titles:
            sheet.notes.append(
                f"{self.path}: skipped {len(self.layout.titles)} {self.unit}(s) of text above the header"
            )
        return sheet

    def _columns(self, numeric: list[bool]) -> list[pa.ChunkedArray]:
        types = {str(position): pa.float64() if flag else pa.string() for position, flag in enumerate(numeric)}
        reading = pyarrow.csv.ReadOptions(
            column_names=list(types),
            skip_rows=self.layout.header.last_line,
            encoding=self.encoding.replace("utf-8", "utf8"),
            block_size=max(1 << 20, 64 * self.longest_line),
            use_threads=False,
        )
        separator = self.layout.separator
        parsing = pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            invalid_row_handler=lambda row: "error" if row.text.strip(f'{separator} \t"') else "skip",
        )
        converting = pyarrow.csv.ConvertOptions(column_types=types, null_values=MISSING, decimal_point=self.decimal)
        with pa.OSFile(str(self.path)) if self.content is None else pa.BufferReader(self.content) as source:
            return pyarrow.csv.read_csv(source, reading, parsing, converting).columns

    def _columns_as_text(self) -> list[pa.ChunkedArray]:
        for row in self._rows():
            if len(row.cells) != self.width:
                raise InputError(
                    f"{self.path}, {self.unit} {row.first_line}, column {min(self.width, len(row.cells)) + 1}: "
                    f"this row has {len(row.cells)} cells, but the header ({self._locate(-1)}) has {self.width}.",
                    f"Add or remove cells, quote a cell that holds {self.layout.separator!r}, or delete the row.",
                )
        try:
            return self._columns([False] * self.width)
        except pa.ArrowInvalid as error:
            raise InputError(f"{self.path}: it cannot be read as a table: {str(error)[:200]}.") from None

    def _refuse_swallowed_rows(self, sheet: Sheet) -> None:
        """A quote that is never closed hides the rows after it in one cell, which may be left unread."""
        if sheet.columns[-1].type == pa.string():
            separator = re.escape(self.layout.separator)
            a_row = re.compile(rf"[\r\n](?:[^{separator}\r\n]*{separator}){{{self.width - 1}}}")
            for row, cell in enumerate(sheet.columns[-1].to_pylist()):
                if a_row.search(cell):
                    raise sheet.error(row, self.width - 1, "this cell runs on over other rows", "Close its quote.")

    def _rows(self) -> Iterator[Row]:
        """The rows that Arrow keeps, or stops at."""
        with self._text() as text:
            for row in rows_of(text, self.layout.separator):
                if row.first_line > self.layout.header.last_line and (len(row.cells) == self.width or row.filled):
                    yield row

    def _locate(self, row: int) -> str:
        found = self.layout.header if row < 0 else next(islice(self._rows(), row, None), None)
        return f"{self.unit} {found.first_line}" if found else f"row {row + 1} below the header"

    @contextmanager
    def _text(self) -> Iterator[io.TextIOWrapper]:
        file = self.path.open("rb") if self.content is None else io.BytesIO(self.content)
        try:
            with io.TextIOWrapper(file, "utf-8-sig" if self.encoding == "utf-8" else self.encoding, newline="") as text:
                yield text
        except UnicodeError as error:
            raise InputError(
                f"{self.path}: this is not {self.encoding} text ({getattr(error, 'reason', error)}).",
                "Save it as CSV UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16.",
            ) from None
        except csv.Error as error:
            raise InputError(f"{self.path}: {error}.", "Look for a quote that is never closed.") from None
