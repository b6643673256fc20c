"""Reads the sections `data`, `estimator` and `attack` into grids: one for each entry and each name in it."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ..datasets.base import DataModel
from ..errors import suggest
from ..parameters import Component
from ..parsing import read_word
from ..sweep_estimators.base import Estimator
from .document import Document, KeyPath
from .grid import Grid, Kind, entries
from .kinds import Attack, built_in_kind, data_models, estimators
from .limits import check_grid_size
from .plugin_kinds import PluginFinder, names_a_plugin
from .validation import keys_of, known_keys, read_key, shown


class Sections:
    """The reader of one config's sections. `notes` collects what data models have to say about their files."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.notes: list[str] = []
        self.plugins = PluginFinder(document, self.notes)
        # Data models keep the tables that they have read under "tables", so that each file is read once.
        self._context = {"folder": document.folder, "tables": {}, "notes": self.notes}

    def data(self, path: KeyPath, given: object, inherited: Collection[str] = ()) -> list[Grid[DataModel]]:
        """`inherited` keys come from the main sweep, and are left out for a model that lacks them."""
        return list(self._named_grids(path, given, "model", data_models(), inherited))

    def estimators(self, path: KeyPath, given: object) -> list[Grid[Estimator]]:
        return list(self._named_grids(path, "min-norm" if given is None else given, "name", estimators()))

    def attacks(self, path: KeyPath, given: object) -> list[Grid[Attack]]:
        if given is None or read_word(given) == "none":
            return []
        grids = []
        for place, entry in entries(self.document, path, given):
            kind = built_in_kind(self.document, place, Attack, self._context)
            grids.append(Grid(self.document, place, kind, known_keys(self.document, place, entry, kind.keys)))
        return grids

    def _named_grids(
        self,
        path: KeyPath,
        given: object,
        tag: str,
        built_in: Mapping[str, type[Component]],
        inherited: Collection[str] = (),
    ) -> Iterator[Grid[Any]]:
        """`tag` is the key that names the kind: `model` or `name`."""
        size = 0
        for place, item in entries(self.document, path, given):
            entry = item if isinstance(item, dict) else {tag: item}
            names = next((value for key, value in entry.items() if key.casefold() == tag), None)
            if names is None:
                known_keys(self.document, place, entry, {tag}.union(*map(keys_of, built_in.values())))
                raise self.document.error((*place, tag), "this key is required", f"Choose from: {', '.join(built_in)}.")
            listed = entries(self.document, (*place, tag), names)
            kinds = [self._kind(place, tag, name, built_in) for _, name in listed]
            valid = [tag, *(key for kind in kinds for key in kind.keys)]
            folded = set(map(str.casefold, valid))
            entry = {key: value for key, value in entry.items() if key not in inherited or read_key(key) in folded}
            entry = known_keys(self.document, place, entry, valid)
            if tag == "model" and "m" in entry and "ratio" in entry:
                raise self.document.error((*place, "ratio"), "both m and ratio (m/n) are given", "Keep one.")
            for kind in kinds:  # Of several names, each takes the keys that it has.
                grid = Grid(self.document, place, kind, entry)
                size += grid.size
                check_grid_size(self.document, grid.largest_axis, size)
                yield grid

    def _kind(self, path: KeyPath, tag: str, name: object, built_in: Mapping[str, type[Component]]) -> Kind[Component]:
        if not isinstance(name, str):
            raise self.document.error((*path, tag), f"expected a name, found {shown(name)}")
        if read_word(name) in built_in:
            return built_in_kind(self.document, path, built_in[read_word(name)], self._context)
        if names_a_plugin(name, tag):
            return self.plugins.kind(path, tag, name, self._context)
        what = "data model" if tag == "model" else "estimator"
        hint = suggest(name, built_in) + " Your own is written file.py:function."
        raise self.document.error((*path, tag), f"there is no {what} {name!r}", hint)
