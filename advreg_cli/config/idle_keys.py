"""Refusing a key that has no effect."""

from collections.abc import Mapping
from typing import Any

from ..parameters import Component
from .grid import Grid


class IdleKeys:
    """Watches the grid points of a whole config, for values that act at none of them.

    A value may be idle at some points, as `nonzeros: 5` is in `beta: [random, sparse]`. A default may be idle at all,
    because a stored config spells its defaults out.
    """

    def __init__(self) -> None:
        self._acting: set[tuple[str, object]] = set()
        self._idle: dict[tuple[str, object], tuple[Grid[Any], str]] = {}

    def note(self, grid: Grid[Any], point: Component, idle: Mapping[str, str]) -> None:
        """`idle` has the keys that have no effect at this point of the grid, each with the reason."""
        fields = type(point).model_fields
        for key in grid.axes:
            if key not in fields:
                continue
            value = getattr(point, key)
            if key not in idle:
                self._acting.add((key, value))
            elif value != fields[key].default:
                self._idle.setdefault((key, value), (grid, idle[key]))

    def refuse(self) -> None:
        for (key, value), (grid, reason) in self._idle.items():
            if (key, value) not in self._acting:
                raise grid.document.error((*grid.path, key), f"this key has no effect: {reason}", "Remove it.")
