"""From what a user names (a file, a bundled config or a mapping) to a document with its overrides applied."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..results.origin import Origin
from ..results.store import check_name
from .bundled import bundled_name, find_config
from .document import Document, read_document
from .from_python import document_from
from .overrides import apply_override


@dataclass(frozen=True)
class OpenedConfig:
    """A config that is ready to be checked, the name of its results, and the record of where it came from."""

    document: Document
    name: str
    origin: Origin


def open_config(
    given: str | Path | Mapping[str, object], overrides: Sequence[str] = (), name: str = ""
) -> OpenedConfig:
    """Read a config and apply the overrides. `name` defaults to the file's, or to "experiment" for a mapping."""
    if isinstance(given, Mapping):
        document, file, name = document_from(given), "", name or "experiment"
    else:
        path = find_config(given)
        document, file, name = read_document(path), str(given), name or path.stem
    check_name(name)
    if document.content is None:
        raise document.error((), "the config is empty", "See an example with: advreg show fig3")
    overrides = (overrides,) if isinstance(overrides, str) else tuple(overrides)
    as_written = copy.deepcopy(document.content) if overrides else document.content
    for override in overrides:
        apply_override(document, override)
    origin = Origin(file, document.text, overrides, bundled_name(document.text), document.content != as_written)
    return OpenedConfig(document, name, origin)
