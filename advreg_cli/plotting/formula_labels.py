"""A formula of columns as the label of an axis: `risk - sigma2` reads "risk − σ²"."""

import ast
from collections.abc import Callable

from ..formulas import Formula
from .text import number

# How tightly each kind of expression binds. A looser one inside a tighter one needs brackets.
COMPARISON, SUM, PRODUCT, POWER, ATOM = range(5)
_OPERATORS = {ast.Add: ("+", SUM), ast.Sub: ("−", SUM), ast.Mult: ("×", PRODUCT), ast.Div: ("/", PRODUCT)}
_COMPARISONS = {ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"}


def formula_label(formula: Formula, label_of: Callable[[str], str]) -> str:
    """The formula with `label_of(name)` for each variable, and the usual signs for its operations."""

    def bracketed(node: ast.expr, binding: int) -> str:
        text, own_binding = written(node)
        return text if own_binding >= binding else f"({text})"

    def written(node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Constant(float(value)):
                return number(value, digits=15), ATOM
            case ast.Name("pi"):
                return r"$\pi$", ATOM
            case ast.Name(name):
                label = label_of(name)
                if label == "$m/n$":
                    return label, PRODUCT
                return label, POWER if " " in label or "^" in label else ATOM
            case ast.UnaryOp(ast.USub(), operand):
                return f"−{bracketed(operand, PRODUCT)}", SUM
            case ast.UnaryOp(_, operand):
                return written(operand)
            case ast.BinOp(base, ast.Pow(), exponent):
                power = bracketed(exponent, SUM)
                is_number = power.removeprefix("−").replace(".", "").isdecimal()
                below = bracketed(base, ATOM)
                if not is_number:
                    return f"{below}^{bracketed(exponent, ATOM)}", POWER
                # The exponent joins the base's own mathematics, so that it stands over a subscript.
                opened = below.removesuffix("$") if below.endswith("$") else f"{below}$"
                return f"{opened}^{{{power.replace('−', '-')}}}$", POWER
            case ast.BinOp(left, operator, right):
                sign, binding = _OPERATORS[type(operator)]
                return f"{bracketed(left, binding)} {sign} {bracketed(right, binding + 1)}", binding
            case ast.Compare(left, [comparison], [right]):
                return f"{bracketed(left, SUM)} {_COMPARISONS[type(comparison)]} {bracketed(right, SUM)}", COMPARISON
            case ast.Call(ast.Name("abs"), [argument]):
                return f"|{written(argument)[0]}|", ATOM
            case ast.Call(ast.Name("sqrt"), [argument]):
                return f"√{bracketed(argument, ATOM)}", POWER
            case ast.Call(ast.Name(function), arguments):
                return f"{function}({', '.join(written(argument)[0] for argument in arguments)})", ATOM
        raise AssertionError("the tree was checked")

    return written(formula.tree)[0]
