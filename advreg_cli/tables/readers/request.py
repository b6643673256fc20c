"""What the caller wants from a table, which helps to find its sheet, its header and its notation."""

from collections.abc import Iterable, Sequence

from ..notation import Notation
from ..options import ReadOptions, name_key
from ..sheet import numbered_name


class Request:
    """A `target` to fit, or else None and the `inputs` of a model that is to predict for every row."""

    def __init__(self, target: str | None, inputs: Sequence[str], options: ReadOptions) -> None:
        self.target, self.inputs, self.options = target, inputs, options
        self._expected = set(map(name_key, inputs if target is None else [*inputs, target]))
        self._not_numbers = set(map(name_key, (*options.drop, *options.encode)))
        self._named = self._expected | self._not_numbers | set(map(name_key, options.keep))

    @property
    def allows_one_column(self) -> bool:
        return self.target is None and len(self.inputs) <= 1

    def names_without_header(self, width: int) -> list[str]:
        """Numbered names; but a table for predictions that is as wide as the model holds its inputs, in order."""
        if self.target is None and width == len(self.inputs):
            return list(self.inputs)
        return list(map(numbered_name, range(width)))

    def is_header(self, cells: Iterable[str]) -> bool:
        """Whether the `cells` name at least half of the columns that are expected."""
        found = self._expected.intersection(map(name_key, cells))
        return bool(found) and 2 * len(found) >= len(self._expected)

    def names(self, column: str) -> bool:
        """Whether the user or the model has asked for this column by name."""
        return name_key(column) in self._named

    def may_need_numbers(self, column: str) -> bool:
        """Whether this column may be read as numbers."""
        key = name_key(column)
        return key not in self._not_numbers and (not self.inputs or key in self._expected)

    def notation(self, usual_mark: str = ".") -> Notation:
        """What is known of the notation before any cell is read."""
        if self.options.decimal == "auto":
            return Notation(usual_mark)
        return Notation("," if self.options.decimal == "comma" else ".", certain=True, grouped=True)
