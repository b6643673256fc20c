"""What the tests of reading share. The right values are those that each test writes into its file."""

import re
import shlex
from pathlib import Path

import pytest

from advreg_cli import InputError
from advreg_cli.tables import cells
from advreg_cli.tables.options import ReadOptions
from advreg_cli.tables.readers import read_sheet

CLEAN = "y,area,rooms\n1.5,72.25,3\n-2,1e-3,4\n0.1,1234.5,1\n"
VALUES = {"y": [1.5, -2, 0.1], "area": [72.25, 1e-3, 1234.5], "rooms": [3, 4, 1]}


def save(content, name="t.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def read(table, target="y", inputs=(), **options):
    return read_sheet(table, target, ReadOptions(**options), inputs)


def values(sheet):
    """Each column as a list of numbers or of categories, with None where a value is missing."""
    columns = {}
    for position, name in enumerate(sheet.names):
        if cells.contents(sheet, position).kind in (cells.Kind.WORDS, cells.Kind.DATES):
            columns[name] = categories(sheet, name)
        else:
            columns[name] = [None if x != x else x for x in cells.numbers(sheet, position).tolist()]
    return columns


def categories(sheet, name, known=()):
    codes, texts = cells.labels(sheet, sheet.find(name), known)
    return [texts[code] if code >= 0 else None for code in codes]


def refusal(table, *arguments, **options):
    with pytest.raises(InputError) as caught:
        values(read(table, *arguments, **options))
    return caught.value


def options_in(hint):
    """Each option that a hint spells out, as the keywords of `read`."""
    found = re.findall(r"--(decimal|encoding|sheet) ('[^']*'|[\w-]+)", hint)
    return [{option: shlex.split(value)[0]} for option, value in found]
