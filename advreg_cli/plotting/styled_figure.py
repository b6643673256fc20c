"""A matplotlib figure that keeps its style after it has left advreg's hands."""

from __future__ import annotations

import functools
import io
from collections.abc import Callable, Mapping, Sequence
from typing import Concatenate, ParamSpec, TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from .style import house_style

A = TypeVar("A", bound=Artist)
P = ParamSpec("P")
R = TypeVar("R")

# A notebook shows the figure at this many screen pixels to the inch.
SCREEN_DPI = 120


def _in_style(method: Callable[Concatenate[A, P], R]) -> Callable[Concatenate[A, P], R]:
    """Run a method of a figure, or of its axes, under the figure's own matplotlib settings."""

    @functools.wraps(method)
    def styled(artist: A, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with house_style(getattr(artist.figure, "style", None)):
            return method(artist, *args, **kwargs)

    return styled


class StyledAxes(Axes):
    """Axes on which later titles, legends and notes get the figure's font."""

    # The names under x = 0, 1, ..., if x has words as its values. The page wraps or turns them to fit.
    categories: Sequence[str] = ()

    annotate = _in_style(Axes.annotate)
    legend = _in_style(Axes.legend)  # type: ignore[assignment]
    set_title = _in_style(Axes.set_title)
    text = _in_style(Axes.text)


class StyledFigure(Figure):
    """A figure that is drawn and saved under its own matplotlib settings, whatever those of the process.

    Attributes
    ----------
    style : mapping
        Its changes to advreg's settings.
    notes : list of str
        What it could not show as asked.
    """

    draw = _in_style(Figure.draw)
    legend = _in_style(Figure.legend)  # type: ignore[assignment]
    savefig = _in_style(Figure.savefig)
    suptitle = _in_style(Figure.suptitle)
    text = _in_style(Figure.text)

    def __init__(self, size: tuple[float, float], style: Mapping[str, object]) -> None:
        super().__init__(figsize=size)
        self.style = style
        self.notes: list[str] = []
        FigureCanvasAgg(self)

    def tight_layout(self, **options: object) -> None:
        """Fit the panels around their labels. matplotlib's own method would put them over the legend."""
        if engine := self.get_layout_engine():
            engine.execute(self)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """What a notebook shows, also where pyplot has not been imported."""
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue(), {"width": round(self.get_figwidth() * SCREEN_DPI)}
