"""What a data model and an estimator of the user's own have in common."""

from pydantic import Field, InstanceOf

from ..parameters import Component
from .arguments import Argument
from .plugin import Plugin
from .stamps import data_file_stamps


class PluginComponent(Component):
    """A plug-in with one value for each of its keys."""

    is_external = True

    plugin: InstanceOf[Plugin] = Field(exclude=True)
    arguments: dict[str, Argument] = Field(exclude=True)

    @property
    def label(self) -> str:
        return self.plugin.name

    def parameters(self) -> dict[str, object]:
        return super().parameters() | self.arguments

    def identity(self) -> dict[str, object]:
        files = data_file_stamps(self.arguments.values(), self.plugin.folder)
        return super().identity() | {"": [self.plugin.name, self.plugin.version(), files]}
