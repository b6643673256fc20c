"""Brings columns from any source to the few Arrow types that a `Sheet` holds."""

import datetime
import numbers
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pyarrow as pa

from ...parsing import number_text
from ..arrow_columns import float_array, text_array
from ..cells import LARGEST_EXACT_INTEGER


def plain_column(column: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    """The same values without dictionaries, decimals, or the several types that Arrow has for text."""
    if isinstance(column, pa.Array):
        column = pa.chunked_array([column])
    kind = column.type
    if pa.types.is_dictionary(kind):
        chunks = [plain_column(chunk.dictionary).take(chunk.indices) for chunk in column.chunks]
        return pa.chunked_array([part for chunk in chunks for part in chunk.chunks] or [pa.nulls(0, pa.string())])
    if pa.types.is_null(kind):
        return column.cast(pa.float64())
    if pa.types.is_float16(kind):
        return column.cast(pa.float32())
    if pa.types.is_decimal(kind):
        # Through text, since the direct cast does not give the nearest float. Whole numbers keep every digit.
        text = column.cast(pa.string())
        return text.cast(pa.float64()) if kind.scale else text
    if kind in (pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view()):
        with suppress(pa.ArrowInvalid):  # bytes that are not text stay as they are
            return column.cast(pa.string())
    return column.cast(pa.large_binary()) if kind == pa.binary_view() else column


def array_column(array: np.ndarray) -> pa.ChunkedArray:
    """A vector as a column. Masked entries, NaN and NaT are missing."""
    if array.dtype.kind == "f" and array.dtype.itemsize >= 8:
        return pa.chunked_array([float_array(np.ma.filled(array.astype(float, copy=False), np.nan))])
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    with suppress(pa.ArrowException):
        if array.dtype != object:
            return plain_column(pa.array(array))
    return mixed_column(array.tolist())


def mixed_column(values: Sequence[object], decimal: str = ".") -> pa.ChunkedArray:
    """Python objects as a column: of floats if all are numbers that a float holds, or None, and otherwise of text."""
    types = set(map(type, values))
    has_long_integer = int in types and any(
        type(value) is int and abs(value) > LARGEST_EXACT_INTEGER for value in values
    )
    if types <= {float, int, type(None)} and not has_long_integer:
        return pa.chunked_array([float_array(np.array(values, dtype=float))])
    return pa.chunked_array([text_array([cell_text(value, decimal) for value in values])])


def cell_text(value: object, decimal: str = ".") -> str:
    """A value as a CSV file with this `decimal` mark would hold it."""
    if isinstance(value, str):
        return value
    if value is None or value is np.ma.masked:
        return ""
    if isinstance(value, float):
        return number_text(value).replace(".", decimal)
    if isinstance(value, numbers.Real | Decimal):
        return str(value).replace(".", decimal)
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)
