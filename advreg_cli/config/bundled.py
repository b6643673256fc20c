"""The configs that ship with advreg."""

from pathlib import Path

from ..errors import InputError, suggest
from ..parsing import natural_order

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout keeps them beside it.
FOLDER = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def bundled_configs() -> dict[str, Path]:
    """The configs of the papers' figures, by name."""
    return _configs_in(FOLDER)


def example_configs() -> dict[str, Path]:
    """The configs that ask questions beyond the papers, by name."""
    return _configs_in(FOLDER / "examples")


def shipped_configs() -> dict[str, Path]:
    """Both kinds."""
    return bundled_configs() | example_configs()


def _configs_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.yaml"), key=lambda path: natural_order(path.stem))}


def bundled_name(text: str) -> str:
    """The name of the bundled config or example that has this text. Empty if there is none."""
    for name, path in shipped_configs().items():
        if path.read_text(encoding="utf-8").splitlines() == text.splitlines():
            return name
    return ""


def find_config(given: str | Path) -> Path:
    """A file, or else the bundled config of that name."""
    path = Path(given)
    if path.is_file():
        return path
    bundled = shipped_configs()
    for name, file in bundled.items():
        if str(given).casefold() in (name.casefold(), file.name.casefold()):
            return file
    nearby = [str(file) for file in path.parent.glob("*.y*ml")]
    raise InputError(
        f"{given}: no such config file, and no bundled config of that name.",
        suggest(str(given), [*nearby, *bundled]),
    )
