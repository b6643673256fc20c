"""What a figure or a claim may name: a column, a derived quantity, or a formula of those."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..errors import InputError, suggest
from ..formulas import Formula
from .columns import COLUMNS, STRENGTH_KEYS, WIDTH_KEYS, Declaration, Role
from .derived import BOUNDS
from .paper_quantities import PAPER_QUANTITIES

DERIVED = {quantity.declaration.name: quantity for quantity in (*BOUNDS, *PAPER_QUANTITIES)}
BUILT_IN = COLUMNS | {name: quantity.declaration for name, quantity in DERIVED.items()}


@dataclass(frozen=True)
class Catalogue:
    """The names that are known in a config or a table, with their declarations.

    `is_open` says that the user's code may report further measurements, whose names are not known before it runs.
    """

    declared: Mapping[str, Declaration]
    is_open: bool = False
    # The keys that take several values. None if that is not known, or is no ground for refusing a config.
    swept: Collection[str] | None = None
    # Collects the names that `spelling` has been asked about: those that the figure and the claims use.
    used: set[str] = field(default_factory=set)

    def describe(self, name: str) -> Declaration:
        """The declaration of a name. That of a formula follows from those of its variables."""
        if name in self.declared:
            return self.declared[name]
        if name.isidentifier():
            return Declaration(name, "", "measurement")
        formula = Formula(name)
        parts = [self.describe(variable) for variable in formula.names]
        measured = [part for part in parts if part.role in ("measurement", "record")]
        role: Role = "input"
        if measured:
            role = "measurement"
        elif any(part.role == "prediction" for part in parts):
            role = "prediction"
        prediction = ""
        if measured and all(part.prediction for part in measured):
            prediction = formula.renamed(lambda variable: self.describe(variable).prediction or variable)
        depends_on_attack = any(part.depends_on_attack for part in parts)
        return Declaration(formula, "A formula.", role, depends_on_attack=depends_on_attack, prediction=prediction)

    def is_fixed(self, key: str) -> bool:
        """Whether a key, or `strength`, is known to take one value at most."""
        if self.swept is None:
            return False
        behind = STRENGTH_KEYS if key == "strength" else (*WIDTH_KEYS, "n") if key in WIDTH_KEYS else ()
        return not any(name in self.swept for name in (key, *behind))

    def spelling(self, text: str) -> str:
        """A name or a formula as typed, with its names in their proper letter case. Raises InputError if unknown."""
        name = text.strip()
        if name not in self.declared:
            if not name.isidentifier():
                return Formula(name).renamed(self.spelling)
            if name.casefold() in self.declared:
                name = name.casefold()
            elif not self.is_open:
                raise InputError(f"there is no column or quantity {name!r}", suggest(name, self.declared))
        self.used.add(name)
        return name
