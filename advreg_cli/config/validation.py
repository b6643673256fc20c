"""Checks keys and values with pydantic, and puts its errors in the user's terms."""

import re
import typing
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import InputError, suggest
from ..formulas import QUOTING_HINT
from .document import Document, KeyPath

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

M = TypeVar("M", bound=BaseModel)


def keys_of(model: type[BaseModel]) -> list[str]:
    """The keys that a config may give for a model."""
    return [field.alias or name for name, field in model.model_fields.items() if not field.exclude]


def read_key(key: str) -> str:
    """`Drop-Missing` is `drop_missing`."""
    return key.strip().casefold().replace("-", "_")


def _unknown_key_hint(key: str, valid: Collection[str]) -> str:
    if ":" in key:
        return "Put a space after the colon."
    if ")" in key:
        return QUOTING_HINT
    if key[:1].isdecimal():
        return "Write a decimal point, and put lists in [brackets]."
    return suggest(key, valid)


def known_keys(document: Document, path: KeyPath, given: object, valid: Collection[str]) -> dict[str, object]:
    """The mapping with each key in its proper spelling, whatever its letter case."""
    if not isinstance(given, dict):
        raise document.error(path, f"expected keys and values, found {shown(given)}")
    spellings = {key.casefold(): key for key in valid}
    mapping: dict[str, object] = {}
    for key, value in given.items():
        proper = key if key in valid else spellings.get(read_key(key))
        if proper is None:
            raise document.error((*path, key), "unknown key", _unknown_key_hint(key, valid))
        if proper in mapping:
            raise document.error((*path, key), f"{proper} is given twice, in two spellings", "Keep one.")
        mapping[proper] = value
    return mapping


def validate(
    document: Document, path: KeyPath, model: type[M], values: Mapping[str, object], context: object = None
) -> M:
    """The model with these values, or an error that names the place of the first bad one."""
    try:
        return model.model_validate(values, context=context)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise document.error((*path, *error["loc"]), *_explain(error, model)) from None


def _explain(error: "ErrorDetails", model: type[BaseModel]) -> tuple[str, str]:
    """The problem, and a hint."""
    place, given, details = error["loc"], error["input"], error.get("ctx", {})
    if error["type"] == "missing":
        return "this key is required", ""
    if error["type"] == "extra_forbidden":
        return "unknown key", _unknown_key_hint(str(place[-1]), _keys_at(model, place[:-1]))

    cause = details.get("error")
    if isinstance(cause, InputError):
        problem, hint = cause.message, cause.hint
    else:
        problem, hint = str(cause or error["msg"]).replace("Input should be", "expected"), ""
    if error["type"] == "literal_error":
        hint = suggest(str(given), re.findall("'(.*?)'", details["expected"]))
    if not place or isinstance(given, dict):  # The problem is with several keys together.
        return problem, hint
    # A validator's ValueError gives its hint as a second sentence.
    problem, _, advice = problem.partition(". ")
    if shown(given) not in problem:
        problem += f", found {shown(given)}"
    return problem, hint or advice


def shown(value: object) -> str:
    """A value as a message quotes it."""
    text = "nothing" if value is None else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _keys_at(model: type[BaseModel], place: KeyPath) -> list[str]:
    """The keys of the model that is nested at this place."""
    for part in place:
        if part in model.model_fields:
            model = _model_in(model.model_fields[str(part)].annotation) or model
    return keys_of(model)


def _model_in(annotation: object) -> type[BaseModel] | None:
    """The model in a type such as `list[Panel]` or `Figure | None`."""
    if arguments := typing.get_args(annotation):
        return next(filter(None, map(_model_in, arguments)), None)
    return annotation if isinstance(annotation, type) and issubclass(annotation, BaseModel) else None
