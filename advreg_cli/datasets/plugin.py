"""A data model of the user's own."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field

from ..errors import FitError
from ..input_checks import regression_data
from ..parameters import Count
from ..plugins import PluginComponent
from .base import DataModel
from .sample import Sample


class ExternalData(PluginComponent, DataModel):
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
