"""The sections `data`, `estimator` and `attack`, expanded into their grid points."""

import inspect
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ..datasets.base import DataModel
from ..datasets.plugin import ExternalData
from ..errors import InputError, suggest
from ..parameters import C, Component, Exponent, Settings, components_in
from ..parsing import read_number, read_word
from ..plugins import Plugin, read_argument
from ..sweep_estimators.base import Estimator
from ..sweep_estimators.plugin import ExternalEstimator
from .document import Document, KeyPath
from .grid import Grid, Kind, check_grid_size, swept
from .validation import keys_of, known_keys, validate


def _read_radius(value: Any) -> Any:
    if read_word(value) == "train":
        return "train"
    if not 0 <= read_number(value) <= 1e100:
        raise ValueError("expected a radius from 0 to 1e100")
    return read_number(value)


class Attack(Settings):
    """The attack that every fit is tested against."""

    p: Exponent = Field(2.0, description="Norm of the attack, from 1 to `inf`.")
    delta: Annotated[float | Literal["train"], BeforeValidator(_read_radius)] = Field(
        description="Its radius, on the scaled inputs. `train`: each estimator's own training radius."
    )


NO_ATTACK = Attack.model_construct(p=math.nan, delta=0.0)


def data_models() -> dict[str, type[DataModel]]:
    return components_in("advreg_cli.datasets", DataModel)


def estimators() -> dict[str, type[Estimator]]:
    return components_in("advreg_cli.sweep_estimators", Estimator)


@dataclass
class Sections:
    """Reads each section into grids, one for each entry and name."""

    document: Document
    tables: dict[Any, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def data(self, path: KeyPath, given: Any) -> list[Grid[DataModel]]:
        return list(self._named_grids(path, given, "model", data_models()))

    def estimators(self, path: KeyPath, given: Any) -> list[Grid[Estimator]]:
        return list(self._named_grids(path, "min-norm" if given is None else given, "name", estimators()))

    def attacks(self, path: KeyPath, given: Any) -> list[Grid[Attack]]:
        if given is None or read_word(given) == "none":
            return []
        return [
            Grid(
                self.document,
                place,
                self._builtin(place, Attack),
                known_keys(self.document, place, entry, keys_of(Attack)),
            )
            for place, entry in self._entries(path, given)
        ]

    def _entries(self, path: KeyPath, given: Any) -> list[tuple[KeyPath, Any]]:
        if given == []:
            raise self.document.error(path, "the list is empty")
        return [((*path, i), entry) for i, entry in enumerate(given)] if isinstance(given, list) else [(path, given)]

    def _named_grids(
        self, path: KeyPath, given: Any, tag: str, builtin: Mapping[str, type[Component]]
    ) -> Iterator[Grid[Any]]:
        size = 0
        for place, entry in self._entries(path, given):
            entry = entry if isinstance(entry, dict) else {tag: entry}
            names = next((value for key, value in entry.items() if key.casefold() == tag), None)
            if names is None:
                known_keys(self.document, place, entry, {tag}.union(*map(keys_of, builtin.values())))
                raise self.document.error((*place, tag), "this key is required", f"Choose from: {', '.join(builtin)}.")
            kinds = [self._kind(place, tag, name, builtin) for name in swept(self.document, (*place, tag), names)]
            entry = known_keys(self.document, place, entry, [tag, *(key for kind in kinds for key in kind.keys)])
            if tag == "model" and "m" in entry and "ratio" in entry:
                raise self.document.error((*place, "ratio"), "both m and ratio (m/n) are given", "Keep one.")
            for kind in kinds:  # of several names, each takes the keys that it has
                grid = Grid(self.document, place, kind, entry)
                check_grid_size(self.document, path, size := size + grid.size)
                yield grid

    def _kind(self, path: KeyPath, tag: str, name: str, builtin: Mapping[str, type[Component]]) -> Kind[Any]:
        if read_word(name) in builtin:
            return self._builtin(path, builtin[read_word(name)])
        if ".py:" not in name and (tag == "model" or "." not in name):
            hint = suggest(name, builtin) + " Your own is written file.py:function."
            raise self.document.error(
                (*path, tag), f"there is no {'data model' if tag == 'model' else 'estimator'} {name!r}", hint
            )
        try:
            if name.endswith(".py"):
                raise InputError(f"name a function in the file, as in {name}:my_estimator")
            plugin = Plugin.find(name, self.document.folder)
            signature = plugin.signature()
        except ValueError as error:
            raise self.document.error((*path, tag), *map(str, error.args[:2])) from None
        return self._external(path, plugin, signature, ExternalData if tag == "model" else ExternalEstimator)

    def _builtin(self, path: KeyPath, model: type[Settings]) -> Kind[Any]:
        context = {"folder": self.document.folder, "tables": self.tables, "notes": self.notes}
        types = {key: field.annotation for key, field in model.model_fields.items()}
        return Kind(
            keys_of(model),
            lambda values: validate(self.document, path, model, values, context),
            [key for key in types if types[key] is int],
            [key for key in types if types[key] == tuple[str, ...]],
        )

    def _external(
        self,
        path: KeyPath,
        plugin: Plugin,
        signature: Mapping[str, inspect.Parameter],
        model: type[Component],
    ) -> Kind[Any]:
        base, is_class = self._builtin(path, model), inspect.isclass(plugin.load())
        if is_class and not hasattr(plugin.load(), "fit"):
            raise self.document.error(path, f"{plugin.name} has no fit method")
        inputs = 0 if is_class else 3 if model is ExternalData else 2
        own = {
            key: parameter
            for key, parameter in list(signature.items())[inputs:]
            if key not in ("rng", *base.keys)
            and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        }

        def build(values: dict[str, Any]) -> Any:
            for key, parameter in own.items():
                if parameter.default is parameter.empty and key not in values:
                    raise self.document.error((*path, key), f"{plugin.name} requires this key")
            arguments = {key: read_argument(values.pop(key)) for key in own if key in values}
            return base.build(values | {"plugin": plugin, "arguments": arguments})

        return Kind([*base.keys, *own], build, base.whole_keys)


def build_components(grids: Sequence[Grid[C]], tag: str) -> tuple[list[C], Any]:
    """The distinct points, and the section with its ranges and defaults spelled out."""
    components: dict[str, C] = {}
    resolved = []
    for grid in grids:
        points = grid.points()
        values = [point.parameters() for point in points]
        for point, parameters in zip(points, values, strict=True):
            # Ratios that round to one m count once.
            components.setdefault(repr([point.label, parameters | ({"ratio": 0} if tag == "model" else {})]), point)
        worked_out = {"n", "m", "ratio"} - set(grid.given) if tag == "model" else set()
        listed = {
            key: value for key, value in _resolved(values).items() if key in grid.kind.keys and key not in worked_out
        }
        resolved.append({tag: points[0].label} | grid.given | listed)
    return list(components.values()), _single(resolved)


def build_attacks(grids: Sequence[Grid[Attack]]) -> tuple[list[Attack], Any]:
    points = [grid.points() for grid in grids]
    resolved = [_resolved([dict(attack) for attack in attacks]) for attacks in points]
    return (list(dict.fromkeys(chain(*points))), _single(resolved)) if grids else ([NO_ATTACK], "none")


def _resolved(points: list[dict[str, Any]]) -> dict[str, Any]:
    return {key: _single(list(dict.fromkeys(point[key] for point in points))) for key in points[0]}


def _single(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values
