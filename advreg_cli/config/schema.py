"""The JSON Schema of a config, built from the models that validate it."""

from collections.abc import Mapping
from typing import Any

from pydantic.json_schema import models_json_schema

from ..parameters import Component, Settings
from .claims import Claim
from .experiment import Config, Variation
from .figure import Figure
from .grid import Range
from .kinds import Attack, data_models, estimators, unswept_keys
from .validation import keys_of

# A piece of JSON Schema.
Shape = dict[str, Any]

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
# Keys that may be typed in a form that their validated type does not show.
OTHER_FORMS: dict[str, Shape] = {"of": {"type": "object"}, "over": TEXT}
# pydantic's names for bounds, and JSON Schema's.
BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}


def config_schema() -> Shape:
    """The JSON Schema that editors use to complete and check a config."""
    swept: list[type[Settings]] = [*data_models().values(), *estimators().values(), Attack]
    models: list[type[Settings]] = [Config, Variation, Figure, Claim, Range, *swept]
    definitions = models_json_schema([(model, "validation") for model in models])[1]["$defs"]
    swept_keys = {model.__name__: set(keys_of(model)) - set(unswept_keys(model)) for model in swept}
    for name, definition in definitions.items():
        for key, field in definition.get("properties", {}).items():
            definition["properties"][key] = _as_written(key, field, key in swept_keys.get(name, ()))

    sections = {
        "data": _choice(definitions, "model", data_models()),
        "estimator": _choice(definitions, "name", estimators()),
        "attack": _one_or_many({"anyOf": [_reference("Attack"), {"const": "none"}]}),
    }
    top = {
        "measure": _one_or_many(TEXT),
        "figure": _reference("Figure"),
        "claims": {"type": "array", "items": _reference("Claim")},
        "also": {"type": "array", "items": _reference("Variation")},
    }
    # In `also`, `data` may hold any part of a data model's keys.
    for name, shapes in (("Config", sections | top), ("Variation", sections | {"data": {}})):
        properties = definitions[name]["properties"]
        for key, shape in shapes.items():
            properties[key] = shape | {"description": properties[key]["description"]}
    root = definitions.pop("Config") | {"title": "advreg config", "required": ["data"]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": definitions}


def _reference(name: str) -> Shape:
    return {"$ref": f"#/$defs/{name}"}


def _one_or_many(shape: Shape) -> Shape:
    return {"anyOf": [shape, {"type": "array", "items": shape}]}


def _as_written(key: str, field: Shape, is_swept: bool) -> Shape:
    """A field's validated type, widened to what may be typed."""
    notes = {word: field[word] for word in ("description", "default") if word in field}
    default = notes.get("default")
    is_placeholder = default is None or str(default) in ("nan", "inf", "-inf") or (key in ("n", "m") and default == 0)
    if is_placeholder:
        notes.pop("default", None)
    if key == "where":
        return {"type": "object"} | notes
    shapes = _forms(
        {BOUNDS.get(word, word): field[word] for word in field if word not in ("title", "description", "default")}
    )
    if key in OTHER_FORMS:
        shapes.append(OTHER_FORMS[key])
    if is_swept:
        return _one_or_many({"anyOf": [*shapes, _reference("Range")]}) | notes
    return {"anyOf": shapes} | notes


def _forms(shape: Shape) -> list[Shape]:
    """The ways to type a value of this shape."""
    if "anyOf" in shape:
        return [form for alternative in shape["anyOf"] for form in _forms(alternative)]
    if "items" in shape:  # One item stands for a list of one.
        return [shape, shape["items"]]
    if shape.get("type") in ("number", "integer"):  # A formula is text, and YAML readers take 1e-3 and inf for text.
        return [shape, TEXT]
    if shape.get("type") == "string" and "enum" not in shape:
        return [shape, NUMBER]
    return [shape]


def _choice(definitions: Shape, tag: str, kinds: Mapping[str, type[Component]]) -> Shape:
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
