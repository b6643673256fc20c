"""What the user says the attacker can do, as a budget for each feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..array_types import Vector
from ..errors import InputError, suggest
from .inputs import Input, for_each_feature
from .options import name_key
from .sheet import numbered_name


class Units(StrEnum):
    """What a radius δ counts."""

    DEVIATIONS = "standard deviations of each column"
    OWN = "the table's own units"
    BUDGETS = "multiples of each column's budget"


@dataclass(frozen=True)
class Threat:
    """`budgets` pairs a column with how far it can move, in its own units. If there is one, all others are fixed."""

    budgets: Sequence[tuple[str, float]] = ()
    fixed: Sequence[str] = ()

    def units(self, standardize: bool) -> Units:
        if self.budgets:
            return Units.BUDGETS
        return Units.DEVIATIONS if standardize else Units.OWN

    def feature_budgets(self, inputs: Sequence[Input]) -> Vector:
        """The stated budget of each feature; with none stated, 1. It is 0 for the features of a fixed column."""
        stated = [("--budget", name, size) for name, size in self.budgets]
        stated += [("--fixed", name, 0.0) for name in self.fixed]
        finder = InputFinder(inputs)
        sizes: dict[int, float] = {}
        for option, name, size in stated:
            index = finder.find(name, option)
            if sizes.setdefault(index, size) != size:
                raise InputError(f"{option} {name}: this column already has the budget {sizes[index]:g}.", "Give one.")
            if size > 0 and not inputs[index].is_continuous:
                raise InputError(
                    f"--budget {name}: this column holds categories, which cannot move by an amount.",
                    "Leave its budget out. To see what changing it would do, use advreg attack --flip.",
                )
        budgets = np.zeros(len(inputs)) if self.budgets else np.ones(len(inputs))
        budgets[list(sizes)] = list(sizes.values())
        return for_each_feature(inputs, budgets)


class InputFinder:
    """Finds the input that an option names, by the rules for the columns of a table."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.names = [source.column for source in inputs]
        self._exact = {name: index for index, name in enumerate(self.names)}
        self._loose: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            self._loose.setdefault(name_key(name), []).append(index)

    def find(self, name: str, option: str) -> int:
        if name.strip() in self._exact:
            return self._exact[name.strip()]
        found = self._loose.get(name_key(name), [])
        if not found and name.strip().isdecimal():
            found = self._loose.get(numbered_name(int(name) - 1), [])
        if len(found) != 1:
            problem = "no input has that name; the target and the columns that are left out are not inputs"
            raise InputError(f"{option} {name}: {problem}.", suggest(name, self.names))
        return found[0]
