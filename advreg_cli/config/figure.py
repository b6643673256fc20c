"""The `figure` section. Panels inherit from the figure, and layers from their panel."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field

from ..parameters import AsWord, Count, Number
from ..results.selection import Name, Options, Where, as_list


def _ascending(limits: tuple[float, float]) -> tuple[float, float]:
    if not -1e300 < limits[0] < limits[1] < 1e300:
        raise ValueError("expected a finite lower and a larger upper limit")
    return limits


Scale = Annotated[Literal["auto", "log", "linear"], AsWord]
Limits = Annotated[tuple[Number, Number], AfterValidator(_ascending)]
Overlay = Annotated[Literal["line", "dashed", "band", "upper", "measured-band", "none"], AsWord]


class Layer(Options):
    """Curves: one for each combination of the swept values that no axis or panel takes up."""

    x: Name | None = Field(None, description="A swept key or a quantity. Default: the key with most values.")
    y: Annotated[list[Name], BeforeValidator(as_list)] = Field(
        [], description="One or more quantities. Default: `adv_risk`, or `risk` without an attack."
    )
    along: Name | None = Field(None, description="If `x` is a quantity, the key that runs along each curve.")
    where: Where = Field({}, description="Keep rows with these values: one, a list, or `{from, to}`.")
    marks: Annotated[Literal["bars", "band", "none"], AsWord] = Field(
        "bars", description="Medians with quartile bars, or a median line in a quartile band."
    )
    theory: Annotated[list[Overlay], BeforeValidator(as_list)] = Field(
        ["line"],
        description="Any of: the sharp prediction as a `line` or `dashed`; the paper's asymptotic `band` "
        "or its `upper` edge; Eq. (8) from the measured risk and norm as `measured-band`; `none`.",
    )
    heat: Name | None = Field(None, description="Draw this quantity as a heat map over the keys `x` and `y`.")
    label: str | None = Field(None, description="Legend text, before the swept values.")

    def inheriting(self, parent: "Layer") -> Self:
        shared = parent.model_fields_set & set(type(self).model_fields) - self.model_fields_set - {"title"}
        update: dict[str, Any] = {key: getattr(parent, key) for key in shared}
        return self.model_copy(update=update | {"where": parent.where | self.where})


class Panel(Layer):
    """One pair of axes."""

    title: str | None = Field(None, description="Default: the values that set this panel apart.")
    xlabel: str | None = Field(None, description="Axis label.")
    ylabel: str | None = Field(None, description="Axis label.")
    xscale: Scale = Field("auto", description="`auto` is logarithmic for m/n and for values that span decades.")
    yscale: Scale = Field("auto", description="`auto` is logarithmic, except for shares.")
    xlim: Limits | None = Field(None, description="`[low, high]`.")
    ylim: Limits | None = Field(None, description="`[low, high]`. Marks outside show as arrowheads on the edge.")
    layers: list[Layer] = Field([], description="Several sets of curves on these axes.")


class Figure(Panel):
    """The whole figure."""

    title: str | None = Field(None, description="A heading over all panels.")
    rows: Name | None = Field(None, description="A row of panels for each value of this key.")
    columns: Name | None = Field(None, description="A column of panels for each value of this key.")
    panels: list[Panel] = Field([], max_length=36, description="Panels that differ in any other way.")
    wrap: Count = Field(3, description="Most `panels` in a row.")
