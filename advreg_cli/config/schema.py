"""The JSON Schema of a config, built from the models that validate it."""

from collections.abc import Mapping
from typing import Any

from pydantic.json_schema import models_json_schema

from ..parameters import Component, Settings
from .claims import Claim
from .experiment import Config, Variation
from .figure import Figure
from .grid import Range
from .kinds import Attack, data_models, estimators

TEXT = {"type": "string"}
# Keys that also take a shorter spelling than the validated type.
ONE_OR_MANY = ("y", "theory", "at", "over", "drop", "encode")


def config_schema() -> dict[str, Any]:
    swept: list[type[Settings]] = [*data_models().values(), *estimators().values(), Attack]
    models: list[type[Settings]] = [Config, Variation, Figure, Claim, Range, *swept]
    definitions = models_json_schema([(model, "validation") for model in models])[1]["$defs"]
    for name, definition in definitions.items():
        for key, field in definition["properties"].items():
            definition["properties"][key] = _as_written(key, field, name in {model.__name__ for model in swept})
    sections = {
        "data": _choice(definitions, "model", data_models()),
        "estimator": _choice(definitions, "name", estimators()),
        "attack": _one_or_many({"anyOf": [_reference("Attack"), {"const": "none"}]}),
    }
    top = sections | {
        "figure": _reference("Figure"),
        "claims": {"type": "array", "items": _reference("Claim")},
        "also": {"type": "array", "items": _reference("Variation")},
    }
    for name, replacements in (("Config", top), ("Variation", sections | {"data": {}})):
        for key, shape in replacements.items():
            definitions[name]["properties"][key] = shape | {
                "description": definitions[name]["properties"][key]["description"]
            }
    root = definitions.pop("Config") | {"title": "advreg config", "required": ["data"]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": definitions}


def _reference(name: str) -> dict[str, Any]:
    return {"$ref": f"#/$defs/{name}"}


def _one_or_many(shape: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [shape, {"type": "array", "items": shape}]}


def _as_written(key: str, field: dict[str, Any], swept: bool) -> dict[str, Any]:
    """A field's validated type, widened to what may be typed."""
    field.pop("title", None)
    notes = {word: field.pop(word) for word in ("description", "default") if word in field}
    default = notes.get("default")
    if default is None or str(default) in ("nan", "inf", "-inf") or (key in ("n", "m") and default == 0):
        notes.pop("default", None)
    for pydantic_word, word in (
        ("ge", "minimum"),
        ("gt", "exclusiveMinimum"),
        ("le", "maximum"),
        ("lt", "exclusiveMaximum"),
    ):
        if pydantic_word in field:
            field[word] = field.pop(pydantic_word)
    if key == "where":
        return {"type": "object"} | notes
    shapes = [field, field["items"]] if key in ONE_OR_MANY else [field]
    if field.get("type") in ("number", "integer") or key in ("of", "over"):
        shapes.append(TEXT)  # YAML readers take 1e-3 and inf for text
    if key == "scaling":
        shapes.append({"type": "number"})
    if swept and key not in ONE_OR_MANY:
        return _one_or_many({"anyOf": [*shapes, _reference("Range")]}) | notes
    return (field if len(shapes) == 1 else {"anyOf": shapes}) | notes


def _choice(definitions: dict[str, Any], tag: str, kinds: Mapping[str, type[Component]]) -> dict[str, Any]:
    for name, kind in kinds.items():
        definition = definitions[kind.__name__]
        definition["properties"] = {tag: {"const": name}} | definition["properties"]
        definition["required"] = [tag, *definition.get("required", [])]
    own = {"type": "string", "pattern": r"\."}
    several = {"type": "array", "items": {"anyOf": [{"enum": list(kinds)}, own]}}
    open_ended = {"type": "object", "properties": {tag: {"anyOf": [own, several]}}, "required": [tag]}
    return _one_or_many(
        {"anyOf": [{"enum": list(kinds)}, own, open_ended, *(_reference(k.__name__) for k in kinds.values())]}
    )
