"""Messages name the options of `advreg fit`. A config and a Python call spell the same options differently."""

import re
from dataclasses import fields

from .options import ReadOptions

_DEFAULTS = {field.name.replace("_", "-"): field.default for field in fields(ReadOptions)}
_FLAG = "|".join(name for name, default in _DEFAULTS.items() if default is False)
_NAME = "|".join(name for name, default in _DEFAULTS.items() if default is not False)
# A quoted text, a decimal mark, or an encoding such as utf-16.
_VALUE = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|point|comma|[a-z][a-z-]*\d[\w-]*"""
_OPTION = re.compile(rf"--(?:(?P<flag>{_FLAG})|(?P<name>{_NAME})\b(?: (?P<value>{_VALUE}))?)")


def as_config_keys(message: str) -> str:
    """--fill-missing becomes `fill_missing: true`, and --drop 'a' --drop 'b' becomes `drop: ['a', 'b']`."""

    def restate(option: re.Match[str]) -> str:
        if option["flag"]:
            return f"`{option['flag'].replace('-', '_')}: true`"
        if option["value"] is None:
            return f"`{option['name']}`"
        is_list = _DEFAULTS[option["name"]] == ()
        return f"`{option['name']}: [{option['value']}]`" if is_list else f"`{option['name']}: {option['value']}`"

    message = re.sub(r"--target (column\d+)", r"`target: \1`", message)
    return _OPTION.sub(restate, message).replace("]` `drop: [", ", ").replace("` `", "` and `")


def as_keywords(message: str) -> str:
    """--fill-missing becomes fill_missing=True, and --decimal comma becomes decimal='comma'."""

    def restate(option: re.Match[str]) -> str:
        if option["flag"]:
            return f"{option['flag'].replace('-', '_')}=True"
        value = option["value"] or "..."
        return f"{option['name']}={value!r}" if value[0].isalpha() else f"{option['name']}={value}"

    return _OPTION.sub(restate, message)
