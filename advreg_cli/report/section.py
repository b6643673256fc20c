"""Gathers what the report shows of one results table."""

import base64
import io
import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml
from PIL import Image

from ..plotting.render import compact_png, standard_figure
from ..plotting.values import PlottedCurve, plotted_values
from ..results.store import Results
from .claims import Outcome, Verdict, check_results
from .downloads import write_downloads
from .papers import Kind, disclaimer, display_name, kind_of
from .summary import OUTCOMES

# More plotted points than this would make the page slow to open. The largest bundled figure has about 4,000.
MOST_POINTS = 10_000


@dataclass(frozen=True)
class Picture:
    """A PNG image as a data URL, with its size in pixels."""

    url: str
    width: int
    height: int


@dataclass(frozen=True)
class ValueTable:
    """The plotted values of one curve, as text."""

    caption: str
    header: list[str]
    rows: list[tuple[str, ...]]


@dataclass(frozen=True)
class Section:
    """One results table on the page. `name` is its folder's, and its anchor."""

    name: str
    display_name: str
    is_renamed: bool
    is_overridden: bool
    kind: Kind
    title: str
    caption: str
    disclaimer: str
    missing: str
    picture: Picture
    marks: str
    verdicts: list[Verdict]
    command: str
    config: str
    is_config_as_written: bool
    value_tables: list[ValueTable]
    curves_left_out: int
    downloads: dict[str, str]
    row_count: int
    worst_gap: float | None
    notes: list[str]
    seed: int
    versions: dict[str, str]

    @property
    def counts(self) -> dict[Outcome, int]:
        """The number of claims with each outcome that occurs."""
        counts = Counter(verdict.verdict for verdict in self.verdicts)
        return {outcome: counts[outcome] for outcome in OUTCOMES if counts[outcome]}

    @property
    def unmet(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if not verdict.ok]

    @property
    def needs_attention(self) -> bool:
        return bool(self.unmet or self.missing or self.disclaimer)


def make_section(results: Results, downloads: Path) -> Section:
    """Gather a section, and write its downloads into that folder."""
    figure = standard_figure(results.folder)
    config, plotted = results.meta["config"], plotted_values(results)
    gaps = results["gap"][np.isfinite(results["gap"])]
    curves = _first_curves(plotted.curves)
    return Section(
        name=results.name,
        display_name=display_name(results),
        is_renamed=kind_of(results) != "other" and results.name != results.origin.bundled,
        is_overridden=results.origin.is_overridden,
        kind=kind_of(results),
        title=config["title"],
        caption=config["caption"],
        disclaimer=disclaimer(results),
        missing=results.missing(),
        picture=_picture(figure["png"]),
        marks=plotted.marks_sentence,
        verdicts=check_results(results),
        command=f"{results.command} --plot" if results.command else "",
        config=results.origin.text or _resolved_config(results),
        is_config_as_written=bool(results.origin.text),
        value_tables=[_value_table(curve) for curve in curves],
        curves_left_out=len(plotted.curves) - len(curves),
        downloads=write_downloads(results, figure["pdf"], downloads),
        row_count=results.row_count,
        worst_gap=float(gaps.max()) if len(gaps) else None,
        notes=results.meta["notes"],
        seed=config["seed"],
        versions=results.meta["versions"],
    )


def _picture(png: bytes) -> Picture:
    content = compact_png(png)
    with Image.open(io.BytesIO(content)) as image:
        return Picture(f"data:image/png;base64,{base64.b64encode(content).decode()}", *image.size)


def _resolved_config(results: Results) -> str:
    given = {key: value for key, value in results.meta["config"].items() if value not in ("", [], None)}
    return yaml.safe_dump(given, sort_keys=False, allow_unicode=True, default_flow_style=None, width=90)


def _first_curves(curves: list[PlottedCurve]) -> list[PlottedCurve]:
    points = np.cumsum([len(curve.x) for curve in curves])
    return curves[: np.searchsorted(points, MOST_POINTS, side="right")]


def _value_table(curve: PlottedCurve) -> ValueTable:
    columns = [curve.x, *(column.tolist() for column in curve.columns.values())]
    rows = [tuple(map(_cell, row)) for row in zip(*columns, strict=True)]
    caption = "; ".join(filter(None, [curve.panel, curve.y_name, curve.label]))
    return ValueTable(caption, [curve.x_name, *curve.columns], rows)


def _cell(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return "" if math.isnan(value) else f"{value:.5g}"
