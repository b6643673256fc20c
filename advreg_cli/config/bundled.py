"""The configs that ship with advreg."""

import re
from pathlib import Path

from ..errors import InputError, suggest

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout keeps them beside it.
FOLDER = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def natural_order(name: str) -> list[str]:
    """Sorts fig2 before fig10, and both before figS1."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def bundled_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.yaml"), key=lambda path: natural_order(path.stem))}


def find_config(given: str | Path) -> Path:
    """A file, or else the bundled config of that name."""
    path = Path(given)
    if path.is_file():
        return path
    bundled = bundled_configs()
    for name, file in bundled.items():
        if str(given).casefold() in (name.casefold(), file.name.casefold()):
            return file
    nearby = [str(file) for file in path.parent.glob("*.y*ml")]
    raise InputError(
        f"{given}: no such config file, and no bundled config of that name.",
        suggest(str(given), [*nearby, *bundled]),
    )
