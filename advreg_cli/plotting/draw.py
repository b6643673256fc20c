"""Draws a whole figure, at the largest type with which everything has room."""

import math
from collections.abc import Iterator
from typing import NamedTuple, cast

import matplotlib
from matplotlib.rcsetup import cycler

from ..config.figure import Figure
from ..config.figure_style import COLORS_KEY, Style
from ..errors import InputError
from ..results.store import Results
from .fonts import installed, missing_characters_note
from .layout import Cell, Layout, lay_out
from .legend import curve_entries, explanations
from .looks import Looks, has_one_legend, labels_of
from .page import PageLayout
from .panel import PanelPainter, Sign
from .settings import figure_settings
from .style import FONT_SIZE, FONTS, PALETTE, current_setting, house_style
from .styled_figure import StyledAxes, StyledFigure
from .text import as_unicode
from .typesetting import Typesetter

# Without `size`: the inches for a panel with its labels, by the number of columns.
PANEL_INCHES = {1: (5.2, 3.5), 2: (3.7, 2.9), 3: (3.0, 2.4)}
# With `size`: font sizes, each with the least inches that it must leave for a side of a panel.
FONT_SIZES = {10: 2.4, 9: 1.6, 8: 0.9, 7: 0.55, 6: 0.25}
# A figure narrower than this many inches gets twice the pixels to the inch.
NARROW_INCHES = 4.5
MOST_PIXELS = 150_000_000
GENERIC_FONTS = ("font.serif", "font.sans-serif", "font.monospace")
# Lengths in points at the default font size. They shrink and grow with the type.
SCALED_SETTINGS = (
    *("lines.linewidth", "lines.markersize", "axes.linewidth", "axes.labelpad", "axes.titlepad"),
    *(f"{axis}tick.{name}" for axis in "xy" for name in ("major.size", "major.width", "major.pad")),
    *(f"{axis}tick.{name}" for axis in "xy" for name in ("minor.size", "minor.width")),
)


class _Attempt(NamedTuple):
    size: tuple[float, float]
    font_size: float
    least_panel_inches: float


def draw_figure(results: Results, settings: Figure | None = None) -> StyledFigure:
    """Draw stored results.

    Parameters
    ----------
    results : Results
        A stored table of any format.
    settings : Figure, optional
        Default: the `figure` section that is stored with the results.

    Returns
    -------
    StyledFigure
        Laid out, and ready to be saved.

    Raises
    ------
    InputError
        If the settings cannot be used, or if their `size` has no room for the figure in legible type.
    """
    settings = settings or figure_settings(results)
    layout = lay_out(results, settings)
    attempts = list(_attempts(layout))
    for attempt in attempts:
        style, notes = _style(settings.style, attempt)
        with house_style(style):
            figure, page = _compose(layout, attempt.size, style)
        has_whole_words = not page.has_broken_words or attempt == attempts[-1]
        if page.panel_inches >= attempt.least_panel_inches and has_whole_words:
            figure.notes = [*notes, *missing_characters_note(page.missing)]
            return figure
    width, height = attempts[-1].size
    raise InputError(
        f"figure: at {width:.3g} × {height:.3g} inches there is no room for its panels, labels and legend in "
        f"{attempts[-1].font_size:g}-point type.",
        "Give a larger `size`, shorter labels, or fewer panels and curves with `where`.",
    )


def _attempts(layout: Layout) -> Iterator[_Attempt]:
    """With a given size, ever smaller type. Without one, ever larger pages."""
    size, given_font = layout.settings.size, layout.settings.style.get("font.size")
    least = min(FONT_SIZES.values())
    if size is None:
        font_size = float(str(given_font or FONT_SIZE))
        width, height = _natural_size(layout, font_size)
        for growth, least_inches in ((1, 1.3), (1.4, 1.3), (2, least)):
            yield _Attempt((growth * width, growth * height), font_size, least_inches)
    elif given_font:
        yield _Attempt(size, float(str(given_font)), least)
    else:
        rows, columns = layout.shape
        room = min(size[0] / columns, size[1] / rows)
        # Labels take a good part of that room, so larger type need not be tried.
        fonts = {font: inches for font, inches in FONT_SIZES.items() if inches + 0.06 * font <= room or inches == least}
        yield from (_Attempt(size, font, inches) for font, inches in fonts.items())


