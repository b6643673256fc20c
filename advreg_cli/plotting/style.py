"""The look of every figure, and saving one with the same bytes each time."""

import io
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from ..atomic_write import replacing
from .fonts import find_fonts_for, missing_characters_note

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
# STIX is the Times of most journals, and has matching mathematics. It comes with matplotlib, as does DejaVu Sans,
# which supplies further characters but takes five times as long to embed in a PDF.
FONTS = ["STIXGeneral", "DejaVu Sans"]
FONT_SIZE = 10.0
SETTINGS = {
    "font.family": FONTS,
    "font.size": FONT_SIZE,
    "mathtext.fontset": "stix",
    "figure.titlesize": "medium",
    "axes.titlesize": "medium",
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.borderpad": 0.2,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 1.7,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 1.1,
    "lines.markersize": 4.2,
    "figure.dpi": 200,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.hashsalt": "advreg",
}
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}

# matplotlib has one set of settings for the whole process, so threads take turns with it.
_settings_lock = threading.RLock()
# The changes of each block that is open, from the outermost in.
_open_styles: list[Mapping[str, object] | None] = []


def current_setting(key: str) -> Any:
    """A matplotlib setting by a name that is made at run time, which its own types do not allow for."""
    return cast(Mapping[str, Any], matplotlib.rcParams)[key]


@contextmanager
def house_style(changes: Mapping[str, object] | None = None) -> Iterator[None]:
    """advreg's matplotlib settings, with `changes`. They hold only inside the block, whatever the user's own."""
    with _settings_lock:
        if _open_styles and _open_styles[-1] is changes:
            yield
            return
        with matplotlib.style.context(["default", SETTINGS | dict(changes or {})]):
            _open_styles.append(changes)
            try:
                yield
            finally:
                _open_styles.pop()


def save_figure(figure: Figure, paths: Sequence[Path]) -> list[str]:
    """Write a figure in the format of each path's suffix. Returns notes on characters that no font could show."""
    missing = "".join(map(find_fonts_for, figure.findobj(Text)))
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    write_figure(figure, paths)
    return missing_characters_note(missing)


def write_figure(figure: Figure, paths: Sequence[Path]) -> None:
    """Write a figure that has been laid out, in the format of each path's suffix."""
    kinds = [path.suffix[1:].casefold() for path in paths]
    contents = figure_files(figure, kinds)
    for path, kind in zip(paths, kinds, strict=True):
        with replacing(path) as file:
            file.write(contents[kind])


def figure_files(figure: Figure, kinds: Sequence[str]) -> dict[str, bytes]:
    """The content of a file in each format. The figure has been laid out, and is not laid out again for each."""
    with house_style():
        figure.set_layout_engine(None)
    contents = {}
    for kind in kinds:
        file = io.BytesIO()
        figure.savefig(file, format=kind, metadata=UNDATED[kind])
        contents[kind] = file.getvalue()
    return contents
