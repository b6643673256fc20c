"""Formulas in configs, such as `sqrt(log(m) / n)`, `i^-0.5` or `risk - sigma2`.

A formula is arithmetic and never code. Python's parser turns the text into a tree, every node of which must be on
the short lists below. The tree is then evaluated here, in floating point, so that no formula can run for long.
"""

import ast
import math
import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, reduce
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .array_types import Vector
from .errors import InputError, suggest

MOST_CHARACTERS = 200
CONSTANTS = {"pi": math.pi}
FUNCTIONS_OF_ONE = {
    "sqrt": np.sqrt,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "exp": np.exp,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "floor": np.floor,
    "ceil": np.ceil,
}
FUNCTIONS_OF_SEVERAL = {"min": np.minimum, "max": np.maximum}
FUNCTIONS = (*FUNCTIONS_OF_ONE, *FUNCTIONS_OF_SEVERAL)
QUOTING_HINT = "Inside [...] or {...}, YAML ends a value at a comma: put a formula that has one in quotes."

_SIGNS = {ast.UAdd: np.positive, ast.USub: np.negative}
_OPERATORS = {ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide, ast.Pow: np.power}
_COMPARISONS = {ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal}
_PYTHON_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">="})
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_SYNTAX_HINT = f"A formula has numbers, names, + - * / ^, < <= > >=, brackets, and {', '.join(FUNCTIONS)}."


class Formula(str):
    """The text of a formula that has been checked. It is stored, compared and shown as that text.

    Parameters
    ----------
    text : str
        Numbers and names joined by `+ - * / ^`, with brackets and the functions in `FUNCTIONS`. A comparison
        such as `i <= 5` is 1 where it holds and 0 elsewhere.

    Raises
    ------
    InputError
        If the text is anything else, or is longer than `MOST_CHARACTERS`.

    Examples
    --------
    >>> Formula("2 * i^-1").evaluate({"i": [1, 2, 4]}).tolist()
    [2.0, 1.0, 0.5]
    """

    __slots__ = ()

    def __new__(cls, text: str) -> Self:
        if isinstance(text, cls):
            return text
        text = " ".join(text.split())
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"the formula is longer than the limit of {MOST_CHARACTERS} characters")
        _parse(text)
        return super().__new__(cls, text)

    @property
    def names(self) -> tuple[str, ...]:
        """The variables, each once, from left to right."""
        return _parse(self)[1]

    @property
    def canonical(self) -> str:
        """One spelling for all texts that differ only in spaces, spare brackets or the way numbers are written."""
        return ast.unparse(_parse(self)[0]).replace(" ** ", "^")

    @property
    def tree(self) -> ast.expr:
        """The checked syntax tree. It is shared, so do not change it."""
        return _parse(self)[0]

    def require_names(self, known: Collection[str]) -> Self:
        """Return the formula, or raise InputError if it has a variable that is not among `known`."""
        for name in self.names:
            if name not in known:
                raise InputError(f"the formula has the unknown name {name!r}", suggest(name, known))
        return self

    def renamed(self, rename: Callable[[str], str]) -> "Formula":
        """The same formula with `rename(name)` in place of each variable."""
        names = self.names
        text = _NAME.sub(lambda found: rename(found[0]) if found[0] in names else found[0], self)
        # Only names have changed, so the limit on what a user may type does not apply.
        return str.__new__(Formula, text)

    def evaluate(self, values: Mapping[str, ArrayLike]) -> Vector:
        """Compute the formula, element by element.

        Parameters
        ----------
        values : mapping
            A number or an array for each of `names`.

        Returns
        -------
        ndarray
            Of the shape that the variables broadcast to: with no arrays among them, a single number. It is NaN or
            infinite, without a warning, wherever the arithmetic is.
        """
        with np.errstate(all="ignore"):
            return _evaluate(_parse(self)[0], values)