def _natural_size(layout: Layout, font_size: float) -> tuple[float, float]:
    """Room for the panels, and for the legends as judged by their letters."""
    rows, columns = layout.shape
    growth = max(font_size / FONT_SIZE, 1)
    width, height = (growth * inches for inches in PANEL_INCHES[min(columns, 3)])
    em = font_size / 72
    labels = [as_unicode(label) for label in labels_of(layout.cells) if label]
    entry_width = em * (3.5 + 0.45 * min(max(map(len, labels), default=0), 40))
    lines = 1 + len(layout.remarks) + len(layout.title.splitlines())
    if has_one_legend(layout.cells, len(layout.settings.style.get(COLORS_KEY, PALETTE))):
        lines += math.ceil(len(labels) / max(columns * width // entry_width, 1))
    else:
        width += 0.7 * entry_width
    return round(columns * width, 1), round(rows * height + 1.4 * em * lines, 1)


def _style(given: Style, attempt: _Attempt) -> tuple[dict[str, object], list[str]]:
    """The matplotlib settings of an attempt, and notes on those that cannot be met."""
    scale = attempt.font_size / FONT_SIZE
    with house_style():
        defaults = {key: current_setting(key) for key in (*SCALED_SETTINGS, *GENERIC_FONTS, "figure.dpi")}
    style: dict[str, object] = {key: scale * defaults[key] for key in SCALED_SETTINGS}
    # A fixed height for titles saves matplotlib from measuring each axis once more.
    style |= {"font.size": attempt.font_size, "axes.titley": 1.0}
    if attempt.size[0] < NARROW_INCHES:
        style["figure.dpi"] = 2 * defaults["figure.dpi"]
    style |= {key: value for key, value in given.items() if key != COLORS_KEY}
    if COLORS_KEY in given:
        style[COLORS_KEY] = cycler(color=given[COLORS_KEY])

    notes = []
    read = {str(key): value for key, value in matplotlib.RcParams(style).items()}
    generic = [key for key in GENERIC_FONTS if key in given]
    # Naming the fonts of a generic family implies that family.
    if asked := read.get("font.family", [key.removeprefix("font.") for key in generic[:1]]):
        found = installed(asked)
        style["font.family"] = [*found, *FONTS]
        if not found:
            notes.append(f"the font {asked[0]} is not installed, so STIX stands in")
        elif "mathtext.fontset" not in given and "sans" in found[0].casefold():
            style["mathtext.fontset"] = "dejavusans"
    for key in generic:
        style[key] = [*read[key], *defaults[key]]
        if read[key] and not installed(read[key]):
            notes.append(f"the font {read[key][0]} is not installed, so another stands in")

    dpi = max(float(read.get(key, 0)) for key in ("figure.dpi", "savefig.dpi")) or defaults["figure.dpi"]
    if math.prod(attempt.size) * dpi**2 > MOST_PIXELS:
        raise InputError(
            f"figure: at {dpi:g} dots to the inch it would pass the limit of {MOST_PIXELS:,} pixels.",
            "Give a smaller `size`, or lower `savefig.dpi` under `style`.",
        )
    return style, notes


def _compose(layout: Layout, size: tuple[float, float], style: dict[str, object]) -> tuple[StyledFigure, PageLayout]:
    figure, looks = StyledFigure(size, style), Looks(layout.cells)
    grid, setter = figure.add_gridspec(*layout.shape), Typesetter(figure)
    signs: set[Sign] = set()
    for cell in layout.cells:
        axes = cast(StyledAxes, figure.add_subplot(grid[cell.row, cell.column], axes_class=StyledAxes))
        painter = PanelPainter(axes, cell, looks)
        painter.paint()
        signs |= painter.signs
        _label(axes, cell, layout.cells)
        if not looks.is_shared and (entries := curve_entries([cell], looks)):
            width, height = figure.bbox.width / grid.ncols, figure.bbox.height / grid.nrows
            setter.legend_beside(axes, entries, 0.55 * width, 0.75 * height)

    if layout.title:
        figure.suptitle(layout.title)
    footnote = figure.text(0.5, 0, " ".join(layout.remarks), ha="center", va="bottom")
    curves = curve_entries(layout.cells, looks) if looks.is_shared else []
    page = PageLayout(curves, explanations(layout, looks, signs), footnote)
    page.missing = setter.missing
    figure.set_layout_engine(page)
    page.execute(figure)
    return figure, page


def _label(axes: StyledAxes, cell: Cell, cells: list[Cell]) -> None:
    """In a grid, a label that a whole row or column shares stands once, on its edge."""
    in_row = [other for other in cells if other.row == cell.row]
    in_column = [other for other in cells if other.column == cell.column]
    if cell.title:
        axes.set_title(cell.title)
    if cell is in_column[-1] or any(other.xlabel != cell.xlabel for other in in_column):
        axes.set_xlabel(cell.xlabel)
    if cell is in_row[0] or any(other.ylabel != cell.ylabel for other in in_row):
        axes.set_ylabel(cell.ylabel)
