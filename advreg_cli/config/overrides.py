"""`--set KEY=VALUE`."""

from typing import Any

from ..errors import InputError
from ..parsing import read_word
from .document import Document, KeyPath, parse_document

EXCLUSIVE = {"m": "ratio", "ratio": "m"}


def replace_key(mapping: dict[str, Any], key: str, value: Any) -> None:
    """Set a key in place of any other spelling of it. m and ratio take each other's place."""
    for old in list(mapping):
        if old.casefold() in (key.casefold(), EXCLUSIVE.get(key.casefold())):
            del mapping[old]
    mapping[key] = value


def apply_override(document: Document, override: str) -> None:
    key, equals, text = override.partition("=")
    parts = [part.strip() for part in key.split(".")]
    if not equals or not all(parts):
        raise InputError(f"--set {override}: expected KEY=VALUE.", "For example: --set data.n=100")
    origin = f"--set {override}"
    value = parse_document(text.encode(errors="replace"), origin, document.folder).content

    def descend(node: Any, path: KeyPath, rest: list[str]) -> Any:
        head = rest[0]
        if isinstance(node, list):
            chosen, rest = _entries(node, rest)
            if not chosen:
                raise InputError(
                    f"{document.source}, {origin}: no entry of {'.'.join(map(str, path))} has {head!r}.",
                    "Choose an entry by its name or position, as in estimator.ridge.penalty or estimator.0.penalty.",
                )
            for index in chosen:
                node[index] = descend(node[index], (*path, index), rest) if rest else value
            return node
        if not isinstance(node, dict):
            node = {"name": node} if node and path[0] == "estimator" and len(path) <= 2 else {}
        if len(rest) > 1 and _named(node, head):
            return descend(node, path, rest[1:])
        if len(rest) == 1:
            replace_key(node, head, value)
            document.lines = {
                place: line for place, line in document.lines.items() if place[: len(path) + 1] != (*path, head)
            }
            document.lines[(*path, head)] = origin
        else:
            head = next((old for old in node if old.casefold() == head.casefold()), head)
            node[head] = descend(node.get(head), (*path, head), rest[1:])
        return node

    if isinstance(document.content, dict):
        descend(document.content, (), parts)


def _named(entry: Any, word: str) -> bool:
    return read_word(entry.get("name", entry.get("model")) if isinstance(entry, dict) else entry) == read_word(word)


def _entries(entries: list[Any], rest: list[str]) -> tuple[list[int], list[str]]:
    """The entries that a key addresses: one by position, those of a name, or all that have the key."""
    head = rest[0]
    if head.isdecimal():
        return [int(head)] if int(head) < len(entries) else [], rest[1:]
    if named := [index for index, entry in enumerate(entries) if _named(entry, head)]:
        return named, rest[1:]
    wanted = {head.casefold(), EXCLUSIVE.get(head.casefold())}
    having = [
        i for i, entry in enumerate(entries) if isinstance(entry, dict) and wanted & set(map(str.casefold, entry))
    ]
    return having or [0] * (len(entries) == 1), rest
