"""The `figure` section. Panels inherit from the figure, and layers from their panel."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from ..errors import InputError
from ..parameters import AsNumber, AsWord, Count, Number
from ..results.quantities import Catalogue
from ..results.selection import Best, Name, Options, SummaryKind, Where, as_list, catalogue_in
from .figure_style import Style, read_style

Overlay = Literal["line", "dashed", "band", "upper", "measured-band", "none"]


def _ascending(limits: tuple[float, float]) -> tuple[float, float]:
    if not -1e300 < limits[0] < limits[1] < 1e300:
        raise ValueError("expected a finite lower and a larger upper limit")
    return limits


def _two_numbers(given: object) -> object:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise ValueError("expected two numbers in [brackets]")
    return given


Scale = Annotated[Literal["auto", "log", "linear"], AsWord]
Limits = Annotated[tuple[Number, Number], BeforeValidator(_two_numbers), AfterValidator(_ascending)]
Inches = Annotated[float, Field(ge=1, le=40), AsNumber]
Size = Annotated[tuple[Inches, Inches], BeforeValidator(_two_numbers)]


class Layer(Options):
    """Curves: one for each combination of the swept values that no axis or panel takes up."""

    x: Name | None = Field(None, description="A key, a quantity or a formula. Default: the key with most values.")
    y: Annotated[list[Name], BeforeValidator(as_list)] = Field(
        [], description="One or more quantities or formulas. Default: `adv_risk`, or `risk` without an attack."
    )
    along: Name | None = Field(None, description="If `x` is not a key, the key that runs along each curve.")
    where: Where = Field({}, description="Keep rows with these values: one, a list, or `{from, to}`.")
    best: Best | None = Field(None, description="Keep the best value of a key, as in `{over: strength, by: risk}`.")
    summary: SummaryKind = Field(
        "median", description="The median of the draws with its quartiles, or their mean with its standard error."
    )
    marks: Annotated[Literal["bars", "band", "none"], AsWord] = Field(
        "bars", description="Draw the summary as marks with bars, or as a line in a band."
    )
    theory: Annotated[list[Annotated[Overlay, AsWord]], BeforeValidator(as_list)] = Field(
        ["line"],
        description="Any of: the sharp prediction as a `line` or `dashed`; the paper's asymptotic `band` "
        "or its `upper` edge; Eq. (8) from the measured risk and norm as `measured-band`; `none`.",
    )
    heat: Name | None = Field(None, description="Draw this quantity as a heat map over the keys `x` and `y`.")
    label: str | None = Field(None, description="Legend text, before the swept values.")

    def inheriting(self, parent: "Layer") -> Self:
        """A copy with the parent's value for each key that is not given here. The `where` of both applies."""
        inherited = (parent.model_fields_set & set(type(self).model_fields)) - self.model_fields_set - {"title"}
        update = {key: getattr(parent, key) for key in inherited}
        return self.model_copy(update=update | {"where": parent.where | self.where})


class Panel(Layer):
    """One pair of axes."""

    title: str | None = Field(None, description="Default: the values that set this panel apart.")
    xlabel: str | None = Field(None, description="Axis label.")
    ylabel: str | None = Field(None, description="Axis label.")
    xscale: Scale = Field("auto", description="`auto` is logarithmic for m/n and for values that grow by factors.")
    yscale: Scale = Field("auto", description="`auto` is logarithmic, except for shares and negative values.")
    xlim: Limits | None = Field(None, description="`[low, high]`.")
    ylim: Limits | None = Field(None, description="`[low, high]`. Marks outside show as arrowheads on the edge.")
    layers: list[Layer] = Field([], max_length=36, description="Several sets of curves on these axes.")

    def resolved_layers(self) -> list[Layer]:
        """The layers with all that they inherit. A panel without `layers` is its own only layer."""
        return [layer.inheriting(self) for layer in self.layers] or [self]


class Figure(Panel):
    """The whole figure."""

    title: str | None = Field(None, description="A heading over all panels.")
    rows: Name | None = Field(None, description="A row of panels for each value of this key.")
    columns: Name | None = Field(None, description="A column of panels for each value of this key.")
    panels: list[Panel] = Field([], max_length=36, description="Panels that differ in any other way.")
    wrap: Count = Field(3, description="The most `panels`, or `columns`, in a row.")
    size: Size | None = Field(None, description="`[width, height]` in inches. Default: room for each panel.")
    math: bool = Field(False, description="Whether `$...$` in your own titles and labels is mathematics.")
    style: Annotated[Style, BeforeValidator(read_style)] = Field(
        {}, description="matplotlib settings of appearance, such as `{font.size: 8}`."
    )

    def resolved_panels(self) -> list[Panel]:
        """The panels with all that they inherit. A figure without `panels` is its own only panel."""
        return [panel.inheriting(self) for panel in self.panels or [Panel()]]

    @model_validator(mode="after")
    def _check_keys(self, info: ValidationInfo) -> Self:
        # Stored results must always be drawn, so of their keys only those that the user changes must have an effect.
        changed = info.context.get("changed", self.model_fields_set) if info.context else set()
        if changed:
            catalogue = catalogue_in(info)
            _check_grid(self, catalogue, changed)
            for panel in self.resolved_panels():
                _check_limits(panel)
                for layer in panel.resolved_layers():
                    _check_layer(layer, catalogue)
            _refuse_keys_without_effect(self, catalogue, changed)
        return self


