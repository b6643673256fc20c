"""The look of every figure, and saving one with the same bytes each time."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import matplotlib.style
from matplotlib.figure import Figure

from ..atomic_write import replacing

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "osD^vP<X>*hp"
UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
SETTINGS = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "legend.handlelength": 1.7,
    "lines.linewidth": 1.2,
    "lines.markersize": 3,
    "pdf.fonttype": 42,
    "savefig.dpi": 170,
    "svg.hashsalt": "advreg",
}


class Look(NamedTuple):
    color: Any
    marker: str


def looks(labels: Sequence[str], *, ramp: bool) -> dict[str, Look]:
    """A ramp suits many curves that differ in one number."""
    shades = matplotlib.colormaps["viridis"]
    colors = [shades(0.88 * index / max(len(labels) - 1, 1)) for index in range(len(labels))] if ramp else PALETTE
    return {label: Look(color, marker) for label, color, marker in zip(labels, cycle(colors), cycle(MARKERS))}


@contextmanager
def house_style() -> Iterator[None]:
    """Holds only inside the block, whatever the user's own matplotlib settings."""
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def save_figure(figure: Figure, paths: Sequence[Path]) -> None:
    figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
    figure.set_layout_engine(None)  # laid out once, not again for each format
    for path in paths:
        kind = path.suffix[1:].casefold()
        with replacing(path) as file:
            figure.savefig(file, format=kind, metadata=UNDATED[kind])
