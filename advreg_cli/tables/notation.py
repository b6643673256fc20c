"""Numbers that are written as text: decimal marks, thousands marks, percent and currency signs."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from .arrow_columns import text_array
from .options import MISSING

MARK_NAMES = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}

UNITS = "%$€£¥₹"
# Spaces of three widths and apostrophes separate thousands, and never decimals.
SPACERS = " \u00a0\u202f'’"
SIGN = "[-+−]?"
EXPONENT = "(?:[eE][-+]?[0-9]+)?"
# 1,234 and 1.234 can each be a fraction or a whole number with a thousands mark. 0,5 and 1.25 cannot.
AMBIGUOUS = "[1-9][0-9]{0,2}[.,][0-9]{3}"
# The notation is judged from this many numbers. A later one that disagrees is refused when it is read.
SAMPLE_SIZE = 2_000


@dataclass(frozen=True)
class Notation:
    """How one table writes its numbers.

    Parameters
    ----------
    decimal : {".", ","}
        The decimal mark.
    certain : bool
        A cell such as 0,5 proves the mark, or the user has named it. Otherwise it is only the usual one.
    grouped : bool
        The other mark is known to separate thousands, so that 1,234 can be read beside a decimal point.
    """

    decimal: str = "."
    certain: bool = False
    grouped: bool = False


def find_notation(texts: Iterable[str], so_far: Notation) -> Notation:
    """What `texts`, some cells of a table, add to what is known of its notation."""
    marked = (text.strip() for text in texts if "." in text or "," in text)
    sample = list(islice(filter(looks_like_number, marked), SAMPLE_SIZE))
    decimal, certain = so_far.decimal, so_far.certain
    if not certain:
        proofs = [text for text in sample if not _AMBIGUOUS_NUMBER.fullmatch(text)]
        votes_for, votes_against = _count(proofs, _fraction(decimal)), _count(proofs, _fraction(OTHER_MARK[decimal]))
        if votes_against > votes_for:
            decimal = OTHER_MARK[decimal]
        certain = votes_for + votes_against > 0
    return Notation(decimal, certain, so_far.grouped or _count(sample, _grouped(decimal)) > 0)


def without_missing(texts: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """The `texts` with a null for each word that means a missing value."""
    return pc.if_else(pc.is_in(texts, text_array(MISSING)), pa.nulls(len(texts), pa.string()), texts)


def parse_numbers(texts: pa.Array, notation: Notation) -> pa.Array:
    """Each of the trimmed `texts` as a float, or null where it is not a number in this notation.

    A percent or currency sign must be the same in every cell as in the first. 12% is 0.12, as in a spreadsheet.
    """
    with suppress(pa.ArrowInvalid):
        return parse_plain_numbers(texts, notation.decimal)
    first = texts.drop_null()[0].as_py()
    unit = next((sign for sign in UNITS if sign in first), "")
    mark, thousands = notation.decimal, OTHER_MARK[notation.decimal]
    forms = [f"(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+){'' if unit else EXPONENT}", _grouped(mark)]
    forms.append(f"{_groups(SPACERS)}(?:[{mark}][0-9]*)?")
    if notation.grouped:
        forms.append(_groups(thousands))
    any_form = "|".join(forms)
    pattern = _with_unit(any_form, f"[{unit}]") if unit else f"{SIGN}(?:{any_form})"
    readable = pc.match_substring_regex(texts, f"^(?:{pattern})$")

    digits = pc.replace_substring_regex(texts, f"[{thousands}{SPACERS}{unit}]", "")
    digits = pc.replace_substring(digits, "−", "-")
    if unit == "%":
        digits = pc.replace_substring_regex(digits, "(.)$", r"\1e-2")  # a division by 100 would round a second time
    return parse_plain_numbers(pc.if_else(readable, digits, pa.nulls(len(texts), pa.string())), mark)


def parse_plain_numbers(texts: pa.Array, decimal: str) -> pa.Array:
    """The quick way for cells that hold nothing but a number. Any other cell raises `ArrowInvalid`."""
    if decimal == ",":
        # A point must not pass for a decimal mark as well.
        texts = pc.replace_substring(pc.replace_substring(texts, ".", "?"), ",", ".")
    return texts.cast(pa.float64())


def looks_like_number(text: str) -> bool:
    """Whether `text` is a number in some notation."""
    return _ANY_NUMBER.fullmatch(text) is not None


def _count(texts: list[str], digits: str) -> int:
    pattern = re.compile(_with_any_unit(digits))
    return sum(pattern.fullmatch(text) is not None for text in texts)


def _groups(marks: str) -> str:
    """A whole number in groups. Those of two digits are Indian: 12,34,567."""
    return f"[1-9][0-9]{{0,2}}(?:[{marks}][0-9]{{2,3}})*[{marks}][0-9]{{3}}"


def _fraction(mark: str) -> str:
    return f"(?:[0-9]*|{_groups(OTHER_MARK[mark] + SPACERS)})[{mark}][0-9]+{EXPONENT}"


def _grouped(decimal: str) -> str:
    """Numbers whose thousands mark can be nothing else: 1,234.5 and 1,234,567."""
    groups = _groups(OTHER_MARK[decimal])
    return f"{groups}[{decimal}][0-9]+|{groups}[{OTHER_MARK[decimal]}][0-9]{{3}}"


def _with_unit(digits: str, unit: str) -> str:
    """-$5, $-5 or -5 $."""
    unit = f"[ \u00a0\u202f]*{unit}[ \u00a0\u202f]*"
    return f"(?:{SIGN}{unit}|{unit}{SIGN})(?:{digits})|{SIGN}(?:{digits}){unit}"


def _with_any_unit(digits: str) -> str:
    return _with_unit(digits, f"[{UNITS}]?")


_ANY_NUMBER = re.compile(
    _with_any_unit(f"(?:[0-9]+|{_groups('.,' + SPACERS)})(?:[.,][0-9]*)?{EXPONENT}|[.,][0-9]+{EXPONENT}")
)
_AMBIGUOUS_NUMBER = re.compile(_with_any_unit(AMBIGUOUS))
