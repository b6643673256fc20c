"""Arrow columns to NumPy arrays and Python lists, and back.

Arrow's own `to_numpy` and `array` import pandas wherever it is installed, which takes longer than reading most
tables. These functions use the buffers instead.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..array_types import Indices, Mask, Vector


def is_numeric(column: pa.ChunkedArray) -> bool:
    """Whether the column stores numbers or truth values, and not text."""
    kind = column.type
    return pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_boolean(kind)


def is_text(column: pa.ChunkedArray) -> bool:
    return pa.types.is_string(column.type)


def as_floats(column: pa.Array | pa.ChunkedArray) -> Vector:
    """A numeric column as a new array, with NaN for its nulls."""
    if not pa.types.is_float64(column.type):
        column = column.cast(pa.float64(), safe=False)
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    parts = [np.frombuffer(part.buffers()[1], float, len(part), offset=8 * part.offset) for part in chunks if len(part)]
    values = np.concatenate(parts) if parts else np.empty(0)
    if column.null_count:
        values[as_mask(column.is_null())] = np.nan
    return values


def as_mask(truths: pa.Array | pa.ChunkedArray) -> Mask:
    """A column of truth values as an array, with False for its nulls."""
    return as_floats(truths) == 1


def float_array(values: Vector) -> pa.Array:
    return pa.Array.from_buffers(pa.float64(), len(values), [None, pa.py_buffer(np.ascontiguousarray(values))])


def text_array(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def distinct(column: pa.ChunkedArray) -> tuple[Indices, list[str]]:
    """Each row's position among the distinct trimmed texts, and those texts. A null is an empty text."""
    encoded = pc.utf8_trim_whitespace(column).combine_chunks().dictionary_encode(null_encoding="encode")
    return as_floats(encoded.indices).astype(np.intp), [text or "" for text in encoded.dictionary.to_pylist()]


def search(columns: Iterable[pa.ChunkedArray], pattern: str) -> list[str]:
    """The distinct texts in which the regular expression is found, in any letter case.

    All the columns of text are searched at once, so that a wide table costs no more than a long one.
    """
    chunks = [chunk for column in columns if is_text(column) for chunk in column.chunks]
    if not chunks:
        return []
    texts = pc.unique(pa.chunked_array(chunks))
    return texts.filter(pc.match_substring_regex(texts, pattern, ignore_case=True)).to_pylist()
