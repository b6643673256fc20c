"""A config as written: nested mappings, lists and text, with the line of each key.

Scalars stay text until the key that they belong to reads them. YAML's own guesses would make
`1e-3` a string, `no` a boolean and `010` eight.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError

MOST_BYTES = 1_000_000
MOST_VALUES = 200_000
MOST_LEVELS = 20

KeyPath = tuple[str | int, ...]


@dataclass
class Document:
    source: str
    folder: Path
    content: Any = None
    lines: dict[KeyPath, int | str] = field(default_factory=dict)
    text: str = ""

    def error(self, path: KeyPath, problem: str, hint: str = "") -> InputError:
        """An error that names the file, the line (or the override) and the key."""
        known = {tuple(str(key).casefold() for key in place): line for place, line in self.lines.items()}
        folded = tuple(str(key).casefold() for key in path)
        line = next((known[folded[:end]] for end in range(len(path), 0, -1) if folded[:end] in known), None)
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
        place = self.source + ("" if line is None else f", line {line}" if isinstance(line, int) else f", {line}")
        return InputError(
            f"{place}: {key}{': ' * bool(key)}{problem.rstrip('.?')}{'?' if problem.endswith('?') else '.'}",
            hint,
        )


def read_document(path: Path) -> Document:
    with path.open("rb") as file:
        return parse_document(file.read(MOST_BYTES + 1), str(path), path.parent)


def document_from(config: Mapping[str, Any]) -> Document:
    """A config given from Python, read as its YAML would be."""

    def plain(value: Any, level: int) -> Any:
        if level > MOST_LEVELS:
            raise InputError(f"config: it is nested deeper than the limit of {MOST_LEVELS} levels.")
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, Mapping):
            return {str(key): plain(inner, level + 1) for key, inner in value.items()}
        if isinstance(value, list | tuple | range):
            return [plain(inner, level + 1) for inner in value]
        return None if value is None else str(value)

    return Document("config", Path(), plain(config, 0))


def parse_document(text: bytes, source: str, folder: Path) -> Document:
    document = Document(source, folder)
    if len(text) > MOST_BYTES:
        raise document.error((), f"the file is larger than the limit of {MOST_BYTES:,} bytes")
    try:
        level = 0
        # Composing recurses, so the depth is checked on the flat stream of events first.
        for event in yaml.parse(text, yaml.CBaseLoader):
            level += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if level > MOST_LEVELS:
                raise document.error((), f"it is nested deeper than the limit of {MOST_LEVELS} levels")
        root = yaml.compose(text, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        written = b"".join(text.splitlines()[line : line + 1])
        if b"\t" in written[: len(written) - len(written.lstrip())]:
            raise InputError(
                f"{source}, line {line + 1}: a tab is used as indentation.", "Indent with spaces."
            ) from None
        raise InputError(
            f"{source}, line {line + 1}: this is not valid YAML: {error.problem} {error.context or ''}".strip() + ".",
            "Check the indentation and the brackets, and put text that holds ': ' in quotes.",
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"{source}: {str(error).splitlines()[0]}.", "Save the file as UTF-8 text.") from None
    document.text = text.decode("utf-8-sig", errors="replace")
    document.content = None if root is None else _Expansion(document).value(root, (), 0)
    return document


class _Expansion:
    """Turns nodes into values, counting each use of an alias afresh."""

    def __init__(self, document: Document) -> None:
        self.document, self.count = document, 0

    def value(self, node: yaml.Node, path: KeyPath, level: int) -> Any:
        self.count += 1
        if self.count > MOST_VALUES or level > MOST_LEVELS:
            limits = f"{MOST_VALUES:,} values or {MOST_LEVELS} levels"
            raise self.document.error(path[:1], f"with its aliases expanded, the config is past the limit of {limits}")
        if isinstance(node, yaml.ScalarNode):
            return None if not node.style and node.value in ("", "~", "null", "Null", "NULL") else node.value
        if isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                self.document.lines[(*path, index)] = item.start_mark.line + 1
            return [self.value(item, (*path, index), level + 1) for index, item in enumerate(node.value)]
        return self.mapping(node, path, level)

    def mapping(self, node: yaml.Node, path: KeyPath, level: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        first_lines: dict[str, int] = {}
        for key_node, value_node in node.value:
            key, line = key_node.value, key_node.start_mark.line + 1
            if not isinstance(key, str):
                raise InputError(f"{self.document.source}, line {line}: a key must be a plain word.")
            self.document.lines[(*path, key)] = line
            if key in first_lines:
                raise self.document.error(
                    (*path, key), f"this key is already given on line {first_lines[key]}", "Keep one."
                )
            first_lines[key] = line
            if key != "<<":
                own[key] = self.value(value_node, (*path, key), level + 1)
                continue
            for inner in value_node.value if isinstance(value_node, yaml.SequenceNode) else [value_node]:
                if not isinstance(inner, yaml.MappingNode):
                    raise self.document.error((*path, key), "only mappings can be merged")
                merged = self.value(inner, path, level + 1) | merged
        return merged | own
