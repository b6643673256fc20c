"""`--set KEY=VALUE`: changing one key of a config before it is checked."""

import copy
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..parsing import read_word
from .document import Document, KeyPath, parse_document

# Both give the number of features, so setting one removes the other.
RIVAL_KEYS = {"m": "ratio", "ratio": "m"}


def apply_override(document: Document, override: str) -> None:
    """Change the document as `KEY=VALUE` says. KEY is a dotted path, and VALUE is YAML."""
    key, equals, text = override.partition("=")
    steps = [step.strip() for step in key.split(".")]
    if not equals or not all(steps):
        raise InputError(f"--set {override}: expected KEY=VALUE.", "For example: --set data.n=100")
    place = f"--set {override}"
    value = parse_document(text.encode(errors="replace"), place, document.folder).content
    if isinstance(document.content, dict):  # Anything else is refused when the config is checked.
        _Override(document, place, value).changed(document.content, (), steps)


def replace_key(mapping: dict[str, Any], key: str, value: object) -> None:
    """Set a key in place of any other spelling of it, and of its rival."""
    for old in _spellings(mapping, key):
        del mapping[old]
    mapping[key] = value


@dataclass
class _Override:
    document: Document
    place: str
    value: object

    def changed(self, node: object, path: KeyPath, steps: list[str]) -> object:
        """The node at `path`, with the value put where the remaining steps lead."""
        if not steps:
            return self._value_for(path)
        if isinstance(node, list):
            return self._changed_list(node, path, steps)
        if isinstance(node, dict):
            return self._changed_mapping(node, path, steps)
        # `estimator: ridge` is short for `estimator: {name: ridge}`.
        is_estimator_name = node and [key for key in path if isinstance(key, str)][-1].casefold() == "estimator"
        return self._changed_mapping({"name": node} if is_estimator_name else {}, path, steps)

    def _changed_mapping(self, mapping: dict[str, Any], path: KeyPath, steps: list[str]) -> dict[str, Any]:
        key, *rest = steps
        if rest and _is_named(mapping, key):
            return self._changed_mapping(mapping, path, rest)
        if rest:
            key = next((old for old in mapping if _plain(old) == _plain(key)), key)
            mapping[key] = self.changed(mapping.get(key), (*path, key), rest)
        else:
            replace_key(mapping, key, self._value_for((*path, key)))
        return mapping

    def _changed_list(self, entries: list[object], path: KeyPath, steps: list[str]) -> list[object]:
        positions, rest = _addressed(entries, steps)
        if not positions:
            raise InputError(
                f"{self.document.source}, {self.place}: no entry of {'.'.join(map(str, path))} has {steps[0]!r}.",
                "Choose an entry by its name or position, as in estimator.ridge.penalty or estimator.0.penalty.",
            )
        for position in positions:
            entries[position] = self.changed(entries[position], (*path, position), rest)
        return entries

    def _value_for(self, path: KeyPath) -> object:
        """A copy of the value. From now on, errors at that path name the override and not a line of the file."""
        lines = self.document.lines
        self.document.lines = {inner: line for inner, line in lines.items() if inner[: len(path)] != path}
        self.document.lines[path] = self.place
        return copy.deepcopy(self.value)


def _addressed(entries: list[object], steps: list[str]) -> tuple[list[int], list[str]]:
    """The entries that the first step means, and the steps that are left.

    It is a position, or the name of some entries, or a key that some entries have.
    """
    step, *rest = steps
    if step.isdecimal():
        return [position for position in range(len(entries)) if position == int(step)], rest
    if named := [position for position, entry in enumerate(entries) if _is_named(entry, step)]:
        return named, rest
    if len(entries) == 1:
        return [0], steps
    having = [position for position, entry in enumerate(entries) if isinstance(entry, dict) and _spellings(entry, step)]
    return having, steps


def _is_named(entry: object, word: str) -> bool:
    name = entry.get("name", entry.get("model")) if isinstance(entry, dict) else entry
    return read_word(name) == read_word(word)


def _spellings(mapping: dict[str, Any], key: str) -> list[str]:
    """The keys of the mapping that are this key, or its rival."""
    return [old for old in mapping if _plain(old) in (_plain(key), RIVAL_KEYS.get(_plain(key)))]


def _plain(key: str) -> str:
    return key.casefold().replace("-", "_")
