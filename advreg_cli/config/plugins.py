"""Estimators and data models of the user's own: `file.py:function`, or a scikit-learn class."""

import hashlib
import inspect
import sys
import traceback
import types
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field

from ..arrays import finite_array, regression_data
from ..datasets.base import DataModel
from ..datasets.sample import Sample
from ..errors import FitError, InputError, suggest
from ..estimators.base import Estimator
from ..parameters import Component, Count
from ..reading import read_number
from ..solvers.fit import Fit

WORDS = {"true": True, "false": False, "none": None}


@dataclass(frozen=True)
class Plugin:
    """A function or class. A file's source travels with it, so workers need no access to the file."""

    name: str
    home: str
    attribute: str
    source: bytes | None

    @classmethod
    def find(cls, name: str, folder: Path) -> Self:
        if ":" not in name:
            home, _, attribute = name.rpartition(".")
            return cls(name, home, attribute, None)
        home, _, attribute = name.rpartition(":")
        try:
            return cls(name, home, attribute.strip(), (folder / home).read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {folder / home}: {getattr(error, 'strerror', error)}") from None

    def load(self) -> Any:
        try:
            module = import_module(self.home) if self.source is None else _execute(self.home, self.source)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.home} could not be loaded: {self.describe(error)}") from None
        if not callable(getattr(module, self.attribute, None)):
            choices = [name for name, value in vars(module).items() if callable(value) and name[0] != "_"]
            raise InputError(f"{self.home} has no {self.attribute!r}", suggest(self.attribute, choices))
        return getattr(module, self.attribute)

    def call(self, function: Callable[..., Any], *inputs: Any, **arguments: Any) -> Any:
        try:
            return function(*inputs, **arguments)
        except (Exception, SystemExit) as error:
            raise FitError(self.describe(error)) from None

    def describe(self, error: BaseException) -> str:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.home]
        return f"{type(error).__name__}: {error}" + (f" ({self.home}, line {lines[-1]})" if lines else "")

    def signature(self) -> dict[str, inspect.Parameter]:
        return _signature(self)

    def version(self) -> str:
        """Changes whenever the code does."""
        if self.source is not None:
            return hashlib.blake2b(self.source).hexdigest()
        module = sys.modules[self.load().__module__]
        package = sys.modules[module.__name__.partition(".")[0]]
        return f"{getattr(package, '__version__', '')} {_module_digest(module)}"


@cache
def _execute(filename: str, source: bytes) -> types.ModuleType:
    module = types.ModuleType(f"advreg_plugin_{hashlib.blake2b(source, digest_size=8).hexdigest()}")
    sys.modules[module.__name__] = module
    exec(compile(source, filename, "exec"), vars(module))
    return module


@cache
def _signature(plugin: Plugin) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(plugin.load()).parameters)


@cache
def _module_digest(module: types.ModuleType) -> str:
    file = getattr(module, "__file__", None)
    return hashlib.blake2b(Path(file).read_bytes()).hexdigest() if file else ""


def read_argument(text: str) -> Any:
    """A plug-in declares no types, so its arguments are what they look like."""
    for read in (int, read_number):
        with suppress(ValueError):
            return read(text)
    return WORDS.get(text.casefold(), text)


class _External(Component):
    is_external = True

    plugin: Any = Field(exclude=True)
    arguments: dict[str, Any] = Field(exclude=True)

    @property
    def label(self) -> str:
        return self.plugin.name

    def parameters(self) -> dict[str, Any]:
        own = {key: value for key, value in super().parameters().items() if key not in ("plugin", "arguments", "eta")}
        return own | self.arguments

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"": [self.plugin.name, self.plugin.version()]}


class ExternalEstimator(_External, Estimator):
    """`function(X, y, **arguments)` returns the coefficients, or them and an intercept. A class is
    built from the arguments, and must have `coef_` after `fit`."""

    cost = 200
    eta: float = Field(1.0, exclude=True)

    def unscaled(self, eta: float) -> Self:
        return self.model_copy(update={"eta": eta})

    def identity(self) -> dict[str, Any]:
        return super().identity() | {" eta": self.eta}

    def check(self, data: DataModel) -> None:
        super().check(data)
        if inspect.isclass(self.plugin.load()):
            try:
                getattr(self._instance(0), "_validate_params", lambda: None)()
            except TypeError as error:
                raise ValueError(str(error)) from None

    def _instance(self, seed: int) -> Any:
        # The built-in estimators have no intercept, and a run must be repeatable.
        defaults = {"fit_intercept": False, "random_state": seed}
        return self.plugin.load()(
            **{k: v for k, v in defaults.items() if k in self.plugin.signature()} | self.arguments
        )

    def fit(self, sample: Sample, companions: Sequence[Any]) -> Fit:
        # Copies, since other fits share the sample.
        X, y, target = sample.design.X / self.eta, sample.y.copy(), self.plugin.load()
        seed = int.from_bytes(hashlib.blake2b(y.tobytes(), digest_size=4).digest())
        if inspect.isclass(target):
            model = self._instance(seed)
            self.plugin.call(model.fit, X, y)
            if not hasattr(model, "coef_"):
                raise FitError(f"{self.label} is not a linear model: it has no coef_ after fitting.")
            answer = np.ravel(model.coef_), np.ravel(getattr(model, "intercept_", 0.0))[0]
        else:
            random = {"rng": np.random.default_rng(seed)} if "rng" in self.plugin.signature() else {}
            answer = self.plugin.call(target, X, y, **self.arguments, **random)
        paired = isinstance(answer, tuple) and len(answer) == 2 and np.ndim(answer[0]) == 1
        coef = finite_array("the returned coef", answer[0] if paired else answer, 1)
        if len(coef) != X.shape[1]:
            raise FitError(f"it returned {len(coef)} coefficients for {X.shape[1]} columns.")
        return Fit(coef / self.eta, float(answer[1]) if paired else 0.0, solver=self.label)


class ExternalData(_External, DataModel):
    """`function(rng, n, m, **arguments)` returns X and y. It is asked for n + `test_rows` rows at once."""

    test_rows: Count = Field(2000, description="Rows held out to measure the risks.")

    def draw(self, rng: np.random.Generator) -> Callable[[Any], Sample]:
        shape = self.n + self.test_rows, self.m
        X, y = regression_data(*self.plugin.call(self.plugin.load(), rng, *shape, **self.arguments))
        if X.shape != shape:
            raise FitError(f"{self.label} returned X of shape {X.shape} when asked for {shape}.")
        sample = Sample.held_out(X, y, self.n)
        return lambda model: sample

    def draw_entries(self) -> float:
        return (self.n + self.test_rows) * self.m
