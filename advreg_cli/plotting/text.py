"""Label text in matplotlib's markup, where mathematics stands between dollar signs."""

import math
import re
import unicodedata

# A stretch of mathematics. A dollar sign after a backslash is an ordinary character.
MATHEMATICS = re.compile(r"(?<!\\)\$(.*?)(?<!\\)\$")

_SIGNS = {"ell": "ℓ", "infty": "∞", "times": "×", "cdot": "·", "sqrt": "√", "pm": "±", "leq": "≤", "geq": "≥"}
_FONT_COMMANDS = ("mathrm", "mathbf", "mathit", "mathcal", "text", "left", "right")
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def plain(text: object) -> str:
    """Escape a user's text, so that no part of it becomes mathematics."""
    return str(text).replace("$", r"\$")


def users_text(text: str, is_math: bool) -> str:
    """A user's title or label. With `math: true`, whatever stands between two dollar signs is mathematics."""
    is_paired = "$" not in MATHEMATICS.sub("", text).replace(r"\$", "")
    return text if is_math and is_paired else plain(text)


def number(value: float, digits: int = 3) -> str:
    """A number to so many significant digits. Whole numbers below a million keep all of theirs."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == round(value) and abs(value) < 1e6:
        return str(round(value)).replace("-", "−")
    rounded = float(f"{value:.{digits}g}")
    if 1e-4 <= abs(rounded) < 1e6:
        return f"{rounded:.15g}".replace("-", "−")
    return scientific(value, digits)


def scientific(value: float, digits: int) -> str:
    """A number as a multiple of a power of ten."""
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    factor = f"{float(mantissa):.15g}"
    if factor in ("1", "-1"):
        return f"${factor.removesuffix('1')}10^{{{int(exponent)}}}$"
    return rf"${factor}{{\times}}10^{{{int(exponent)}}}$"


def digits_to_tell_apart(values: list[float], fewest: int = 3) -> int:
    """The fewest significant digits at which no two of these numbers read the same."""
    count = len(set(values))
    return next((digits for digits in range(fewest, 17) if len({f"{v:.{digits}g}" for v in values}) == count), 17)


def as_unicode(label: str) -> str:
    """A label as plain text, for tables and messages: `$\\ell_{2}$ attack` becomes `ℓ₂ attack`."""
    return MATHEMATICS.sub(lambda found: _unicode_of_tex(found[1]), label).replace(r"\$", "$")


def _unicode_of_tex(tex: str) -> str:
    tex = re.sub(r"\\hat\s*\{?(\\?[A-Za-z]+)\}?", "\\1\u0302", tex)
    tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", tex)
    tex = re.sub(r"\\sqrt\{([^{}]{2,})\}", r"√(\1)", tex)
    tex = re.sub(r"\\([A-Za-z]+)", lambda found: _symbol(found[1]), tex)
    tex = re.sub(r"\\[,; ]", " ", tex).replace(r"\|", "‖")
    tex = re.sub(r"_(\{\d+\}|\d)", lambda found: found[1].translate(_LOWERED), tex)
    tex = re.sub(r"\^(\{-?\d+\}|\d)", lambda found: found[1].translate(_RAISED), tex)
    return re.sub(r"[{}]", "", tex).replace("_∞", "∞").replace("-", "−")


def _symbol(command: str) -> str:
    if command in _FONT_COMMANDS:
        return ""
    case = "CAPITAL" if command[0].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {command.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        return _SIGNS.get(command, command)
