"""The configs that ship with advreg."""

from pathlib import Path

from ..errors import InputError, suggest
from ..parsing import natural_order

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout keeps them beside it.
FOLDER = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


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
