"""CSV, TSV and other delimited text.

Arrow reads a regular file directly, which is fast. Any other file first goes row by row through Python's reader,
which takes off what surrounds the table, or names the line that is at fault.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.csv

from ...errors import InputError
from ..notation import find_notation, parse_plain_numbers, without_missing
from ..options import MISSING
from ..sheet import HEADER, Sheet
from .header import Row, check_head, footer_notes, is_remark
from .quotes import CLOSE_THE_QUOTE, refuse_swallowed_rows
from .request import Request
from .separators import NO_SEPARATOR, SPACES, find_layout, split_rows
from .text_file import TextFile

# The header is looked for in so much of the file.
HEAD_ROWS, HEAD_CHARACTERS = 1_000, 250_000
# The types of the columns are guessed from about this many cells. A wrong guess costs only time.
SAMPLE_CELLS = 20_000
# A smaller file is read before threads could help.
LARGE_FILE_BYTES = 10_000_000
# Codes such as 007 and whole numbers of 16 digits stay text, so that no digit is lost.
WHOLE_NUMBER = "[-+]?(?:0|[1-9][0-9]{0,14})"


class DelimitedFile:
    """A text file whose first lines have been examined. `read` reads the rest."""

    def __init__(self, path: Path, request: Request) -> None:
        self.path, self.request = path, request
        self.file = TextFile(path, request.options.encoding)
        self.first_lines = self._read_first_lines()
        layout = find_layout(self.first_lines, request)
        if layout is None:
            raise InputError(f"{path}, line 1: the file is empty, or its first lines are.")
        self.separator, self.head = layout.separator, layout.head
        if self.separator == NO_SEPARATOR and not request.allows_one_column:
            raise InputError(
                f"{path}, line {self.head.header.first_line}: the table has only one column.",
                "Separate the cells with commas, semicolons, tabs, spaces or |.",
            )
        self.file.check_limits(self.first_lines, layout.width)
        if not self.head.body:
            list(islice(self._all_rows(), HEAD_ROWS))  # a quote that is never closed is the better explanation
        self.notes = check_head(self.head, f"{path}, line", request)
        self.names = self._name_every_column(layout.width)
        self.footer: list[Row] = []

        regular_rows = [row.cells for row in self.head.body if len(row.cells) == len(self.names)]
        self.sample = regular_rows[: 2 + SAMPLE_CELLS // len(self.names)]
        self.may_be_numbers = list(map(request.may_need_numbers, self.names))
        cells = (cell for row in self.sample for cell, wanted in zip(row, self.may_be_numbers, strict=True) if wanted)
        # Semicolons are saved by spreadsheets whose decimal mark is the comma.
        self.notation = find_notation(cells, request.notation("," if self.separator == ";" else "."))

    def read(self) -> Sheet:
        columns = self._read_directly() or self._read_row_by_row()
        notes = self.notes + footer_notes(self.footer, f"{self.path}, line")
        sheet = Sheet(str(self.path), self.names, columns, self._locate, self.notation, notes)
        refuse_swallowed_rows(sheet, self.separator)
        return sheet

    def _read_first_lines(self) -> list[str]:
        lines: list[str] = []
        characters = 0
        for line in islice(self.file.lines(), HEAD_ROWS):
            lines.append(line)
            characters += len(line)
            if characters > HEAD_CHARACTERS and len(lines) >= 10:
                break
        return lines

    def _name_every_column(self, width: int) -> list[str]:
        """The header, made as wide as the rows where the reason for the difference is plain."""
        names = self.head.names
        if len(names) == width + 1 and not names[-1]:
            return names[:-1]
        if len(names) == width - 1:
            rows = [row for row in self.head.body if len(row.cells) == width]
            if not any(row.cells[-1].strip() for row in rows):
                return [*names, ""]
            # R's write.table starts each row with its name. Between commas, an unquoted one could be a stray cell.
            are_quoted = all(self.first_lines[row.first_line - 1].startswith('"') for row in rows)
            are_distinct = len({row.cells[0] for row in rows}) == len(rows)
            if are_distinct and (are_quoted or self.separator in (SPACES, "\t")):
                return ["", *names]
        return names

    def _read_directly(self) -> list[pa.ChunkedArray] | None:
        """The columns, or None if the file is not regular enough for Arrow."""
        has_spaced_quotes = any(f'{self.separator} "' in line for line in self.first_lines)
        if self.separator in (SPACES, NO_SEPARATOR) or has_spaced_quotes:
            return None
        try:
            columns = self._read_columns(None)
        except (pa.ArrowInvalid, UnicodeError):
            return None
        last_row = (str(column[-1].as_py()) if column[-1].is_valid else "" for column in columns)
        may_have_footer = not columns[0] or len(list(islice(filter(str.strip, last_row), 2))) < 2
        return None if may_have_footer else columns

    def _read_row_by_row(self) -> list[pa.ChunkedArray]:
        content = io.BytesIO()
        text = io.TextIOWrapper(content, "utf-8", newline="", write_through=True)
        csv.writer(text, delimiter=self.separator).writerows(row.cells for row in self._rows())
        try:
            return self._read_columns(pa.py_buffer(content.getvalue()))
        except pa.ArrowInvalid as error:
            raise InputError(f"{self.path}: it cannot be read as a table: {str(error)[:200]}.") from None

    def _read_columns(self, content: pa.Buffer | None) -> list[pa.ChunkedArray]:
        """Reads the rows in `content`, or else in the file. Columns of plain numbers become floats, others text."""
        numeric = self._guess_numeric_columns()
        with suppress(pa.ArrowInvalid):
            return self._parse(content, numeric)
        columns = self._parse(content, [False] * len(numeric))
        for position, column in enumerate(columns):
            if numeric[position]:
                with suppress(pa.ArrowInvalid):
                    columns[position] = parse_plain_numbers(without_missing(column), self.notation.decimal)
        return columns

    def _guess_numeric_columns(self) -> list[bool]:
        """Types are declared, since Arrow holds the whole text in memory while it infers them."""
        forms = [WHOLE_NUMBER]
        # While the decimal mark is in doubt, numbers that have one wait as text for the evidence of later rows.
        if self.notation.certain:
            forms.append(f"(?:{WHOLE_NUMBER}|[-+]?[0-9]*[{self.notation.decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?")
        is_number = re.compile("|".join(forms)).fullmatch
        numeric = []
        for wanted, *cells in zip(self.may_be_numbers, *self.sample, strict=True):
            filled = set(map(str.strip, cells)).difference(MISSING)
            numeric.append(wanted and bool(filled) and all(map(is_number, filled)))
        return numeric

    def _parse(self, content: pa.Buffer | None, numeric: list[bool]) -> list[pa.ChunkedArray]:
        types = {str(position): pa.float64() if flag else pa.string() for position, flag in enumerate(numeric)}
        reading = pyarrow.csv.ReadOptions(
            column_names=list(types),
            block_size=max(1 << 20, 128 * max(map(len, self.first_lines))),
            use_threads=self.file.is_plain_utf8 and self.path.stat().st_size > LARGE_FILE_BYTES,
        )
        source: pa.NativeFile | IO[bytes]
        if content is not None:
            source = pa.BufferReader(content)
        else:
            source = pa.OSFile(str(self.path)) if self.file.is_plain_utf8 else self.file.open()
            reading.skip_rows = self.head.header.last_line
            reading.encoding = self.file.encoding.replace("utf-8", "utf8")
        parsing = pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=True)
        converting = pyarrow.csv.ConvertOptions(
            column_types=types, null_values=MISSING, decimal_point=self.notation.decimal
        )
        with source:
            return pyarrow.csv.read_csv(source, reading, parsing, converting).columns

    def _all_rows(self) -> Iterator[Row]:
        last_line = 0
        try:
            for row in split_rows(self.file.lines(), self.separator):
                yield row
                last_line = row.last_line
        except csv.Error as error:
            raise InputError(f"{self.path}, line {last_line + 1}: {error}.", CLOSE_THE_QUOTE) from None

    def _rows(self) -> Iterator[Row]:
        """The rows of values, each as wide as the header. What follows the last of them is left in `footer`."""
        width = len(self.names)
        remarks: list[Row] = []
        for row in self._all_rows():
            if row.first_line <= self.head.header.last_line:
                continue
            if width > 1 and len(row.cells) != width and not row.filled:
                continue
            is_quoted_gap = width == 1 and row.cells == [""]  # as pandas writes a missing value in a lone column
            if is_remark(row, self.head.body[0]) and not is_quoted_gap:
                remarks.append(row)
            else:
                yield from map(self._fit_to_header, [*remarks, row])
                remarks = []
        self.footer = remarks

    def _fit_to_header(self, row: Row) -> Row:
        width = len(self.names)
        if len(row.cells) == width:
            return row
        if not row.cells or (len(row.cells) == width - 1 and not self.names[-1]):
            return row._replace(cells=[*row.cells, ""])
        place = f"{self.path}, line {row.first_line}, column {min(width, len(row.cells)) + 1}"
        problem = f"this row has {len(row.cells)} cells, but the header ({self._locate(HEADER)}) has {width}"
        if row.runs_on:
            raise InputError(f"{place}: a quote runs on to line {row.last_line}, so {problem}.", CLOSE_THE_QUOTE)
        hint = f"Add or remove cells, quote a cell that holds {self.separator!r}, or delete the row."
        raise InputError(f"{place}: {problem}.", hint)

    def _locate(self, row: int) -> str:
        found = self.head.header if row == HEADER else next(islice(self._rows(), row, None), None)
        return f"line {found.first_line}" if found else f"row {row + 1} below the header"
