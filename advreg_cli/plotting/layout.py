"""From a figure's settings and a table to a grid of panels with their numbers and words. Nothing is drawn here."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from string import ascii_lowercase

import numpy as np

from ..array_types import Vector
from ..config.figure import Figure, Layer, Panel
from ..errors import InputError
from ..results.curves import Rows
from ..results.store import Results
from .curves import CurveRows, curve_keys, layer_axes, layer_rows, name_curves, split_layer
from .defaults import Facet, default_facets, variables_of
from .labels import ESTIMATOR_KEYS, Namer, axis_label, quantity_label
from .series import Curve, HeatMap, read_curve, read_heat_map, spread_level_parts

MOST_PANELS = 64
MOST_CURVES = 24
# Where advreg arranges the figure: as many curves in a panel as the palette has colours, and at most so many
# columns and rows of panels.
MOST_CURVES_BY_DEFAULT = 8
MOST_COLUMNS, MOST_ROWS = 3, 6
# In a figure of a given size, each panel that advreg adds needs this many inches, and the legend takes about one.
PANEL_ROOM = (1.6, 1.2)
# With any of these, the user has arranged the figure.
ARRANGING_KEYS = frozenset({"x", "heat", "layers", "panels", "rows", "columns"})


@dataclass
class Cell:
    """One panel, at its place in the grid."""

    settings: Panel
    row: int = 0
    column: int = 0
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    curves: list[Curve] = field(default_factory=list)
    heat_maps: list[HeatMap] = field(default_factory=list)
    # The names at x = 0, 1, ..., if x has words as its values.
    categories: list[str] = field(default_factory=list)
    is_ratio_axis: bool = False
    # Whether x is set by the config, and whether y lies between 0 and about 1.
    is_key_axis: bool = True
    is_share: bool = False
    # The x at which m = n, if there is one.
    threshold: float | None = None

    @property
    def is_empty(self) -> bool:
        return not self.curves and not self.heat_maps

    def positions(self) -> Vector:
        """Each x at which something is drawn, in rising order."""
        parts = [points.x for curve in self.curves for points in curve.parts.values()]
        positions = np.unique(np.concatenate([np.empty(0), *parts, *(heat.x for heat in self.heat_maps)]))
        return positions[np.isfinite(positions)]


@dataclass
class Layout:
    """A whole figure. `remarks` are sentences on what it tunes or leaves out, to be printed under it."""

    settings: Figure
    title: str
    cells: list[Cell]
    remarks: list[str]

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        return max(cell.row for cell in self.cells) + 1, max(cell.column for cell in self.cells) + 1


def lay_out(results: Results, settings: Figure) -> Layout:
    """Choose the panels and their curves, and summarise the draws.

    Parameters
    ----------
    results : Results
        A stored table of any format.
    settings : Figure
        The `figure` section, which may be empty.

    Returns
    -------
    Layout
    """
    rows = Rows(results)
    builder = _CellBuilder(rows, settings)
    cells = list(builder.cells())
    if not cells:
        raise InputError("figure: no row of the results matches `where`.", _values_hint(rows, settings))
    cells = [cell for cell in cells if not cell.is_empty] or cells[:1]
    _spread_level_curves(cells)
    _name_lone_curves(cells)
    _close_gaps(cells, builder.wrap)
    if len(cells) > 1 and not any(builder.facets):
        for letter, cell in zip(ascii_lowercase, cells, strict=False):
            cell.title = f"({letter}) {cell.title}".strip()

    title = builder.namer.own(settings.title)
    if failed := results.failed_rows:
        title = f"{title}\nIncomplete: {failed} of {results.row_count} rows failed".strip()
    return Layout(settings, title, cells, builder.remarks(cells))


class _CellBuilder:
    """Makes the panels of one figure, and remembers what they leave out."""

    def __init__(self, rows: Rows, settings: Figure) -> None:
        self.rows, self.settings = rows, settings
        self.namer = Namer(rows, settings.math)
        self.panels = settings.resolved_panels()
        self.most_curves = MOST_CURVES
        self.facets: tuple[Facet, Facet] = (_facet(settings.columns), _facet(settings.rows))
        # The most panels in a row, if they are a list and no grid.
        is_list = not settings.rows and (not settings.columns or "wrap" in settings.model_fields_set)
        self.wrap = settings.wrap if is_list else None
        self.shown: list[str] = []
        # The panel and the label of each curve that has nothing to draw.
        self.without_values: list[tuple[str, str]] = []
        self.tunings: list[str] = []
        if not ARRANGING_KEYS & settings.model_fields_set:
            self._arrange()

    def _arrange(self) -> None:
        """Choose one x axis for all panels, and spread the curves over as many panels as they need."""
        rows = layer_rows(self.settings, self.rows)
        if not len(rows):
            return
        x, ys, along = layer_axes(self.settings, rows)
        self.panels = [self.panels[0].model_copy(update={"x": x, "y": ys})]
        self.most_curves = MOST_CURVES_BY_DEFAULT
        columns, rows_of_panels = MOST_COLUMNS, MOST_ROWS
        if size := self.settings.size:
            columns = min(columns, int(size[0] / PANEL_ROOM[0]))
            rows_of_panels = min(rows_of_panels, int((size[1] - 1) / PANEL_ROOM[1]))
        keys = list(dict.fromkeys(key for y in ys for key in curve_keys(rows, x, y, along)[0]))
        self.facets = default_facets(rows, keys, max(self.most_curves // len(ys), 1), (columns, rows_of_panels))
        self.wrap = None
        if not self.facets[0] and columns > 1:  # too many for one row
            self.wrap = 2 if len(rows.split(self.facets[1])) == 4 else columns

    def cells(self) -> Iterator[Cell]:
        """A cell for each panel that has rows."""
        in_any_panel = [self.rows.where(panel.where).index for panel in self.panels]
        rows = self.rows.subset(np.unique(np.concatenate(in_any_panel)))
        columns, bands = (rows.split(facet) for facet in self.facets)
        if len(bands) * len(columns) * len(self.panels) > MOST_PANELS:
            raise InputError(f"the figure would have more than {MOST_PANELS} panels.", "Narrow it with `where`.")
        for row, band in enumerate(bands):
            for column, strip in enumerate(columns):
                both = band.subset(np.isin(band.index, strip.index))
                for number, panel in enumerate(self.panels):
                    if cell := self._cell(panel, both):
                        cell.row, cell.column = row, column * len(self.panels) + number
                        yield cell

    def _cell(self, panel: Panel, rows: Rows) -> Cell | None:
        layers = [(layer, layer_rows(layer, rows)) for layer in panel.resolved_layers()]
        layers = [(layer, chosen) for layer, chosen in layers if len(chosen)]
        if not layers:
            return None
        rows = rows.subset(np.isin(rows.index, np.concatenate([chosen.index for _, chosen in layers])))
        narrowed = [key for key in panel.where if panel.where[key] != self.settings.where.get(key)]
        title_keys = [*self.facets[1], *self.facets[0], *(key for key in narrowed if len(rows.split([key])) == 1)]
        cell = Cell(panel, title=self.namer.own(panel.title) or self._title(rows, title_keys))

        curves: list[CurveRows] = []
        axes: list[tuple[str, str]] = []
        for layer, chosen in layers:
            if layer.best:
                over, by = (quantity_label(name, self.rows) for name in (layer.best.over, layer.best.by))
                self.tunings.append(f"Tuned at each point: the {over} with the least {by}.")
            if layer.heat:
                axes.append(self._add_heat_map(cell, layer, chosen))
            else:
                found, notes = split_layer(layer, chosen, self.most_curves, self.namer)
                curves += found
                self.shown += notes
        if len({bool(curve.category_keys) and curve.x == curve.along for curve in curves}) > 1:
            raise InputError("figure: one layer has words as its `x`, and another numbers.", "Give each a panel.")
        self._add_curves(cell, name_curves(curves, title_keys, self.namer))
        self._describe_axes(cell, rows, axes + [(curve.x, curve.y) for curve in curves])
        return cell

    def _title(self, rows: Rows, keys: list[str]) -> str:
        """A panel of the rows that lack its key is named by their estimator or model."""
        title = self.namer.group(rows, keys)
        if keys and not title:
            is_of_data = rows.describe(keys[0]).section == "data"
            title = self.namer.group(rows, ESTIMATOR_KEYS) if not is_of_data and keys[0] != "p" else ""
            return title or ("no attack" if keys[0] == "p" else f"no {quantity_label(keys[0], rows)}")
        return title

    def _add_curves(self, cell: Cell, curves: list[CurveRows]) -> None:
        for curve_rows in curves:
            curve = read_curve(curve_rows, cell.categories, self.namer)
            if curve.parts:
                cell.curves.append(curve)
            else:
                self.without_values.append((cell.title or quantity_label(curve.y, self.rows), curve.label))

    def _add_heat_map(self, cell: Cell, layer: Layer, rows: Rows) -> tuple[str, str]:
        """Returns the names of its axes."""
        x, (y, *_), _ = layer_axes(layer, rows)
        taken = {key for name in (x, y) for variable in variables_of(name, rows) for key in rows.keys_behind(variable)}
        keys = [key for key in rows.curve_keys(x, [y, str(layer.heat)]) if key not in taken]
        kept, *left_out = rows.split(keys)
        if left_out:
            self.shown.append(f"only {self.namer.group(kept, keys)}")
        heat_map = read_heat_map(layer, kept, x, y)
        if np.isfinite(heat_map.values).any():
            cell.heat_maps.append(heat_map)
        else:
            self.without_values.append((heat_map.label, ""))
        return x, y

    def _describe_axes(self, cell: Cell, rows: Rows, axes: list[tuple[str, str]]) -> None:
        xs, ys = [x for x, _ in axes], [y for _, y in axes]
        x = rows.describe(xs[0]).value_of or xs[0]
        cell.xlabel = self.namer.own(cell.settings.xlabel) or axis_label(xs, rows)
        cell.ylabel = self.namer.own(cell.settings.ylabel) or axis_label(ys, rows)
        if not cell.settings.ylabel and cell.curves and all(set(c.parts) == {"input"} for c in cell.curves):
            cell.ylabel += " (as set)"
        cell.is_ratio_axis = x == "ratio"
        cell.is_key_axis = rows.describe(xs[0]).role == "input" or x == "strength"
        cell.is_share = rows.describe(ys[0]).is_share
        if x == "ratio":
            cell.threshold = 1.0
        elif x in ("m", "n") and len(other := rows.distinct("n" if x == "m" else "m")) == 1:
            cell.threshold = float(other[0])

    def remarks(self, cells: list[Cell]) -> list[str]:
        remarks = list(dict.fromkeys(self.tunings))
        if self.shown:
            remarks.append(f"Shown: {'; '.join(dict.fromkeys(self.shown))}.")
        drawn = {"", *(curve.label for cell in cells for curve in cell.curves)}
        places = [
            ", ".join(dict.fromkeys(filter(None, [label, panel]))) if label in drawn else label
            for panel, label in self.without_values
        ]
        if cells[0].is_empty:
            remarks.append("The notes of the run say why there are no values.")
        elif names := list(dict.fromkeys(places)):
            more = f" and {len(names) - 3} more" if len(names) > 3 else ""
            remarks.append(f"No values for: {'; '.join(names[:3])}{more}.")
        return remarks


def _facet(key: str | None) -> Facet:
    return (key,) if key else ()


def _spread_level_curves(cells: list[Cell]) -> None:
    """Level curves span their panel's x or, if it has none, that of another panel with the same axis."""
    spans = [cell.positions() for cell in cells]
    for cell, positions in zip(cells, spans, strict=True):
        if not len(positions) and cell.curves:
            alike = [
                (other, span)
                for other, span in zip(cells, spans, strict=True)
                if len(span) and other.curves and other.curves[0].x == cell.curves[0].x
            ]
            if alike:
                cell.categories, positions = alike[0][0].categories, alike[0][1]
            else:
                cell.categories, positions = ["does not apply"], np.zeros(1)
        cell.curves = [spread_level_parts(curve, positions) for curve in cell.curves]


