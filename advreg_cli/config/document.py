"""A config as written: nested mappings, lists and text, with the line of each key.

Scalars stay text until the key that they belong to reads them. YAML's own guesses would make
`1e-3` a string, `no` a boolean and `010` eight.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError
from ..quoted_text import QuotedText

MOST_BYTES = 1_000_000
MOST_VALUES = 200_000
MOST_LEVELS = 20
NULL_SPELLINGS = ("", "~", "null", "Null", "NULL")
NO_BREAK_SPACE = "\xa0"
STANDARD_TAG = "tag:yaml.org,2002:"
# A tag that says more than these, such as !include, asks for something that advreg would not do.
HARMLESS_TAGS = {f"{STANDARD_TAG}{kind}" for kind in ("str", "int", "float", "bool", "null", "seq", "map")}

KeyPath = tuple[str | int, ...]


@dataclass
class Document:
    """A config that has been parsed, but not yet checked.

    Attributes
    ----------
    source : str
        What error messages call it.
    folder : Path
        The folder that its paths start from.
    content : dict, list, str or None
        The nested values.
    lines : dict
        For each key, its line in the file or the override that set it.
    text : str
        The file as its author wrote it.
    """

    source: str
    folder: Path
    content: Any = None
    lines: dict[KeyPath, int | str] = field(default_factory=dict)
    text: str = ""

    def error(self, path: KeyPath, problem: str, hint: str = "") -> InputError:
        """An error that names the file, the line (or the override) and the key."""
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
        sentence = problem if problem.endswith("?") else f"{problem.rstrip('.')}."
        return InputError(": ".join(filter(None, [self._place(path), key, sentence])), hint)

    def _place(self, path: KeyPath) -> str:
        """The line of the key or, if the config lacks it, of the nearest section around it."""
        lines = {_casefolded(place): line for place, line in self.lines.items()}
        for end in range(len(path), 0, -1):
            line = lines.get(_casefolded(path[:end]))
            if line is not None:
                return f"{self.source}, line {line}" if isinstance(line, int) else f"{self.source}, {line}"
        return self.source


def _casefolded(path: KeyPath) -> tuple[str, ...]:
    return tuple(str(key).casefold() for key in path)


def read_document(path: Path) -> Document:
    """Parse a YAML file."""
    with path.open("rb") as file:
        return parse_document(file.read(MOST_BYTES + 1), str(path), path.parent)


def parse_document(text: bytes, source: str, folder: Path) -> Document:
    """Parse YAML. `source` names it in error messages."""
    document = Document(source, folder)
    if len(text) > MOST_BYTES:
        raise document.error((), f"the file is larger than the limit of {MOST_BYTES:,} bytes")
    try:
        _check_events(document, text)
        root = yaml.compose(text, _Loader)
        document.text = text.decode(yaml.reader.Reader(text).encoding or "utf-8").removeprefix("\ufeff")
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, source) from None
    except yaml.YAMLError as error:
        raise InputError(f"{source}: {str(error).splitlines()[0]}.", "Save the file as UTF-8 text.") from None
    document.content = None if root is None else _Expansion(document).value(root, (), 0)
    return document


class _Loader(yaml.CBaseLoader):
    """Gives a scalar no tag but the one that was written, so that `!!str 007` can be told from `007`."""

    DEFAULT_SCALAR_TAG = ""  # type: ignore[misc]


def _check_events(document: Document, text: bytes) -> None:
    """Building the tree of nodes recurses, so its depth is checked on the flat stream of events first."""
    level = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            level += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            level -= 1
        if level > MOST_LEVELS:
            raise document.error((), f"it is nested deeper than the limit of {MOST_LEVELS} levels")
        if (tag := getattr(event, "tag", None)) and tag not in HARMLESS_TAGS and event.start_mark:
            raise InputError(
                f"{document.source}, line {event.start_mark.line + 1}: "
                f"the YAML tag {tag.replace(STANDARD_TAG, '!!')} is not supported.",
                "Write the value itself. Put text that starts with ! in quotes.",
            )


def _syntax_error(error: yaml.MarkedYAMLError, text: bytes, source: str) -> InputError:
    line = error.problem_mark.line if error.problem_mark else 0
    place = f"{source}, line {line + 1}"
    written = b"".join(text.splitlines()[line : line + 1])
    indentation = written.removesuffix(written.lstrip())
    if b"\t" in indentation:
        return InputError(f"{place}: a tab is used as indentation.", "Indent with spaces.")
    if written.startswith(b"```"):
        return InputError(f"{place}: this line is the fence of a Markdown code block.", "Remove it.")
    # The parser stumbles a line after a key whose colon is not followed by a real space.
    for number, nearby in list(enumerate(text.splitlines(), 1))[max(line - 1, 0) : line + 1]:
        if NO_BREAK_SPACE.encode() in nearby:
            return _no_break_space_error(source, number)
    problem = " ".join(filter(None, [error.problem, error.context]))
    return InputError(
        f"{place}: this is not valid YAML: {problem}.",
        "Check the indentation and the brackets, and put text that holds ': ' in quotes.",
    )


def _no_break_space_error(source: str, line: int) -> InputError:
    """Text that is copied from a web page often has them, and they cannot be seen."""
    return InputError(
        f"{source}, line {line}: there is a no-break space, which YAML does not count as a space.",
        "Type the spaces of that line again.",
    )


class _Expansion:
    """Turns nodes into values. Each use of an alias counts afresh, since a few lines of them can fill the memory."""

    def __init__(self, document: Document) -> None:
        self.document, self.count = document, 0

    def value(self, node: yaml.Node, path: KeyPath, level: int) -> object:
        self.count += 1
        if self.count > MOST_VALUES or level > MOST_LEVELS:
            limits = f"{MOST_VALUES:,} values or {MOST_LEVELS} levels"
            raise self.document.error(path[:1], f"with its aliases expanded, the config is past the limit of {limits}")
        if isinstance(node, yaml.ScalarNode):
            if node.style or node.tag == f"{STANDARD_TAG}str":
                return QuotedText(node.value)
            return None if node.value in NULL_SPELLINGS else node.value
        if isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                self.document.lines[(*path, index)] = item.start_mark.line + 1
            return [self.value(item, (*path, index), level + 1) for index, item in enumerate(node.value)]
        return self.mapping(node, path, level)

    def mapping(self, node: yaml.Node, path: KeyPath, level: int) -> dict[str, object]:
        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        first_lines: dict[str, int] = {}
        for key_node, value_node in node.value:
            key, line = key_node.value, key_node.start_mark.line + 1
            if not isinstance(key, str):
                raise InputError(f"{self.document.source}, line {line}: a key must be a plain word.")
            if key.startswith(NO_BREAK_SPACE):
                raise _no_break_space_error(self.document.source, line)
            self.document.lines[(*path, key)] = line
            if key in first_lines:
                problem = f"this key is already given on line {first_lines[key]}"
                raise self.document.error((*path, key), problem, "Keep one.")
            first_lines[key] = line
            if key == "<<":
                merged = self.merged(value_node, path, level)
            else:
                own[key] = self.value(value_node, (*path, key), level + 1)
        return merged | own

    def merged(self, node: yaml.Node, path: KeyPath, level: int) -> dict[str, object]:
        """The keys that `<<` brings in. Of several mappings, the first that has a key wins."""
        merged: dict[str, object] = {}
        for inner in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            keys = self.value(inner, path, level + 1)
            if not isinstance(keys, dict):
                raise self.document.error((*path, "<<"), "only mappings can be merged")
            merged = keys | merged
        return merged
