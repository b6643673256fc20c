"""`figure.style`: the matplotlib settings that a config may change.

They are listed one by one, because others run LaTeX, import modules, evaluate text or open files, and because a
setting that advreg's figures never read would be accepted to no effect.
"""

import math
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from ..errors import InputError, suggest

# As typed. matplotlib reads numbers, truth values and colours from text.
StyleValue: TypeAlias = str | list[str]
Style: TypeAlias = dict[str, StyleValue]

COLORS_KEY = "axes.prop_cycle"
_TICK_SETTINGS = (
    "color labelcolor labelsize direction major.size major.width major.pad minor.size minor.width minor.visible"
)
_SETTINGS_BY_GROUP = {
    "font": "family size style weight serif sans-serif monospace",
    "mathtext": "fontset default",
    "text": "color",
    "figure": "facecolor titlesize titleweight dpi",
    "axes": "prop_cycle facecolor edgecolor linewidth axisbelow grid grid.axis labelcolor labelpad labelsize "
    "labelweight titlecolor titlelocation titlepad titlesize titleweight "
    "spines.left spines.right spines.top spines.bottom",
    "grid": "alpha color linestyle linewidth",
    "xtick": f"top bottom {_TICK_SETTINGS}",
    "ytick": f"left right {_TICK_SETTINGS}",
    "lines": "linewidth markersize",
    "legend": "fontsize labelcolor frameon framealpha facecolor edgecolor fancybox borderpad labelspacing "
    "handlelength handletextpad columnspacing markerscale",
    "image": "cmap",
    "savefig": "dpi facecolor transparent",
    "pdf": "fonttype",
    "svg": "fonttype",
}
STYLE_KEYS = tuple(f"{group}.{name}" for group, names in _SETTINGS_BY_GROUP.items() for name in names.split())
# The range of each number. Those not listed are lengths in points.
_RANGES = {"savefig.dpi": (30, 1200), "figure.dpi": (30, 1200), "grid.alpha": (0, 1), "legend.framealpha": (0, 1)}
_FONT_SIZES, _FONT_WEIGHTS, _LENGTHS = (4, 72), (100, 900), (0, 72)


def read_style(given: object) -> Style:
    """Check a `style`, and return it with one dotted key for each setting."""
    if not isinstance(given, Mapping):
        raise ValueError("expected matplotlib settings, such as {font.size: 8}")
    style = dict(_flattened(given))
    for key, value in style.items():
        if key not in STYLE_KEYS:
            hint = "For mathematics in labels, set `math: true`." if "tex" in key else suggest(key, STYLE_KEYS)
            raise InputError(f"{key} is not one of the settings of appearance that `style` takes", hint)
        if key == COLORS_KEY:
            _check_colors(value)
        else:
            _check_value(key, value)
    return style


def _flattened(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, StyleValue]]:
    """`--set figure.style.font.size=8` arrives as {font: {size: 8}}."""
    for name, value in settings.items():
        key = prefix + name.strip().casefold()
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{key}.")
        elif isinstance(value, list):
            yield key, [str(item) for item in value]
        elif value is None:
            raise InputError(f"{key} has no value", "Put a colour such as '#333333' in quotes.")
        else:
            yield key, str(value)


def _check_colors(colors: StyleValue) -> None:
    """matplotlib would evaluate a text such as `cycler(...)`, so only a list is taken."""
    from matplotlib.colors import is_color_like

    if not isinstance(colors, list) or not colors or not all(map(is_color_like, colors)):
        raise InputError(f"{COLORS_KEY} takes a list of colours", "For example: [black, '#D55E00', teal]")


def _check_value(key: str, value: StyleValue) -> None:
    import matplotlib

    try:
        (read,) = matplotlib.RcParams({key: value}).values()
    except (ValueError, TypeError) as error:
        raise InputError(f"{key} cannot be {value!r}", str(error).removeprefix(f"Key {key}: ") + ".") from None
    if key == "image.cmap" and read not in matplotlib.colormaps:
        raise InputError(f"there is no colour map {read!r}", suggest(read, matplotlib.colormaps))
    if key == "mathtext.fontset" and read == "custom":
        raise InputError(f"{key} cannot be 'custom'", "Choose from: stix, stixsans, cm, dejavusans, dejavuserif.")
    if key == "font.style" and read not in ("normal", "italic", "oblique"):
        raise InputError(f"{key} cannot be {value!r}", "Choose from: normal, italic, oblique.")
    if isinstance(read, int | float) and not isinstance(read, bool):
        low, high = _range_of(key)
        if math.isnan(read) or not low <= read <= high:
            raise InputError(f"{key} must lie between {low} and {high}, but it is {read:g}")


def _range_of(key: str) -> tuple[int, int]:
    if key.endswith(("font.size", "fontsize", "labelsize", "titlesize")):
        return _FONT_SIZES
    return _FONT_WEIGHTS if key.endswith("weight") else _RANGES.get(key, _LENGTHS)
