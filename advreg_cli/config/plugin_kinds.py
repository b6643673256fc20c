"""The user's own data models, estimators and measures, as a config names them."""

import inspect
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..datasets.plugin import ExternalData, gives_law
from ..errors import InputError
from ..formulas import Formula, has_operator
from ..parameters import Component
from ..plugins import Plugin, PythonObject, find_plugin, read_argument
from ..plugins.file_plugin import LoadedModule
from ..sweep_estimators.plugin import ExternalEstimator
from .document import Document, KeyPath
from .grid import Kind, entries
from .kinds import built_in_kind
from .validation import shown


def names_a_plugin(name: str, tag: str) -> bool:
    """Whether the value of `model` or `name`, as `tag` says, is meant as the user's own code."""
    return isinstance(name, PythonObject) or ".py:" in name or (tag == "name" and "." in name)


class PluginFinder:
    """Finds the plug-ins of one config, and runs each of its files once. It adds to `notes` what cannot be cached."""

    def __init__(self, document: Document, notes: list[str]) -> None:
        self.document, self.notes = document, notes
        self._modules: dict[str, LoadedModule] = {}
        self._plugins: dict[str, Plugin] = {}

    def find(self, path: KeyPath, name: str) -> Plugin:
        """The loaded plug-in, or an error that names its place in the config."""
        if name in self._plugins:
            return self._plugins[name]
        try:
            if name.endswith(".py"):
                raise InputError(f"name a function in the file, as in {name}:my_function")
            plugin = self._plugins[name] = find_plugin(name, self.document.folder, self._modules)
            plugin.signature()
        except ValueError as error:
            raise self.document.error(path, *map(str, error.args[:2])) from None
        if plugin.untraceable:
            self.notes.append(f"{plugin.name} is not cached: {plugin.untraceable}")
        return plugin

    def measures(self, given: object) -> tuple[Plugin, ...]:
        """The functions that `measure` names."""
        if given is None:
            return ()
        measures = []
        for place, name in entries(self.document, ("measure",), given):
            if not isinstance(name, str) or not names_a_plugin(name, "name"):
                raise self.document.error(place, f"expected a function, as in mine.py:f, found {shown(name)}")
            plugin = self.find(place, name)
            try:
                inspect.signature(plugin.load()).bind("coef", "beta", "X", "y")
            except TypeError:
                problem = f"{plugin.name} must take the four arguments coef, beta, X and y"
                raise self.document.error(place, problem) from None
            measures.append(plugin)
        return tuple(dict.fromkeys(measures))

    def kind(self, path: KeyPath, tag: str, name: str, context: Mapping[str, object]) -> Kind[Component]:
        """Its keys are those of every data model or estimator, and the parameters of the user's code."""
        plugin = self.find((*path, tag), name)
        model = ExternalData if tag == "model" else ExternalEstimator
        base: Kind[Component] = built_in_kind(self.document, path, model, context)
        try:
            parameters = _data_parameters(plugin) if tag == "model" else _estimator_parameters(plugin)
        except InputError as error:
            raise self.document.error((*path, tag), error.message, error.hint) from None
        own = {
            parameter.name: parameter
            for parameter in parameters
            if parameter.name != "rng"
            and (parameter.name not in base.keys or parameter.name == "label")
            and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        }

        # A law may ask for n. Any other parameter with the name of one of advreg's keys would never get its value.
        hidden = [p.name for p in parameters if p.name in base.keys and p.name not in own and p.name != "n"]

        def build(values: dict[str, Any]) -> Component:
            if clash := [key for key in hidden if key in values]:
                problem = f"this is a key of advreg's own, and would not reach the parameter of {plugin.name}"
                raise self.document.error((*path, clash[0]), problem, "Rename that parameter.")
            for key, parameter in own.items():
                if parameter.default is parameter.empty and key not in values:
                    raise self.document.error((*path, key), f"{plugin.name} requires this key")
            arguments = {key: read_argument(values.pop(key), own[key]) for key in own if key in values}
            return base.build(values | {"plugin": plugin, "arguments": arguments})

        def is_formula(key: str, text: str, names: Collection[str]) -> bool:
            return tag == "name" and key in own and _is_formula(own[key], text, names)

        keys = list(dict.fromkeys([*base.keys, *own]))
        unswept = [key for key in base.unswept_keys if key not in own]
        return replace(base, keys=keys, build=build, is_formula=is_formula, unswept_keys=unswept)


def _data_parameters(plugin: Plugin) -> list[inspect.Parameter]:
    """The parameters of a data function, without those that advreg fills by position."""
    if plugin.has_fit_method:
        raise InputError(f"{plugin.name} is an estimator, and not a data model")
    if gives_law(plugin):
        return _after(plugin, 1, "m")
    return _after(plugin, 3, "(rng, n, m) to give rows, or (m) to give a covariance, β and σ²")


def _estimator_parameters(plugin: Plugin) -> list[inspect.Parameter]:
    if plugin.has_fit_method:
        return list(plugin.signature().values())
    if inspect.isclass(plugin.load()):
        raise InputError(f"{plugin.name} has no fit method")
    return _after(plugin, 2, "X and y")


def _after(plugin: Plugin, count: int, inputs: str) -> list[inspect.Parameter]:
    """The parameters of a function after the first `count`, which receive `inputs`."""
    signature = inspect.Signature(list(plugin.signature().values()))
    try:
        filled = signature.bind_partial(*range(count)).arguments
    except TypeError:
        raise InputError(f"{plugin.name} must take {inputs}") from None
    return [parameter for name, parameter in signature.parameters.items() if name not in filled]


def _is_formula(parameter: inspect.Parameter, text: str, names: Collection[str]) -> bool:
    """A plug-in declares no types, so its default has to tell `1 / n` from a word such as `l-bfgs`."""
    if parameter.annotation in (str, "str"):
        return False
    if type(parameter.default) in (int, float):
        return text.strip() in names or has_operator(text)
    if isinstance(parameter.default, str) and not has_operator(text):
        return False
    with suppress(InputError):
        return bool(Formula(text).require_names(names).names)
    return False
