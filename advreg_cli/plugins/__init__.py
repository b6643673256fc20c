"""Code of the user's own in a sweep: estimators, data models and measurements.

A plug-in is a function in a file, an import path, or an object given from Python. In each case advreg works out a
version that changes whenever the code does, which is what the cache knows it by, and sends the code along with the
tasks, so that a worker runs exactly what that version describes.
"""

from .arguments import PythonObject, read_argument
from .component import PluginComponent
from .finding import find_plugin, is_plugin_object
from .plugin import Plugin

__all__ = ["Plugin", "PluginComponent", "PythonObject", "find_plugin", "is_plugin_object", "read_argument"]
