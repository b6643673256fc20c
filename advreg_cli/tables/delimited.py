"""CSV and TSV as people save them. The first lines tell the layout; Arrow reads the rest."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.csv

from ..errors import InputError
from .options import ReadOptions, name_key
from .sheet import Sheet, check_size

SEPARATORS = ",;\t|"
HEAD_LINES = 200
HEAD_CHARACTERS = 4_000_000
MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "null", "NULL", "None", "?"]
# 1,234 and 1.234 can be a whole number with a thousands mark; 0,5 and 1.25 cannot.
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
FRACTION = re.compile(r"[-+−]?\d*([.,])\d+([eE][-+]?\d+)?")


class Row(NamedTuple):
    first_line: int
    last_line: int
    cells: list[str]


class DelimitedFile:
    """`unit` is what the messages call a line."""

    def __init__(self, path: Path, open_file: Callable[[], BinaryIO], options: ReadOptions, unit: str = "line") -> None:
        self.path, self.open_file, self.options, self.unit = path, open_file, options, unit
        try:
            self.encoding = codecs.lookup(options.encoding).name
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(f"{options.encoding!r} is not a text encoding.", "Try utf-8, cp1252 or utf-16.") from None

    @contextmanager
    def _text(self) -> Iterator[io.TextIOWrapper]:
        try:
            with io.TextIOWrapper(
                self.open_file(), "utf-8-sig" if self.encoding == "utf-8" else self.encoding, newline=""
            ) as text:
                yield text
        except UnicodeError as error:
            raise InputError(
                f"{self.path}: this is not {self.encoding} text ({getattr(error, 'reason', error)}).",
                "Save it as CSV UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16.",
            ) from None
        except csv.Error as error:
            raise InputError(
                f"{self.path}: this cannot be read as CSV: {error}.", "Look for a quote that is never closed."
            ) from None

    def read(self, target: str) -> Sheet:
        with self._text() as text:
            lines = text.readlines(HEAD_CHARACTERS)
            separator, above, header, body = self._layout(lines[:HEAD_LINES], target)
        width, decimal = len(header.cells), self._decimal_mark(separator, header, body)
        with self.open_file() as file:
            check_size(self.path, file.seek(0, io.SEEK_END) / max(sum(map(len, lines)), 1) * len(lines) * 0.9, width)

        def rows() -> Iterator[Row]:
            """The rows that Arrow keeps, or stops at."""
            with self._text() as text:
                for row in _rows(text, separator):
                    if row.first_line > header.last_line and (len(row.cells) == width or _filled(row)):
                        yield row

        def locate(row: int) -> str:
            return f"{self.unit} {(header if row < 0 else next(islice(rows(), row, None))).first_line}"

        names = [str(position) for position in range(width)]
        encoded = set(map(name_key, self.options.encode))
        kept_as_text = {
            name: pa.string() for name, cell in zip(names, header.cells, strict=True) if name_key(cell) in encoded
        }
        try:
            with self.open_file() as file:
                columns = pyarrow.csv.read_csv(
                    file,
                    pyarrow.csv.ReadOptions(
                        column_names=names,
                        skip_rows=header.last_line,
                        encoding=self.encoding.replace("utf-8", "utf8"),
                        # Memory goes by the block and by the thread, and a block must hold a whole row.
                        block_size=max(1 << 21, 64 * max(map(len, lines))),
                    ),
                    pyarrow.csv.ParseOptions(
                        delimiter=separator,
                        newlines_in_values=True,
                        invalid_row_handler=lambda row: "error" if row.text.strip(f'{separator} \t"') else "skip",
                    ),
                    pyarrow.csv.ConvertOptions(
                        column_types=kept_as_text,
                        null_values=MISSING,
                        decimal_point=decimal,
                        true_values=[],
                        false_values=[],
                    ),
                ).columns
            if any(pa.types.is_binary(column.type) for column in columns):
                raise pa.ArrowInvalid("some cells are not text")
        except pa.ArrowInvalid as error:
            for row in rows():
                if len(row.cells) != width:
                    raise InputError(
                        f"{self.path}, {self.unit} {row.first_line}, column {min(width, len(row.cells)) + 1}: "
                        f"this row has {len(row.cells)} cells, "
                        f"but the header ({self.unit} {header.first_line}) has {width}.",
                        f"Add or remove cells, put quotes around a cell that holds {separator!r}, or delete the row.",
                    ) from None
            raise InputError(f"{self.path}: it cannot be read as a table: {str(error)[:200]}.") from None
        notes = [f"{self.path}: skipped {above} {self.unit}(s) of text above the header"] * bool(above)
        return Sheet(self.path, [cell.strip() for cell in header.cells], columns, locate, decimal, notes)

    def _layout(self, lines: list[str], target: str) -> tuple[str, int, Row, list[Row]]:
        """The separator, the count of title lines, the header and the rows below it. The header is the
        first row that is as wide as most and names the target; failing that, the first that is full."""
        choices = []
        for separator in [mark for mark in SEPARATORS if any(mark in line for line in lines)] or ",":
            rows: list[Row] = []
            # Under a wrong separator a long line is one cell, too large for the reader.
            with suppress(csv.Error):
                rows += filter(_filled, _rows(iter(lines), separator))
            widths = Counter(len(row.cells) for row in rows)
            usual = max(widths, key=lambda width: (width > 1, widths[width]), default=0)
            for position, row in enumerate(rows):
                named = len(row.cells) > 1 and name_key(target) in map(name_key, row.cells)
                full = len(row.cells) == usual and sum(map(bool, row.cells)) > usual / 2
                merit = (
                    named and full,
                    named,
                    full and usual > 1,
                    widths[usual] * (usual > 1),
                    -position,
                    usual,
                )
                choices.append((merit, separator, position, rows))
        if not choices:
            raise InputError(f"{self.path}: the file is empty.")
        _, separator, position, rows = max(choices, key=lambda choice: choice[0])
        header, body = rows[position], rows[position + 1 :]
        if len(header.cells) == 1:
            raise InputError(
                f"{self.path}, {self.unit} {header.first_line}: the table has only one column.",
                "Separate the cells with commas, semicolons, tabs or |.",
            )
        if not body:
            raise InputError(f"{self.path}: there are no rows below the header ({self.unit} {header.first_line}).")
        for row in rows[:position]:
            if len(row.cells) == len(header.cells) and all(FRACTION.fullmatch(c) or c.isdecimal() for c in row.cells):
                raise InputError(
                    f"{self.path}, {self.unit} {row.first_line}: a row of numbers stands above the header "
                    f"({self.unit} {header.first_line}).",
                    "The names of the columns must come first.",
                )
        return separator, position, header, body

    def _decimal_mark(self, separator: str, header: Row, body: list[Row]) -> str:
        if self.options.decimal != "auto":
            return "," if self.options.decimal == "comma" else "."
        unread = set(map(name_key, (*self.options.drop, *self.options.encode)))
        fractions = [
            (match[1], row.first_line, name, match[0])
            for row in body
            for name, cell in zip(header.cells, row.cells, strict=False)
            if (match := FRACTION.fullmatch(cell.strip())) and name_key(name) not in unread
        ]
        if certain := Counter(mark for mark, _, _, text in fractions if not GROUPED.fullmatch(text)):
            return certain.most_common(1)[0][0]
        for mark, line, name, text in fractions:
            # Semicolons are saved by spreadsheets whose decimal mark is the comma.
            if mark != ("," if separator == ";" else "."):
                raise InputError(
                    f"{self.path}, {self.unit} {line}, column {name.strip()!r}: "
                    f"in {text!r} the {mark!r} may be a decimal mark or a thousands mark.",
                    f"Give --decimal {'comma' if mark == ',' else 'point'}, "
                    "or save the numbers without thousands marks.",
                )
        return "," if separator == ";" and fractions else "."


def _rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    reader, last = csv.reader(lines, delimiter=separator), 0
    for cells in reader:
        yield Row(last + 1, reader.line_num, cells)
        last = reader.line_num


def _filled(row: Row) -> bool:
    return any(cell.strip() for cell in row.cells)
