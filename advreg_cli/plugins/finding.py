"""From the name that a config gives to a loaded plug-in."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from ..errors import InputError, suggest
from .arguments import PythonObject
from .file_plugin import FilePlugin, LoadedModule, load_file, load_module
from .object_plugin import ObjectPlugin
from .plugin import Plugin, load_or_explain
from .stamps import is_users_source


def find_plugin(name: str, folder: Path, loaded: dict[str, LoadedModule]) -> Plugin:
    """The plug-in that a config names. Its module is run, unless `loaded` holds it from an earlier call."""
    if isinstance(name, PythonObject):
        return ObjectPlugin(name, folder, name.value)
    home, _, attribute = name.rpartition(":" if ":" in name else ".")
    is_file = home.endswith(".py")
    if not is_file and not is_users_source(home.partition(".")[0], [str(folder.absolute())]):
        module = load_or_explain(home, import_module, home)
        return ObjectPlugin(name, folder, _member(module, home, attribute.strip()))
    if home not in loaded:
        loaded[home] = load_file(home, folder) if is_file else load_module(home, folder)
    return FilePlugin(name, folder, loaded[home], _member(loaded[home].module, home, attribute.strip()))


def is_plugin_object(value: object) -> bool:
    """Whether this is a function, a class or an estimator."""
    return callable(value) or callable(getattr(value, "fit", None))


def _member(module: ModuleType, home: str, attribute: str) -> object:
    if not is_plugin_object(getattr(module, attribute, None)):
        choices = [name for name in dir(module) if name[0] != "_" and is_plugin_object(getattr(module, name, None))]
        raise InputError(f"{home} has no {attribute!r}", suggest(attribute, choices))
    return getattr(module, attribute)
