"""`advreg_cli.figure`: the figure of stored results as a matplotlib object."""

from __future__ import annotations

import warnings
from pathlib import Path

from matplotlib.figure import Figure

from ..results.store import Results, find_results, load_results
from .draw import draw_figure
from .settings import figure_settings


def figure(result: Results | str | Path, *, out: str | Path = "outputs", **settings: object) -> Figure:
    """Draw stored results, and return the matplotlib figure. No file is written.

    The figure shows in a notebook, can be changed like any other, and keeps its style when it is saved.
    matplotlib's own settings stay as they are.

    Parameters
    ----------
    result : Results, str or Path
        A table from `run` or `load`, the name of one under `out`, or its folder.
    out : str or Path, default "outputs"
        The folder in which to look for a name.
    **settings
        Keys of a config's `figure` section, such as `y="risk - sigma2"` or `size=(3.25, 2.4)`. Each replaces the
        stored key, and None removes it.

    Returns
    -------
    matplotlib.figure.Figure
        Its `axes` are the panels, row by row.

    Raises
    ------
    InputError
        If there are no such results, or a setting is unknown, has a bad value or has no effect.

    Examples
    --------
    >>> import advreg_cli
    >>> results = advreg_cli.run({"data": {"model": "isotropic", "n": 20, "m": [10, 40, 80]}}, jobs=1)
    >>> drawn = advreg_cli.figure(results, y="risk - sigma2", size=(3.25, 2.4))
    >>> _ = drawn.axes[0].set_ylabel("excess risk")
    >>> drawn.savefig("excess.pdf")
    """
    results = result if isinstance(result, Results) else load_results(find_results([str(result)], Path(out))[0])
    drawn = draw_figure(results, figure_settings(results, replacements=settings))
    for note in drawn.notes:
        warnings.warn(f"{results.name}: {note}.", stacklevel=2)
    return drawn