def _check_grid(figure: Figure, catalogue: Catalogue, changed: set[str]) -> None:
    for key, name in (("rows", figure.rows), ("columns", figure.columns)):
        if name and catalogue.describe(name).role not in ("input", "record"):
            raise InputError(f"`{key}` needs a key of the sweep, and {name} is none")
    if figure.rows and figure.rows == figure.columns:
        raise InputError(f"`rows` and `columns` both name {figure.rows}", "Keep one.")
    if "wrap" in changed & figure.model_fields_set and (figure.rows or not (figure.panels or figure.columns)):
        raise InputError("`wrap` has no effect here", "It needs `panels` or `columns`, and no `rows`.")


def _check_limits(panel: Panel) -> None:
    for axis, scale, limits in (("x", panel.xscale, panel.xlim), ("y", panel.yscale, panel.ylim)):
        if scale == "log" and limits and limits[0] <= 0:
            raise InputError(f"`{axis}lim` starts at {limits[0]:g}, which a logarithmic axis cannot show")


def _check_layer(layer: Layer, catalogue: Catalogue) -> None:
    if layer.heat:
        if not layer.x or len(layer.y) != 1 or layer.x == layer.y[0]:
            raise InputError("`heat` needs one key as `x` and another as `y`")
        for name in (layer.x, *layer.y):
            if catalogue.describe(name).role != "input" and name != "strength":
                raise InputError(f"`heat` needs keys of the sweep as `x` and `y`, and {name} is none")
        return
    if layer.along and not _is_key(layer.along, catalogue):
        raise InputError(f"`along` needs a key of the sweep or `strength`, and {layer.along} is neither")
    overlays = set(layer.theory)
    if {"line", "dashed"} <= overlays or ("none" in overlays and len(overlays) > 1):
        raise InputError(f"`theory` cannot be both {' and '.join(layer.theory)}", "Keep one.")
    if layer.marks == "none" and overlays <= {"none"}:
        raise InputError("with `marks: none` and `theory: none` there is nothing to draw")


def _is_key(name: str, catalogue: Catalogue) -> bool:
    return catalogue.describe(name).is_key or name == "strength"


def _refuse_keys_without_effect(figure: Figure, catalogue: Catalogue, changed: set[str]) -> None:
    for place, key, heirs in _heirs_of_keys(figure):
        if (place.partition("[")[0] or key) not in changed:
            continue
        if not heirs:
            raise InputError(f"`{place}{key}` has no effect", f"Every panel or layer under it has its own `{key}`.")
        reasons = [_why_unused(key, layer, catalogue) for layer in heirs]
        if all(reasons):
            raise InputError(f"`{place}{key}` has no effect here", reasons[0])


def _heirs_of_keys(figure: Figure) -> Iterator[tuple[str, str, list[Layer]]]:
    """Each given key that can be inherited: its place, its name, and the layers in which its value holds."""
    heirs: dict[tuple[str, str], list[Layer]] = {}
    for panel_number, own_panel in enumerate(figure.panels or [Panel()]):
        panel, panel_place = own_panel.inheriting(figure), f"panels[{panel_number}]."
        for layer_number, own_layer in enumerate(panel.layers or [Layer()]):
            layer_place = f"{panel_place if own_panel.layers else ''}layers[{layer_number}]."
            for key in Panel.model_fields:
                levels = ((layer_place, own_layer), (panel_place, own_panel), ("", figure))
                places = [place for place, level in levels if key in level.model_fields_set]
                # A title is not inherited, and conditions add up, so both always count.
                if places and key not in ("title", "where"):
                    for place in places:
                        heirs.setdefault((place, key), [])
                    heirs[places[0], key].append(own_layer.inheriting(panel))
    return ((place, key, layers) for (place, key), layers in heirs.items())


def _why_unused(key: str, layer: Layer, catalogue: Catalogue) -> str:
    """Why a layer does not read a key; empty if it does."""
    if layer.heat:
        return "A heat map has no curves." if key in ("along", "marks", "theory", "label") else ""
    quantities = [catalogue.describe(name) for name in layer.y or ["adv_risk"]]
    names = " or ".join(quantity.name for quantity in quantities)
    is_measured = bool(layer.best) or any(quantity.role == "measurement" for quantity in quantities)
    if key == "along" and (not layer.x or _is_key(layer.x, catalogue)):
        return "Curves run along `x` when that is a key. Name a quantity as `x`, or leave `along` out."
    if key in ("marks", "summary") and not is_measured and layer.marks != "none":
        return f"There are no draws of {names} to summarise."
    if key == "summary" and layer.marks == "none" and not layer.best and "measured-band" not in layer.theory:
        return "With `marks: none` no draws are shown."
    if key == "theory":
        theories = [catalogue.describe(quantity.prediction or quantity.name) for quantity in quantities]
        has_line = any(theory.role != "measurement" for theory in theories)
        has_bounds = any(theory.role == "prediction" and theory.bounds for theory in theories)
        has_measured_bounds = any(quantity.role == "measurement" and quantity.bounds for quantity in quantities)
        exists = {"line": has_line, "dashed": has_line, "band": has_bounds, "upper": has_bounds}
        exists |= {"measured-band": has_measured_bounds, "none": True}
        if missing := [overlay for overlay in layer.theory if not exists[overlay]]:
            return f"The theory has no `{missing[0]}` for {names}."
    return ""
