"""What a worksheet holds besides its values: hidden rows and columns, and formulas that were never computed.

The fast reader of values reports none of these, so the XML of an xlsx file is searched for them.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from ..options import MOST_WORKBOOK_CELLS
from ..sheet import check_bytes, check_size

ROW_OR_COLUMN = re.compile(rb"<(?:\w+:)?(row|col)\b([^>]*)>")
ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
# The letters and the row of a cell that has content, and not just a style.
FILLED_CELL = re.compile(rb""" r=["']([A-Z]+)(\d+)[^>]*+(?<!/)>""")
# A cell's attributes, its formula, and its saved value if it has one.
FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[^>]*>)\s*(?:<(?:\w+:)?v\b[^>]*>([^<]*))?"
)


@dataclass
class Details:
    """Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    unsaved_formulas: list[tuple[int, int]] = field(default_factory=list)


def read_details(path: Path, sheet_name: str) -> Details:
    """The details of one sheet. A sheet past the limits is refused here, before its values are loaded."""
    if not _is_xlsx(path):
        return _xls_details(path, sheet_name)
    with zipfile.ZipFile(path) as archive:
        workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        entry = _sheet_entry(archive, workbook, sheet_name)
        details = Details()
        formulas = []
        last_row = n_rows = n_columns = 0
        for xml in _blocks_of_rows(archive, entry):
            last_row = _find_hidden(xml, last_row, details)
            for letters, digits in dict(FILLED_CELL.findall(xml)).items():
                n_rows, n_columns = max(n_rows, int(digits)), max(n_columns, _column_number(letters))
            check_size(f"{path}, sheet {sheet_name!r}", n_rows, n_columns, MOST_WORKBOOK_CELLS)
            if b"<f" in xml or b":f" in xml:
                formulas += FORMULA.findall(xml)
    asks_to_compute = workbook.find("{*}calcPr[@fullCalcOnLoad]") is not None
    details.unsaved_formulas = _unsaved(formulas, asks_to_compute)
    return details


def check_unpacked_size(path: Path) -> None:
    if _is_xlsx(path):
        with zipfile.ZipFile(path) as archive:
            check_bytes(path, sum(entry.file_size for entry in archive.infolist()))


def _is_xlsx(path: Path) -> bool:
    """`zipfile.is_zipfile` cannot tell: an xls file keeps its colour theme in a small zip archive."""
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _xls_details(path: Path, sheet_name: str) -> Details:
    import xlrd

    with xlrd.open_workbook(path, logfile=io.StringIO(), formatting_info=True, on_demand=True) as workbook:
        sheet = workbook.sheet_by_name(sheet_name)
        return Details(
            hidden_rows={row for row, info in sheet.rowinfo_map.items() if info.hidden},
            hidden_columns={column for column, info in sheet.colinfo_map.items() if info.hidden},
        )


def _sheet_entry(archive: zipfile.ZipFile, workbook: ElementTree.Element, sheet_name: str) -> str:
    """The name of the sheet's XML in the archive."""
    sheet = next(sheet for sheet in workbook.iterfind("{*}sheets/{*}sheet") if sheet.get("name") == sheet_name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(element.attrib["Target"] for element in links if element.get("Id") == link)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _blocks_of_rows(archive: zipfile.ZipFile, entry: str) -> Iterator[bytes]:
    """The XML in pieces that end where a row ends."""
    rest = b""
    with archive.open(entry) as file:
        while block := file.read(1 << 22):
            rows, end, unfinished = block.rpartition(b"row>")
            if end:
                yield rest + rows + end
                rest = b""
            rest += unfinished
    yield rest


def _find_hidden(xml: bytes, last_row: int, details: Details) -> int:
    """Adds the hidden rows and columns of one block to `details`, and returns the number of its last row."""
    for tag, text in ROW_OR_COLUMN.findall(xml):
        attributes = dict(ATTRIBUTE.findall(text))
        size = attributes.get(b"ht" if tag == b"row" else b"width", b"1")
        is_hidden = attributes.get(b"hidden") in (b"1", b"true") or float(size) == 0
        if tag == b"row":
            last_row = int(attributes.get(b"r", last_row + 1))
            if is_hidden:
                details.hidden_rows.add(last_row - 1)
        elif is_hidden:
            details.hidden_columns.update(range(int(attributes[b"min"]) - 1, min(int(attributes[b"max"]), 2**14)))
    return last_row


def _unsaved(formulas: list[tuple[bytes, bytes]], asks_to_compute: bool) -> list[tuple[int, int]]:
    """Programs that cannot compute save no value, or else 0 for every formula with a request to compute them all."""
    are_placeholders = asks_to_compute and all(value in (b"", b"0") for _, value in formulas)
    cells = []
    for text, value in formulas:
        if value and not are_placeholders:
            continue
        attributes = dict(ATTRIBUTE.findall(text))
        gave_empty_text = not value and attributes.get(b"t") == b"str"
        if not gave_empty_text and b"r" in attributes:
            letters = attributes[b"r"].rstrip(b"0123456789")
            cells.append((int(attributes[b"r"][len(letters) :]) - 1, _column_number(letters) - 1))
    return cells


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
