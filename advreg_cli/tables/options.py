"""How to read a table, the limits on its size, and how names are compared."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

MOST_BYTES = 4_000_000_000
MOST_CELLS = 250_000_000
MOST_WORKBOOK_CELLS = 50_000_000  # a cell of a workbook takes eight times the memory while it is read
MOST_COLUMNS = 200_000
MOST_LINE_CHARACTERS = 20_000_000
MOST_CATEGORIES = 1_000

# How spreadsheets, R, pandas, SAS, Stata and databases write a missing value.
MISSING = (
    *("", ".", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>"),
    *("NaN", "nan", "NAN", "-nan", "NaT", "null", "Null", "NULL", "\\N", "None"),
)


@dataclass(frozen=True)
class ReadOptions:
    """What the user has said about a table. Each field is an option of `advreg fit`.

    Parameters
    ----------
    drop : tuple of str
        Columns to leave out.
    encode : tuple of str
        Columns that hold categories, even if they look like numbers.
    drop_missing : bool
        Leave out the rows that have a missing value.
    decimal : {"auto", "point", "comma"}
        The decimal mark of numbers that are written as text.
    encoding : str
        The encoding of a text file.
    sheet : str
        The sheet of a workbook. By default it is the one that has the wanted columns.
    no_header : bool
        The first row holds values, and the columns are called column1, column2, and so on.
    fill_missing : bool
        Fill missing numbers from the training rows, and make a blank a category of its own.
    keep : tuple of str
        Columns to use as they stand, though they look like identifiers, dates or misspelled categories.
    """

    drop: tuple[str, ...] = ()
    encode: tuple[str, ...] = ()
    drop_missing: bool = False
    decimal: str = "auto"
    encoding: str = "utf-8"
    sheet: str = ""
    no_header: bool = False
    fill_missing: bool = False
    keep: tuple[str, ...] = ()


def name_key(name: str) -> str:
    """Names match whatever their letter case and spacing, and the apostrophe that guards them in a CSV file."""
    return tidy(name).removeprefix("'").casefold()


def tidy(text: str) -> str:
    """One spelling for text that looks the same."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def some(names: Sequence[str]) -> str:
    """The first few names for a message, and a count of the rest."""
    shown = ", ".join(map(repr, names[:8]))
    return f"{shown} and {len(names) - 8} more" if len(names) > 8 else shown
