"""A config that is given as a Python mapping, turned into what its YAML would give."""

import functools
import inspect
import re
from collections.abc import Mapping
from numbers import Number
from pathlib import Path, PurePath

from ..plugins import PythonObject, is_plugin_object
from ..quoted_text import QuotedText
from .document import MOST_LEVELS, Document, KeyPath

# Twice the largest grid, so that an array of any usable length passes.
MOST_VALUES = 2_000_000
PLUGIN_KEYS = ("data", "model", "estimator", "name", "measure")
# Stored configs spell infinity as text, and `yaml.safe_load` leaves 1e-3 as text.
NUMBER_AS_TEXT = re.compile(r"-?(inf|[\d.]+e-?\d+)")


def document_from(config: Mapping[str, object]) -> Document:
    """Numbers become text, as in a file. Functions and estimators become a `PythonObject` each."""
    document = Document("config", Path())
    document.content = _Conversion(document).value(config, ())
    return document


class _Conversion:
    def __init__(self, document: Document) -> None:
        self.document, self.count = document, 0
        self.objects: dict[str, PythonObject] = {}

    def value(self, given: object, path: KeyPath) -> object:
        if len(path) > MOST_LEVELS:
            raise self.document.error((), f"it is nested deeper than the limit of {MOST_LEVELS} levels")
        self.count += 1
        self._check_room(0, path)
        if is_plugin_object(given):
            return self._object(given, path)
        if hasattr(given, "tolist"):  # an array, a column of a data frame, or a numpy number
            self._check_room(getattr(given, "size", 1), path)
            given = given.tolist()
        if isinstance(given, Mapping):
            return {str(key): self.value(inner, (*path, str(key))) for key, inner in given.items()}
        if isinstance(given, list | tuple | range):
            self._check_room(len(given[: MOST_VALUES + 1]), path)
            return [self.value(inner, (*path, index)) for index, inner in enumerate(given)]
        if isinstance(given, str) and not NUMBER_AS_TEXT.fullmatch(given):
            return QuotedText(given)
        if not isinstance(given, str | Number | PurePath | None):
            hint = "Put several values in a list."
            raise self.document.error(path, f"expected a number or text, found a {type(given).__name__}", hint)
        return None if given is None else str(given)

    def _check_room(self, values: int, path: KeyPath) -> None:
        if self.count + values > MOST_VALUES:
            raise self.document.error(path, f"the config is past the limit of {MOST_VALUES:,} values")

    def _object(self, given: object, path: KeyPath) -> PythonObject:
        if next(key for key in reversed(path) if isinstance(key, str)).casefold() not in PLUGIN_KEYS:
            raise self.document.error(
                path,
                f"expected a number or text, found {_label(given)}",
                "To give an object to a function, bind it with functools.partial.",
            )
        label, copies = _label(given), 1
        while label in self.objects and self.objects[label].value is not given:
            copies += 1
            label = f"{_label(given)} #{copies}"
        named = self.objects.setdefault(label, PythonObject(label))
        named.value = given
        return named


def _label(given: object) -> str:
    """The brackets keep a function called `ridge` apart from the built-in estimator of that name."""
    if isinstance(given, functools.partial):
        simple = [f"{key}={value!r}" for key, value in given.keywords.items() if isinstance(value, int | float | str)]
        return f"{_label(given.func).removesuffix('()')}({', '.join(simple)})"
    if hasattr(given, "get_params") and not inspect.isclass(given):
        text = " ".join(repr(given).split())
        if " at 0x" not in text:
            return text
    return f"{getattr(given, '__name__', type(given).__name__).strip('<>')}()"
