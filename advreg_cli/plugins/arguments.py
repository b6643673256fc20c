"""The values that a config gives to a plug-in."""

import inspect
import re
from contextlib import suppress

from ..parsing import read_number
from ..quoted_text import QuotedText

Argument = str | int | float | bool | None

WORDS: dict[str, Argument] = {"true": True, "false": False, "none": None}
FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class PythonObject(str):
    """A function, class or estimator in a config that was given from Python.

    The text is its label in the results, so the rest of the config machinery can treat it as a name.
    """

    value: object

    def __deepcopy__(self, memo: object) -> "PythonObject":
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """Only the label travels this way. `Plugin` sends the object itself to the workers."""
        return str, (str(self),)


def read_argument(text: str, parameter: inspect.Parameter | None = None) -> Argument:
    """What a plug-in receives for a value in a config: a number, a flag, None or text, by the look of it.

    The plug-in's `parameter` decides where the look would mislead: `no` is text, which Python counts as true,
    and so is a number that a program has put in quotes.
    """
    if parameter is not None and _is_flag(parameter) and text.casefold() in FLAGS:
        return FLAGS[text.casefold()]
    if parameter is not None and parameter.annotation in (str, "str"):
        return str(text)
    if isinstance(text, QuotedText) and not (parameter is not None and _is_number(parameter, text)):
        return str(text)
    for read in (int, read_number):
        with suppress(ValueError):
            return read(text)
    return WORDS.get(text.casefold(), str(text))


def _is_number(parameter: inspect.Parameter, text: str) -> bool:
    """Whether the parameter takes a number, and the text is one. Leading zeros mark a code, as in "007"."""
    takes_number = type(parameter.default) in (int, float) or parameter.annotation in (int, float, "int", "float")
    return takes_number and re.fullmatch(r"-?((0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?|inf)", text) is not None


def _is_flag(parameter: inspect.Parameter) -> bool:
    return isinstance(parameter.default, bool) or parameter.annotation in (bool, "bool")
