"""Finding installed fonts for the characters of a user's text, such as Chinese or Hindi."""

from collections.abc import Sequence
from functools import cache

from matplotlib import font_manager
from matplotlib.text import Text

from .text import MATHEMATICS, as_unicode, plain

MISSING_SIGN = "□"


def installed(families: Sequence[str]) -> list[str]:
    """Those of these font families that matplotlib can find."""
    names = {font.name.casefold() for font in font_manager.fontManager.ttflist} | font_manager.font_family_aliases
    return [family for family in families if family.casefold() in names]


def find_fonts_for(text: Text) -> str:
    """Add to a text the fonts that its characters need. Returns those that no font has, which become boxes."""
    content = text.get_text()
    if content.isascii() and content.replace("\n", "").isprintable():
        return ""
    families, missing = list(text.get_fontfamily()), ""
    candidates = [*families, *_all_families()]
    if MATHEMATICS.search(content):
        # Beside mathematics, matplotlib tries only the first font. If none will do alone, the mathematics is
        # written in plain characters.
        characters = set(MATHEMATICS.sub("", content)) - {"\n"}
        if family := next((name for name in candidates if all(_has(name, letter) for letter in characters)), None):
            text.set_fontfamily(list(dict.fromkeys([family, *families])))
            return ""
        content = plain(as_unicode(content))
    for character in dict.fromkeys(content.replace("\n", "")):
        family = next((name for name in (*families, *candidates) if _has(name, character)), None)
        if family is None:
            missing += character
        elif family not in families:
            families.append(family)
    text.set_fontfamily(families)
    text.set_text("".join(MISSING_SIGN if character in missing else character for character in content))
    return missing


def missing_characters_note(missing: str) -> list[str]:
    """A note on these characters, if there are any."""
    characters = "".join(dict.fromkeys(missing))
    if not characters:
        return []
    return [
        f"no installed font has the characters {characters[:20]}, so they are drawn as boxes. Install one that has, "
        "such as Noto Sans CJK or Noto Sans Devanagari, and delete fontlist-*.json in matplotlib's cache folder"
    ]


def _all_families() -> list[str]:
    # The "last resort" font has a box for every character.
    return sorted({font.name for font in font_manager.fontManager.ttflist if not font.name.startswith("Last Resort")})


def _has(family: str, character: str) -> bool:
    return ord(character) in _characters_of(_file_of(family))


def _file_of(family: str) -> str:
    """The family's most regular font. A generic name, such as `serif`, is matplotlib's to resolve."""
    fonts = [font for font in font_manager.fontManager.ttflist if font.name == family]
    if not fonts:
        return font_manager.findfont(font_manager.FontProperties(family=[family]))
    return min(fonts, key=lambda font: (font.style != "normal", font.weight not in (400, "normal"), font.fname)).fname


@cache
def _characters_of(file: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(file).get_charmap())
