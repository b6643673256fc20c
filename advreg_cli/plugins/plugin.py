"""What every plug-in offers: its code, its version, and a way to call it that explains a failure."""

import inspect
import traceback
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from ..errors import AdvregError, FitError, InputError
from .stamps import is_users_file

T = TypeVar("T")


class Plugin(ABC):
    """A function, a class or an estimator object. Its code travels with it, so workers need no access to any file.

    Attributes
    ----------
    name : str
        As the config gives it. It is the label in the results.
    folder : Path
        The folder of the config.
    untraceable : str
        Why its fits cannot be cached. Empty if they can.
    token : str
        Shared by its copies on the workers, and by no other plug-in.
    """

    # False for an object of which a copy might do something else, or cannot be made.
    can_be_copied = True

    def __init__(self, name: str, folder: Path, target: object, version: str, untraceable: str) -> None:
        self.name, self.folder, self.untraceable = str(name), folder, untraceable
        self.token = uuid.uuid4().hex
        self.has_fit_method = hasattr(target, "fit")
        self._target = target
        self._version = uuid.uuid4().hex if untraceable else version
        self._signature: dict[str, inspect.Parameter] | None = None

    def load(self) -> Any:
        """The function, class or estimator itself."""
        if self._target is None:
            self._target = self._load_on_worker()
        return self._target

    @abstractmethod
    def _load_on_worker(self) -> object: ...

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_target": None, "_signature": None}

    def version(self) -> str:
        """Changes whenever the code does."""
        return self._version

    def signature(self) -> dict[str, inspect.Parameter]:
        """The parameters of the function or the class. For an estimator object, those of `get_params`."""
        if self._signature is None:
            target = self.load()
            if inspect.isclass(target) or not self.has_fit_method:
                self._signature = dict(inspect.signature(target).parameters)
            else:
                values = target.get_params() if hasattr(target, "get_params") else {}
                self._signature = {
                    key: inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=value)
                    for key, value in values.items()
                    if key.isidentifier()
                }
        return self._signature

    def call(self, function: Callable[..., T], /, *inputs: object, **arguments: object) -> T:
        """Call the user's code. Whatever it raises becomes the failure of one fit."""
        try:
            return function(*inputs, **arguments)
        except (Exception, SystemExit) as error:
            raise FitError(describe(error)) from None


def load_or_explain(home: str, load: Callable[[str], ModuleType], module_name: str) -> ModuleType:
    """Load a module. Whatever its code raises becomes a message about `home`, its name in the config."""
    try:
        return load(module_name)
    except (Exception, SystemExit) as error:
        raise InputError(f"{home} could not be loaded: {describe(error)}") from None


def describe(error: BaseException) -> str:
    """The error, and the last line of the user's own code that it passed through."""
    text = str(error) if isinstance(error, AdvregError) else f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_absolute() and is_users_file(frame.filename)]
    return f"{text} ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else text
