"""Pydantic's verdicts, put in the user's terms."""

import typing
from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import InputError, suggest
from ..formulas import QUOTING_HINT
from .document import Document, KeyPath

M = TypeVar("M", bound=BaseModel)


def keys_of(model: type[BaseModel]) -> list[str]:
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


def known_keys(document: Document, path: KeyPath, given: Any, valid: Collection[str]) -> dict[str, Any]:
    """The mapping with each key in its proper spelling, whatever its letter case."""
    if not isinstance(given, dict):
        raise document.error(path, f"expected keys and values, found {shown(given)}")
    spellings = {key.casefold(): key for key in valid}
    mapping: dict[str, Any] = {}
    for key, value in given.items():
        proper = key if key in valid else spellings.get(read_key(key))
        if proper is None:
            raise document.error((*path, key), "unknown key", _unknown_key_hint(key, valid))
        if proper in mapping:
            raise document.error((*path, key), f"{proper} is given twice, in two spellings", "Keep one.")
        mapping[proper] = value
    return mapping


def validate(document: Document, path: KeyPath, model: type[M], values: dict[str, Any], context: Any = None) -> M:
    try:
        return model.model_validate(values, context=context)
    except ValidationError as failure:
        error = failure.errors()[0]
        cause = error.get("ctx", {}).get("error")
        place, hint = (*path, *error["loc"]), cause.hint if isinstance(cause, InputError) else ""
        problem = cause.message if isinstance(cause, InputError) else str(cause or error["msg"])
        problem = problem.replace("Input should be", "expected")
        if error["type"] == "missing":
            problem = "this key is required"
        elif error["type"] == "extra_forbidden":
            problem, hint = "unknown key", _unknown_key_hint(str(place[-1]), _keys_at(model, error["loc"][:-1]))
        elif error["type"] == "literal_error":
            hint = suggest(
                str(error["input"]),
                error["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", "),
            )
        if (
            error["loc"]
            and error["type"] not in ("missing", "extra_forbidden")
            and not isinstance(error["input"], dict)
        ):
            problem, _, advice = problem.partition(". ")
            problem, hint = f"{problem}, found {shown(error['input'])}", hint or advice
        raise document.error(place, problem, hint) from None


def shown(value: Any) -> str:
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
