"""A stored table with the meaning of its columns."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..array_types import Column, Indices
from ..errors import InputError
from ..formulas import Formula
from .columns import CHOSEN_ON_EACH_DRAW, declare_own, from_stored_form
from .format_1 import upgrade
from .quantities import BUILT_IN, DERIVED, Catalogue
from .summaries import group_numbers


class DeclaredTable:
    """The columns of a table of any format, their declarations, and the quantities that follow from them."""

    def __init__(self, stored: Mapping[str, Column]) -> None:
        meta = getattr(stored, "meta", {})
        if "columns" in meta:
            try:
                self.columns, declared = dict(stored), from_stored_form(meta["columns"])
            except (AttributeError, KeyError, TypeError):
                problem = "the declarations of the columns in these results are damaged."
                raise InputError(problem, "Run the config again: the finished fits come from the cache.") from None
        else:
            self.columns, declared = upgrade(stored)
        # A user may have removed a column from a loaded table, or added one.
        declared = {name: column for name, column in declared.items() if name in self.columns}
        added = {name: declare_own(name) for name in self.columns if name not in declared}
        self.keys = [name for name, column in declared.items() if column.is_key]
        # For each key that a formula, `cv` or `auto` sets in some rows: the column with that text.
        self.rules = {column.rule_of: name for name, column in declared.items() if column.rule_of}
        # For the same keys: a column that says `cv` or `auto` where the value was chosen on each draw.
        self.choices = {key: f"{key}_choice" for key in self.rules}
        for key, name in self.choices.items():
            rules = self.columns[self.rules[key]]
            self.columns[name] = np.where(np.isin(rules, CHOSEN_ON_EACH_DRAW), rules, "")
            added[name] = replace(declared[self.rules[key]], name=name)
        self.catalogue = Catalogue(BUILT_IN | declared | added)
        self._settings: dict[str, Indices] = {}

    def __len__(self) -> int:
        return len(self.columns["realization"])

    def values(self, name: str, index: Indices) -> Column:
        """A column, a derived quantity or a formula in these rows. NaN for a column that the table lacks."""
        if name in self.columns:
            return self.columns[name][index]
        if name in DERIVED:
            with np.errstate(all="ignore"):
                return DERIVED[name].compute(lambda column: self.values(column, index))
        if name.isidentifier():
            return np.full(len(index), math.nan)
        formula = Formula(name)
        variables = {variable: self.values(variable, index) for variable in formula.names}
        for variable, column in variables.items():
            if column.dtype.kind == "U":
                raise InputError(f"the formula {formula} needs numbers, but {variable} holds text.")
        return formula.evaluate(variables) + np.zeros(len(index))

    def settings(self, name: str) -> Indices:
        """A number for each row, equal where the config set this key alike: a formula is one setting at every n."""
        if name not in self._settings:
            column = self.values(name, np.arange(len(self)))
            parts = [column]
            if name in self.rules:
                rules = self.columns[self.rules[name]]
                parts = [rules, np.where(rules == "", column, column[0])]
            self._settings[name] = group_numbers(parts, len(self))
        return self._settings[name]
