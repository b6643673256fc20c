"""Measuring text, breaking it into lines, and setting legends in as few rows as fit. Lengths are in pixels."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, cast

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.text import Text

from ..errors import InputError
from .fonts import find_fonts_for
from .legend import Entry
from .text import MATHEMATICS

# Where a line may break, from the best place to the worst: between words but not within "x = 1", between any
# words, and between letters. Mathematics is never broken.
_BREAKS = (
    re.compile(rf"(?:{MATHEMATICS.pattern}| = |\S)+ *"),
    re.compile(rf"(?:{MATHEMATICS.pattern}|\S)+ *"),
    re.compile(rf"{MATHEMATICS.pattern}|\\\$|."),
)
# The widths of a line's pieces add up to its own only roughly.
WRAPPING_SHARE = 0.97

Corner = Literal["lower center", "upper left"]


class Typesetter:
    """Fits text on one figure. `missing` collects the characters that no font has."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.missing = figure, ""
        self.has_broken_words = False
        # The renderer that will draw the PNG remembers what it has measured.
        canvas = figure.canvas
        self.renderer = canvas.get_renderer() if isinstance(canvas, FigureCanvasAgg) else RendererAgg(1, 1, figure.dpi)

    def pixels(self, points: float) -> float:
        return points * self.figure.dpi / 72

    def width(self, content: str, font: FontProperties) -> float:
        text = Text(text=content, fontproperties=font)
        text.set_figure(self.figure)
        self.missing += find_fonts_for(text)
        try:
            return text.get_window_extent(self.renderer).width
        except (ValueError, RecursionError) as error:
            cause = str(error).strip().splitlines()[-1].split(": ", 1)[-1].split("  (at char")[0]
            raise InputError(
                f"figure: the mathematics in {content!r} cannot be typeset: {cause[:80]}.",
                "matplotlib knows a part of TeX. Write \\$ for a dollar sign, and use single quotes in YAML.",
            ) from None

    def wrapped(self, content: str, font: FontProperties, room: float) -> str:
        """The text with line breaks, so that no line is wider than `room` unless a single formula is."""
        if not content or self.width(content, font) <= room:
            return content
        lines = []
        for paragraph in content.split("\n"):
            line, width = "", 0.0
            for piece in self._pieces(paragraph, font, room):
                # Pieces are measured apart, since parsing each longer line afresh would be slow.
                step = self.width(f"{piece}.", font) - self.width(".", font)
                if line and width + step > WRAPPING_SHARE * room:
                    lines.append(line.rstrip())
                    line, width = "", 0.0
                line, width = line + piece, width + step
            lines.append(line.rstrip())
        return "\n".join(lines)

    def _pieces(self, content: str, font: FontProperties, room: float, level: int = 0) -> Iterator[str]:
        """The largest pieces that fit on a line, each with the spaces after it."""
        for found in _BREAKS[level].finditer(content):
            if level + 1 < len(_BREAKS) and self.width(found[0].rstrip(), font) > room:
                self.has_broken_words |= level + 2 == len(_BREAKS) and found[0].isascii()
                yield from self._pieces(found[0], font, room, level + 1)
            else:
                yield found[0]

    def words(self, content: str) -> list[str]:
        return [found[0].rstrip() for found in _BREAKS[1].finditer(content)]

    def find_fonts(self, texts: Iterable[Text]) -> None:
        self.missing += "".join(map(find_fonts_for, texts))

    def fit(self, text: Text, content: str, room: float) -> bool:
        """Give a text this content, wrapped. Returns whether it fits."""
        font = text.get_fontproperties()
        text.set_text(self.wrapped(content, font, room))
        is_fit = not content or self.width(text.get_text(), font) <= room
        find_fonts_for(text)
        return is_fit

    def legend_width(self, entries: Sequence[Entry], columns: int) -> float:
        settings, font = matplotlib.rcParams, _legend_font()
        em = self.pixels(font.get_size_in_points())
        widths = [self.width(entry.text, font) for entry in entries]
        sample = settings["legend.handlelength"] + settings["legend.handletextpad"]
        gaps = (columns - 1) * settings["legend.columnspacing"] + 2 * settings["legend.borderpad"]
        return sum(column.max() for column in np.array_split(widths, columns)) + (columns * sample + gaps) * em

    def rows_of(self, entries: Sequence[Entry], room: float) -> list[list[Entry]]:
        """The entries in rows, each filled like a line of text."""
        rows: list[list[Entry]] = []
        for entry in entries:
            if rows and self.legend_width([*rows[-1], entry], len(rows[-1]) + 1) <= room:
                rows[-1].append(entry)
            else:
                rows.append([entry])
        return rows

    def legend_across(self, entries: Sequence[Entry], room: float) -> Legend:
        """A legend of the figure in as few rows as fit in `room`. Its place is left to the page."""
        entries = self._wrapped_entries(entries, room)
        counts = dict.fromkeys(math.ceil(len(entries) / rows) for rows in range(1, len(entries) + 1))
        columns = next((count for count in counts if self.legend_width(entries, count) <= room), 1)
        return self._legend(self.figure, entries, columns, "lower center")

    def legend_beside(self, axes: Axes, entries: Sequence[Entry], width: float, height: float) -> Legend:
        """A legend to the right of a panel, in as few columns as fit in `height`."""
        entries = self._wrapped_entries(entries, width)
        line = self.pixels(_legend_font().get_size_in_points()) * (1.1 + matplotlib.rcParams["legend.labelspacing"])
        legend = self._legend(axes, entries, min(math.ceil(len(entries) * line / height), len(entries)), "upper left")
        # A colour bar takes the place next to the panel.
        legend.set_bbox_to_anchor((1.4 if axes.child_axes else 1.02, 1))
        return legend

    def _wrapped_entries(self, entries: Sequence[Entry], room: float) -> list[Entry]:
        font = _legend_font()
        room -= self.legend_width([entries[0]._replace(text="")], 1)
        return [entry._replace(text=self.wrapped(entry.text, font, room)) for entry in entries]

    def _legend(self, parent: Figure | Axes, entries: Sequence[Entry], columns: int, corner: Corner) -> Legend:
        # A leading underscore would hide the entry.
        texts = [f" {entry.text}" if entry.text.startswith("_") else entry.text for entry in entries]
        samples = cast(list[Artist], [entry.sample for entry in entries])  # a tuple of artists serves as one
        legend = parent.legend(samples, texts, ncols=columns, loc=corner, borderaxespad=0)
        self.find_fonts(legend.get_texts())
        return legend


def _legend_font() -> FontProperties:
    return FontProperties(size=matplotlib.rcParams["legend.fontsize"])
