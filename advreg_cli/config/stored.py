"""What plots and checks read from a stored config. It names no code and no files."""

from pathlib import Path
from typing import Any

from ..parameters import Settings
from .claims import Claim
from .document import Document
from .figure import Figure
from .validation import validate


class Presentation(Settings):
    """The sections of a config that say what to draw and what to check."""

    figure: Figure | None = None
    claims: tuple[Claim, ...] = ()


def stored_presentation(config: dict[str, Any], folder: Path) -> Presentation:
    """The figure and the claims of the config that is stored with the results in `folder`."""
    sections = {key: config[key] for key in Presentation.model_fields if key in config}
    return validate(Document(f"the config stored in {folder}", folder), (), Presentation, sections)
