"""The settings of a figure: those stored with the results, with the user's changes for one drawing."""

import copy
from collections.abc import Mapping, Sequence

from ..config.document import Document
from ..config.figure import Figure
from ..config.from_python import document_from
from ..config.names import catalogue_of
from ..config.overrides import apply_override, replace_key
from ..config.stored import Presentation
from ..config.validation import validate
from ..errors import InputError
from ..results.store import Results


def figure_settings(
    results: Results, overrides: Sequence[str] = (), replacements: Mapping[str, object] | None = None
) -> Figure:
    """The checked `figure` section of stored results.

    Parameters
    ----------
    results : Results
        The table, which is left as it is.
    overrides : sequence of str
        Changes from the command line, each as `figure.KEY=VALUE`.
    replacements : mapping, optional
        Changes from Python. Each replaces a whole key, and None removes one.

    Returns
    -------
    Figure
    """
    is_changed = bool(overrides or replacements)
    stored = results.meta["config"].get("figure") or {}
    section = copy.deepcopy(stored)
    source = f"the figure of {results.folder}" if is_changed else f"the config stored in {results.folder}"
    document = Document(source, results.folder, {"figure": section})
    for key, value in document_from(replacements or {}).content.items():
        replace_key(section, key, value)
    for override in overrides:
        if override.partition("=")[0].split(".")[0].strip().casefold() != "figure":
            raise InputError(
                f"--set {override}: stored results can only be restyled, with keys that start with `figure.`.",
                "For example: --set figure.yscale=linear. To change the experiment, give --set to `advreg run`.",
            )
        apply_override(document, override)
    content = {key.casefold(): value for key, value in document.content.items()}
    now = content["figure"] if isinstance(content["figure"], dict) else {}
    changed = {key.casefold() for key, value in now.items() if value != stored.get(key)}
    context = {"catalogue": catalogue_of(results), "changed": changed}
    return validate(document, (), Presentation, content, context).figure or Figure()
