"""Places the panels, the heading and the legends on the page, so that none overlaps another.

It does the work of matplotlib's constrained layout in one pass rather than two, and also wraps labels to the size
of their panels and knows when there is no room.
"""

import math
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from ..array_types import Matrix
from .legend import Entry
from .typesetting import Typesetter

# In units of the font size: around the page, and between its parts.
MARGIN, GAP = 0.35, 0.6
# Labels and ticks follow the size of their panel, which follows them in turn. This settles in a pass or two.
MOST_PASSES = 6
# Words under a panel that do not fit side by side are turned by this many degrees.
SLANT = 40


class _Wrapping(NamedTuple):
    """A text's content as it was given, and as it was last wrapped."""

    given: str
    wrapped: str


class PageLayout(LayoutEngine):
    """The layout engine of advreg's figures. It runs again whenever one is drawn, so later changes find room too.

    Parameters
    ----------
    curves, explanations : list of Entry
        The two parts of the legend under the panels. They share a row if they fit in one.
    footnote : Text
        What stands under them.

    Attributes
    ----------
    panel_inches : float
        The shorter side of a panel after the last run; 0 if something did not fit.
    missing : str
        The characters that no font has.
    """

    _adjust_compatible = True
    _colorbar_gridspec = True

    def __init__(self, curves: list[Entry], explanations: list[Entry], footnote: Text) -> None:
        super().__init__()
        self.curves, self.explanations, self.footnote = curves, explanations, footnote
        self.panel_inches, self.missing, self.has_broken_words = 0.0, "", False
        self._legends: list[Legend] = []
        self._width = math.nan
        self._wrappings: dict[Text, _Wrapping] = {}
        self._is_fit = True
        self._font_size: float = matplotlib.rcParams["font.size"]

    def set(self) -> None:
        """There are no options."""

    def execute(self, fig: Figure) -> None:
        setter = Typesetter(fig)
        em = setter.pixels(self._font_size)
        self._is_fit = True
        page = fig.bbox.padded(-MARGIN * em)
        top = self._place_heading(setter, page, GAP * em)
        bottom = self._place_legends(setter, page, GAP * em)
        self._place_panels(setter, Bbox.from_extents(page.x0, bottom, page.x1, top), em)
        self.missing += setter.missing
        self.has_broken_words = setter.has_broken_words

    def _wrap(self, setter: Typesetter, text: Text, room: float) -> bool:
        """Wrap a text afresh, unless the user has replaced it since. Returns whether it fits."""
        last = self._wrappings.get(text)
        given = last.given if last and last.wrapped == text.get_text() else text.get_text()
        is_fit = setter.fit(text, given, room)
        self._wrappings[text] = _Wrapping(given, text.get_text())
        return is_fit

    def _place_heading(self, setter: Typesetter, page: Bbox, gap: float) -> float:
        """Returns the height below which the page is free."""
        figure = setter.figure
        heading = next((text for text in figure.texts if text.get_text() == figure.get_suptitle()), None)
        if heading is None or not heading.get_text():
            return page.y1
        self._is_fit &= self._wrap(setter, heading, page.width)
        heading.set_y(page.y1 / figure.bbox.height)
        return heading.get_window_extent(setter.renderer).y0 - gap

    def _place_legends(self, setter: Typesetter, page: Bbox, gap: float) -> float:
        """Stack the footnote and the legends from the bottom. Returns the height above which the page is free."""
        figure, level = setter.figure, page.y0
        if self.footnote.get_text() and self.footnote.get_visible():
            self._is_fit &= self._wrap(setter, self.footnote, page.width)
            self.footnote.set_y(level / figure.bbox.height)
            level = self.footnote.get_window_extent(setter.renderer).y1 + gap / 3
        if figure.get_figwidth() != self._width:
            self._make_legends(setter, page.width)
        for legend in reversed(self._legends):
            if legend in figure.legends and legend.get_visible():
                legend.set_bbox_to_anchor((0.5, level / figure.bbox.height))
                box = legend.get_window_extent(setter.renderer)
                self._is_fit &= box.width <= figure.bbox.width
                level = box.y1 - gap / 4  # its own padding parts it from the next
        return level + 3 * gap / 4 if level > page.y0 else level

    def _make_legends(self, setter: Typesetter, room: float) -> None:
        figure = setter.figure
        self._width = figure.get_figwidth()
        if any(legend not in figure.legends for legend in self._legends):  # the user has taken over
            return
        for legend in self._legends:
            legend.remove()
        together = [*self.curves, *self.explanations]
        if together and setter.legend_width(together, len(together)) <= room:
            legends = [together]
        else:
            legends = [self.curves, *setter.rows_of(self.explanations, room)]
        self._legends = [setter.legend_across(entries, room) for entries in legends if entries]

    def _place_panels(self, setter: Typesetter, area: Bbox, em: float) -> None:
        figure = setter.figure
        panels = [axes for axes in figure.axes if axes.get_subplotspec() and axes.get_visible()]
        self.panel_inches = 0.0
        if not panels:
            return
        shape = _grid_shape(panels[0])
        # The room that labels take to the left and right of each column, and above and below each row.
        beside, around = np.zeros((2, shape[1])), np.zeros((2, shape[0]))
        # A first guess, so that the ticks and line breaks of the first pass mostly stand.
        usual_beside, usual_around = em * np.array([[3.6], [0]]), em * np.array([[1], [3]])
        if not _arrange(figure, area, beside + usual_beside, around + usual_around, GAP * em):
            _arrange(figure, area, beside, around, 0)
        measured = None
        for _ in range(MOST_PASSES):
            labels_fit = [self._fit_labels(setter, axes, em, spare=2 * around.min()) for axes in panels]
            if (state := [_state(axes) for axes in panels]) == measured:
                if self._is_fit and all(labels_fit):
                    self.panel_inches = min(panels[0].bbox.size) / figure.dpi
                return
            measured = state
            for axes in panels:
                _make_room(axes, setter, beside, around)
            if not _arrange(figure, area, beside, around, GAP * em):
                return

    def _fit_labels(self, setter: Typesetter, axes: Axes, em: float, spare: float) -> bool:
        """A y label may be `spare` longer than its panel, since it runs beside the title and the ticks."""
        width, height = axes.bbox.size
        titles = [child for child in axes.get_children() if isinstance(child, Text) and child not in axes.texts]
        rooms = [(title, width + GAP * em) for title in titles if title.get_text()]
        rooms += [(axes.xaxis.label, width + GAP * em), (axes.yaxis.label, height + max(spare, GAP * em))]
        rooms += [(bar.yaxis.label, height + GAP * em) for bar in axes.child_axes]
        fits = [self._wrap(setter, text, room) for text, room in rooms]
        return _fit_words(setter, axes, em) and all(fits)


