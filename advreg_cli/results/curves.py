"""Choosing rows of the table, splitting them into curves, and summarising the realizations.

Figures and claims both work through `Rows`, so that a claim is about the curves that the figure shows.
"""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np

from ..array_types import Column, Indices, Mask, Vector
from ..errors import InputError
from .columns import STRENGTH_KEYS, THEORY, WIDTH_KEYS, Declaration, Section
from .selection import Best, Interval, Setting, SummaryKind, matching
from .summaries import Summary, group_numbers, least_in_each_group, summarise_groups
from .table import DeclaredTable


def is_absent(value: Setting) -> bool:
    """Whether a key does not apply to a row, as `penalty` to the minimum-norm estimator."""
    return value == "" or (isinstance(value, float) and math.isnan(value))


class Rows:
    """Some rows of a results table.

    `rows[name]` gives the values of a column, a derived quantity or a formula. The methods that compare rows go by
    a key's *setting* instead: what the config gave. The two differ where that is a formula, `cv` or `auto`.
    """

    def __init__(self, results: Mapping[str, Column]) -> None:
        self.table = DeclaredTable(results)
        self.keys = self.table.keys
        self.index: Indices = np.arange(len(self.table))
        # Over the whole table: the rows whose measurements count, and those whose predictions do.
        self._measured: Mask = results["realization"] != THEORY
        self._predicted: Mask = np.ones(len(self.table), dtype=bool)
        # The choices that `best` has made.
        self._tuned: tuple[Best, ...] = ()
        self._tuned_keys: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, name: str) -> Column:
        return self.table.values(name, self.index)

    def describe(self, name: str) -> Declaration:
        """The declaration of a column, a derived quantity or a formula."""
        return self.table.catalogue.describe(name)

    def keys_of(self, section: Section) -> list[str]:
        """The keys that one section of the config sets."""
        return [key for key in self.keys if self.describe(key).section == section]

    # Settings

    def first(self, key: str) -> Setting:
        """The setting of a key in the first row."""
        return self._settings_at(key, self.index[:1])[0]

    def distinct(self, key: str) -> list[Setting]:
        """The settings that a key takes, in the order of the rows."""
        firsts = np.sort(np.unique(self._setting_numbers(key), return_index=True)[1])
        return [value for value in self._settings_at(key, self.index[firsts]) if not is_absent(value)]

    def _settings_at(self, key: str, index: Indices) -> list[Setting]:
        values = self.table.values(key, index).tolist()
        if key not in self.table.rules:
            return values
        rules = self.table.values(self.table.rules[key], index).tolist()
        return [rule or value for rule, value in zip(rules, values, strict=True)]

    def _setting_numbers(self, name: str) -> Column:
        if name in self.keys:
            return self.table.settings(name)[self.index]
        return self[name]

    def _group_numbers(self, keys: Iterable[str]) -> Indices:
        return group_numbers(map(self._setting_numbers, keys), len(self))

    # Choosing rows

    def subset(self, chosen: Mask | Indices) -> Self:
        rows = copy.copy(self)
        rows.index = self.index[chosen]
        return rows

    def where(self, conditions: Mapping[str, Sequence[Setting | Interval]]) -> Self:
        """The rows that match, for every key, one of its choices."""
        rows = self
        for key, choices in conditions.items():
            chosen = np.zeros(len(rows), dtype=bool)
            for choice in choices:
                chosen |= rows.matches(key, choice)
            rows = rows.subset(chosen)
        return rows

    def matches(self, key: str, choice: Setting | Interval) -> Mask:
        """Which rows have this setting of a key, or a value in this interval."""
        found = matching(self[key], choice)
        if key in self.table.rules and not isinstance(choice, Interval):
            rules = self[self.table.rules[key]]
            return np.where(rules == "", found, matching(rules, choice))
        if key == "ratio" and not isinstance(choice, Interval):
            return found | matching(self["asked_ratio"], choice)
        return found

    @property
    def simulated(self) -> Self:
        """Without the rows of theory alone."""
        return self.subset(self._measured[self.index])

    def holding(self, names: Iterable[str]) -> Self:
        """The rows from which to read these quantities: the simulated ones, unless theory is all that they need."""
        roles = {self.describe(name).role for name in names}
        if roles & {"measurement", "record"}:
            return self.simulated
        if self._tuned and roles == {"input"} and len(self.simulated):  # the best value itself is asked for
            return self.simulated
        return self.subset(self._predicted[self.index])

    # Curves

    def swept_keys(self) -> list[str]:
        """The keys that vary. Of m, ratio and asked_ratio, the one that the config gave stands for all."""
        by_ratio = bool(np.isfinite(self["asked_ratio"]).all())
        implied = {"ratio", "m" if by_ratio else "asked_ratio", *self._tuned_keys}
        return [key for key in self.keys if key not in implied and _varies(self._setting_numbers(key))]

    def keys_behind(self, along: str) -> list[str]:
        """The keys whose settings change from point to point of a curve that runs along this."""
        keys = [along]
        if along == "strength" and along not in self.keys:
            keys = list(STRENGTH_KEYS)
        elif along in WIDTH_KEYS:
            swept = self.swept_keys()
            keys = [next((key for key in ("asked_ratio", "m", "n") if key in swept), along)]
        if {"delta", "train_delta"} & set(keys) and self._attack_follows_training():
            keys += ["delta", "train_delta"]
        return list(dict.fromkeys(keys))

    def _attack_follows_training(self) -> bool:
        """`attack: {delta: train}` ties two keys together."""
        trained = self["train_delta"]
        return trained.dtype.kind != "U" and np.array_equal(self["delta"], np.nan_to_num(trained))

    def curve_keys(self, along: str, names: Iterable[str]) -> list[str]:
        """The keys that tell one curve of these quantities from another."""
        behind = self.keys_behind(along)
        keys = [key for key in self.swept_keys() if key not in behind]
        quantities = [along, *names, *(best.by for best in self._tuned)]
        if not any(self.describe(name).depends_on_attack for name in quantities):
            keys = [key for key in keys if self.describe(key).section != "attack"]
        if {"delta", "train_delta"} <= set(keys) and self._attack_follows_training():
            keys.remove("delta")
        # A strength that is chosen on each draw is no point on the curve through the given ones.
        choices = [self.table.choices.get(key, "") for key in (*behind, *sorted(self._tuned_keys))]
        return keys + [key for key in dict.fromkeys(choices) if key and _varies(self[key])]

    def split(self, keys: Iterable[str]) -> list[Self]:
        """A group for each combination of the keys' settings, in the order of the rows."""
        if not len(self):
            return []
        numbers = self._group_numbers(keys)
        order = np.argsort(numbers, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)
        return [self.subset(group) for group in sorted(groups, key=lambda group: group[0])]

    def positions(self, along: str) -> Column:
        """Where each row lies on a curve. A `strength` may differ by draw, so there it is its point's median."""
        if along != "strength" or along in self.keys:
            return self[along]
        points = self._group_numbers(STRENGTH_KEYS)
        return summarise_groups(self["strength"], points, "median")[1][points]

    def summarise(self, values: Column, along: str, kind: SummaryKind = "median") -> Summary:
        """Reduce the values of one curve, one for each row, to a centre and a spread at each of its points."""
        positions, points = np.unique(self.positions(along), return_inverse=True)
        return Summary(positions, *self._summarise_points(np.asarray(values, dtype=float), points, kind))

    def _summarise_points(
        self, values: Vector, points: Indices, kind: SummaryKind
    ) -> tuple[Vector, Vector, Vector, Indices]:
        # Each realization counts once, however many attacks repeat it.
        draws = self["realization"] - THEORY
        once = np.unique(points * (draws.max(initial=0) + 1) + draws, return_index=True)[1]
        return summarise_groups(values[once], points[once], kind)

    # Oracle tuning

    def best(self, best: Best | None, kind: SummaryKind = "median") -> Self:
        """Keep, for each setting of all other keys, the value of `best.over` with the least median or mean `best.by`.

        Simulation and theory choose apart: `simulated` then has the value that did best in the draws, and
        `holding` a prediction has the one that the theory finds best, among the rows of theory alone too.
        """
        if best is None or not len(self):
            return self
        tuned = self.keys_of("estimator") if best.over == "estimator" else self.keys_behind(best.over)
        if self[best.by].dtype.kind == "U":
            raise InputError(f"`best` needs numbers under `by`, but {best.by} holds text.")
        others = [key for key in self.curve_keys(best.over, ["adv_risk"]) if key not in tuned]
        by = self.describe(best.by)
        theory_by = by.name if by.role == "prediction" else by.prediction

        rows = copy.copy(self)
        rows._measured = rows._predicted = self.simulated._winners(others, tuned, best.by, kind)[0]
        if theory_by:
            won, undecided = self._winners(others, tuned, theory_by, kind)
            rows._predicted = np.where(undecided, rows._measured, won)
        rows._tuned, rows._tuned_keys = (*self._tuned, best), self._tuned_keys | set(tuned)
        return rows.subset((rows._measured | rows._predicted)[self.index])

    def _winners(self, others: list[str], tuned: list[str], by: str, kind: SummaryKind) -> tuple[Mask, Mask]:
        """A contest among the settings of `tuned`, for each setting of `others`.

        Returns two masks over the whole table: the winners' rows, and the rows of contests in which all is NaN.
        """
        contests = self._group_numbers(others)
        candidates = group_numbers([contests, self._group_numbers(tuned)], len(self))
        scores = self._summarise_points(self[by].astype(float), candidates, kind)[1]
        contest_of = contests[np.unique(candidates, return_index=True)[1]]
        winners = least_in_each_group(scores, contest_of)
        won, undecided = np.zeros((2, len(self.table)), dtype=bool)
        won[self.index] = np.isin(candidates, winners)
        undecided[self.index] = np.isnan(scores[winners])[contests]
        return won, undecided


def _varies(column: Column) -> bool:
    return bool((column != column[:1]).any())