def _close_gaps(cells: list[Cell], wrap: int | None) -> None:
    """Put the cells in rows of `wrap` or, in a grid, drop the rows and columns that have no panel."""
    rows, columns = sorted({cell.row for cell in cells}), sorted({cell.column for cell in cells})
    for position, cell in enumerate(cells):
        cell.row, cell.column = divmod(position, wrap) if wrap else (rows.index(cell.row), columns.index(cell.column))


def _name_lone_curves(cells: list[Cell]) -> None:
    """An estimator that is alone in its panel keeps the colour that it has in the others."""
    labels = {curve.label for cell in cells for curve in cell.curves}
    for cell in cells:
        if len(cell.curves) == 1 and not (curve := cell.curves[0]).label and curve.estimator in labels:
            cell.curves = [replace(curve, label=curve.estimator)]


def _values_hint(rows: Rows, settings: Figure) -> str:
    """The values that the keys of `where` do take."""
    keys = {
        key: None for panel in settings.resolved_panels() for layer in panel.resolved_layers() for key in layer.where
    }
    parts = []
    for key in keys:
        values = [value if isinstance(value, str) else f"{value:.6g}" for value in rows.distinct(key)]
        parts.append(f"{key} is {', '.join(values[:8]) or 'never set'}{', ...' if len(values) > 8 else ''}")
    return f"In these results, {'; '.join(parts)}."