def has_operator(text: str) -> bool:
    """Whether a text looks like an attempt at a formula, and not like a word or a mistyped number."""
    return bool(re.search(r"[-+*/()<>]", text.translate(_PYTHON_SPELLINGS)))


@lru_cache(maxsize=1024)
def _parse(text: str) -> tuple[ast.expr, tuple[str, ...]]:
    """The checked tree of a formula, and its variables."""
    if text.count("(") != text.count(")"):
        raise InputError("the brackets of the formula do not match", QUOTING_HINT)
    source = text.translate(_PYTHON_SPELLINGS)
    if stray := re.search(r"[^\w .,+\-*/()<>=]", source):
        raise InputError(f"a formula cannot hold {stray[0]!r}", _SYNTAX_HINT)
    if product := re.search(r"(?<![\w.])([\d.]+(?:[eE][-+]?\d+)?+) ?([^\W\d_]\w*|\()", source):
        raise InputError("the formula lacks an operator", f"Write a product as {product[1]} * {product[2]}")
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError:
        raise InputError("this is not a formula", _SYNTAX_HINT) from None
    with np.errstate(all="ignore"):
        return tree, tuple(dict.fromkeys(_checked_names(tree)))


def _checked_names(node: ast.expr) -> list[str]:
    """The variables under a node. Refuses all that is not arithmetic, and constant parts such as 9^9^9 or 1/0."""
    if isinstance(node, ast.Name) and node.id not in CONSTANTS:
        return [node.id]
    names = [name for operand in _operands(node) for name in _checked_names(operand)]
    if not names and not np.isfinite(_evaluate(node, {})):
        raise InputError("a part of the formula is too large, or is not a number")
    return names


def _operands(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Name():
            return []
        case ast.Constant(value) if type(value) in (int, float):
            node.value = float(str(value))  # so that 2 and 2.0 are one formula
            return []
        case ast.UnaryOp(sign, operand) if type(sign) in _SIGNS:
            return [operand]
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return [left, right]
        case ast.Compare(left, [comparison], [right]) if type(comparison) in _COMPARISONS:
            return [left, right]
        case ast.Call(ast.Name(function), arguments, []):
            if function not in FUNCTIONS:
                raise InputError(f"a formula has no function {function!r}", suggest(function, FUNCTIONS))
            if function in FUNCTIONS_OF_ONE and len(arguments) != 1:
                raise InputError(f"{function} takes one value")
            if function in FUNCTIONS_OF_SEVERAL and len(arguments) < 2:
                raise InputError(f"{function} takes two or more values")
            return arguments
        case ast.Tuple():
            raise InputError("this is not a formula", "Write a decimal point, and put lists in [brackets].")
    raise InputError("this is not a formula", _SYNTAX_HINT)


def _evaluate(node: ast.expr, values: Mapping[str, ArrayLike]) -> Vector:
    match node:
        case ast.Constant(value):
            return np.asarray(value, dtype=float)
        case ast.Name(name):
            return np.asarray(CONSTANTS[name] if name in CONSTANTS else values[name], dtype=float)
        case ast.UnaryOp(sign, operand):
            return _SIGNS[type(sign)](_evaluate(operand, values))
        case ast.BinOp(left, operator, right):
            return _OPERATORS[type(operator)](_evaluate(left, values), _evaluate(right, values))
        case ast.Compare(left, [comparison], [right]):
            first, second = _evaluate(left, values), _evaluate(right, values)
            return np.where(np.isnan(first) | np.isnan(second), math.nan, _COMPARISONS[type(comparison)](first, second))
        case ast.Call(ast.Name(function), [argument]):
            return FUNCTIONS_OF_ONE[function](_evaluate(argument, values))
        case ast.Call(ast.Name(function), arguments):
            return reduce(FUNCTIONS_OF_SEVERAL[function], (_evaluate(argument, values) for argument in arguments))
    raise AssertionError("the tree was checked")