def _fit_words(setter: Typesetter, axes: Axes, em: float) -> bool:
    """Words on the x axis stand side by side, on up to three lines, or else at a slant."""
    words: list[str] = getattr(axes, "categories", [])
    if not words:
        return True
    font, room = axes.get_xticklabels()[0].get_fontproperties(), axes.bbox.width / len(words)
    widest = max(setter.width(word, font) for text in words for word in setter.words(text))
    lines = [setter.wrapped(text, font, room - em / 2) for text in words] if widest <= room - em / 2 else []
    if lines and max(line.count("\n") for line in lines) < 3:
        axes.set_xticks(range(len(words)), lines, rotation=0, ha="center", va="top")
        is_fit = True
    else:
        is_upright = room * math.sin(math.radians(SLANT)) < 1.6 * em
        angle, height = (90, "center") if is_upright else (SLANT, "top")
        axes.set_xticks(range(len(words)), words, rotation=angle, rotation_mode="anchor", ha="right", va=height)
        is_fit = room >= 1.2 * em
    setter.find_fonts(axes.get_xticklabels())
    return is_fit


def _grid_shape(axes: Axes) -> tuple[int, int]:
    spec = axes.get_subplotspec()
    return spec.get_topmost_subplotspec().get_gridspec().get_geometry() if spec else (1, 1)


def _state(axes: Axes) -> tuple[object, ...]:
    """All that the room for a panel's labels depends on."""
    texts = [child.get_text() for child in axes.get_children() if isinstance(child, Text)]
    axis_texts = [(axis.label.get_text(), list(axis.get_majorticklocs())) for axis in (axes.xaxis, axes.yaxis)]
    # What is anchored inside a panel, and reaches out of it, moves with its size.
    is_anchored = axes.get_legend() or axes.child_axes or getattr(axes, "categories", None)
    return texts, axis_texts, [round(side / 3) for side in axes.bbox.size] if is_anchored else None


def _make_room(axes: Axes, setter: Typesetter, beside: Matrix, around: Matrix) -> None:
    """Widen the room of the panel's row and column to hold its labels."""
    spec, inner = axes.get_subplotspec(), axes.bbox
    outer = axes.get_tightbbox(setter.renderer, for_layout_only=True)
    if spec is None or outer is None:
        return
    rows, columns = spec.get_topmost_subplotspec().rowspan, spec.get_topmost_subplotspec().colspan
    beside[0, columns[0]] = max(beside[0, columns[0]], inner.x0 - outer.x0)
    beside[1, columns[-1]] = max(beside[1, columns[-1]], outer.x1 - inner.x1)
    around[0, rows[0]] = max(around[0, rows[0]], outer.y1 - inner.y1)
    around[1, rows[-1]] = max(around[1, rows[-1]], inner.y0 - outer.y0)


def _arrange(figure: Figure, area: Bbox, beside: Matrix, around: Matrix, gap: float) -> bool:
    """Give all panels one size, as large as the room for labels allows. Returns whether any is left."""
    left, right = area.x0 + beside[0, 0], area.x1 - beside[1, -1]
    top, bottom = area.y1 - around[0, 0], area.y0 + around[1, -1]
    columns, rows = beside.shape[1], around.shape[1]
    between_columns = (beside[1, :-1] + beside[0, 1:]).max(initial=0) + gap
    # A title should stand nearer to its own panel than to the one above, but low rows cannot spare much.
    row_gap = min(1.5 * gap, area.height / rows / 25)
    between_rows = (around[1, :-1] + around[0, 1:]).max(initial=0) + row_gap
    width = (right - left - (columns - 1) * between_columns) / columns
    height = (top - bottom - (rows - 1) * between_rows) / rows
    if min(width, height) < figure.dpi / 10:
        return False
    page_width, page_height = figure.bbox.size
    figure.subplots_adjust(
        left / page_width,
        bottom / page_height,
        right / page_width,
        top / page_height,
        wspace=between_columns / width,
        hspace=between_rows / height,
    )
    return True
