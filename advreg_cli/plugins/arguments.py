"""The values that a config gives to a plug-in."""

import inspect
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

    The plug-in's `parameter` decides where the look would mislead: `no` is text, which Python counts as true.
    """
    if parameter is not None and _is_flag(parameter) and text.casefold() in FLAGS:
        return FLAGS[text.casefold()]
    if isinstance(text, QuotedText) or (parameter is not None and parameter.annotation in (str, "str")):
        return str(text)
    for read in (int, read_number):
        with suppress(ValueError):
            return read(text)
    return WORDS.get(text.casefold(), str(text))


def _is_flag(parameter: inspect.Parameter) -> bool:
    return isinstance(parameter.default, bool) or parameter.annotation in (bool, "bool")
