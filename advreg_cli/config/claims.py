"""The `claims` section: statements about the results that `advreg check` can test."""

import math
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from ..parameters import AsWord, Number, Positive
from ..parsing import read_number
from ..results.selection import Best, Interval, Name, Options, SummaryKind, Where, as_list, catalogue_in

OFF_PEAK = [{"to": 0.5}, {"from": 2}]

Take = Literal["each", "min", "max", "mean", "slope", "argmin", "argmax"]


def _read_intervals(given: object) -> object:
    return OFF_PEAK if given == "off-peak" else as_list(given)


def _product_as_formula(given: object) -> object:
    """`{risk: 1, m: -2}` is the formula `risk / m^2`."""
    if not isinstance(given, dict):
        return given
    formula = "1"
    for name, text in given.items():
        power = read_number(text)
        factor = name if name.isidentifier() else f"({name})"
        if abs(power) != 1:
            factor += f"^{abs(power):.15g}"
        formula += f" / {factor}" if power < 0 else f" * {factor}"
    return formula.removeprefix("1 * ") if given else None


class Reading(Options):
    """Numbers that are read off each curve."""

    of: Annotated[Name | None, BeforeValidator(_product_as_formula)] = Field(
        None, description="A quantity, a formula such as `risk / predicted_risk`, or powers such as `{risk: 1, m: -1}`."
    )
    where: Where = Field({}, description="Keep rows with these values: one, a list, or `{from, to}`.")
    best: Best | None = Field(None, description="Keep the best value of a key: `{over: strength, by: risk}`.")
    at: Annotated[list[Number], BeforeValidator(as_list)] = Field(
        [], description="Read the grid points nearest these values. Each must be within 10%."
    )
    over: Annotated[list[Interval], BeforeValidator(_read_intervals)] = Field(
        [],
        description="Read these intervals; `off-peak` is up to 0.5 and from 2. The grid must reach their ends.",
    )
    error: bool = Field(False, description="Replace each value v by abs(v − 1).")
    take: Annotated[Take, AsWord] = Field(
        "each", description="Reduce each curve to one number. `slope` is that of log against log."
    )

    @property
    def is_at_one_point(self) -> bool:
        return len(set(self.at)) == 1 and not self.over


class Claim(Reading):
    """A reading, and the bounds that it must keep on every curve."""

    says: str = Field(description="The claim in words.")
    statement: str = Field(
        "", description="A name shared by claims that test one statement, which the summary then counts once."
    )
    along: Name = Field("ratio", description="The key that runs along each curve.")
    summary: SummaryKind = Field("median", description="How the realizations at a grid point become one value.")
    draws: bool = Field(False, description="Use every realization, and no summary of them.")
    versus: Reading | None = Field(None, description="Divide by this reading, which inherits `of`, `where` and `best`.")
    steps: Name | None = Field(None, description="Test the ratio of each value to the one before, as this key grows.")
    at_least: Number = Field(-math.inf, description="Lower bound.")
    at_most: Number = Field(math.inf, description="Upper bound.")
    share: Positive = Field(1.0, le=1, description="The share of each curve's values that must keep the bounds.")
    printed: bool = Field(False, description="A statement in print that the results are expected to contradict.")

    @property
    def divisor(self) -> Reading | None:
        """`versus`, with what it inherits."""
        if self.versus is None:
            return None
        inherited = {
            "of": self.versus.of or self.of,
            "where": self.where | self.versus.where,
            "best": self.versus.best or self.best,
        }
        return self.versus.model_copy(update=inherited)

    @model_validator(mode="after")
    def _check(self, info: ValidationInfo) -> Self:
        if not self.of:
            raise ValueError("a claim needs `of`, the quantity that it is about")
        if math.isinf(self.at_least) and math.isinf(self.at_most):
            raise ValueError("a claim needs `at_least`, `at_most` or both")
        if self.at_least > self.at_most:
            raise ValueError("`at_least` is above `at_most`")
        # A stored config is read with no context. It must keep opening, whatever was allowed when it was written.
        if info.context:
            self._refuse_idle_reading_keys()
            self._refuse_idle_claim_keys(info)
        return self

    def _refuse_idle_reading_keys(self) -> None:
        for reading in filter(None, (self, self.versus)):
            if any(interval.start > interval.to for interval in reading.over):
                raise ValueError("an interval under `over` is empty, as its `from` is above its `to`")
            if not all(reading.where.values()):
                raise ValueError("an empty list under `where` keeps no rows")
            if any(span.start <= point <= span.to for point in reading.at for span in reading.over):
                raise ValueError("`at` has no effect on a point that `over` already covers")
            reduces_draws = self.draws and reading.take in ("min", "max", "mean")
            if reading.take != "each" and reading.is_at_one_point and not reduces_draws:
                raise ValueError(f"`take: {reading.take}` needs several points, but `at` gives one")
        divisor = self.divisor
        if divisor and all(getattr(divisor, key) == getattr(self, key) for key in Reading.model_fields):
            raise ValueError("`versus` reads the same numbers as the claim, so their ratio is always 1")

    def _refuse_idle_claim_keys(self, info: ValidationInfo) -> None:
        readings = list(filter(None, (self, self.divisor)))
        has_one_value = all(r.take != "each" or (r.is_at_one_point and not self.draws) for r in readings)
        if "share" in self.model_fields_set and has_one_value:
            raise ValueError("`share` has no effect, as each curve gives one value")
        if self.steps == self.along and all(r.take != "each" or r.is_at_one_point for r in readings):
            raise ValueError(f"`steps: {self.steps}` needs several points of each curve, but the claim reads one")

        catalogue = catalogue_in(info)
        quantities = [catalogue.describe(str(reading.of)) for reading in readings]
        is_tuned = any(reading.best for reading in readings)
        varies_by_draw = any(quantity.role != "prediction" for quantity in quantities)
        if self.draws and not varies_by_draw:
            raise ValueError("`draws` has no effect on a prediction")
        if "summary" in self.model_fields_set and not is_tuned and (self.draws or not varies_by_draw):
            raise ValueError("`summary` has no effect with `draws`, or on a prediction")

        for key in ("along", "steps"):
            name = getattr(self, key)
            if name and name != "strength" and not catalogue.describe(name).is_key:
                raise ValueError(f"`{key}` needs a key of the sweep or `strength`, and {name} is neither")
        steps_over_attacks = self.steps and catalogue.describe(self.steps).section == "attack"
        if steps_over_attacks and not is_tuned and not any(quantity.depends_on_attack for quantity in quantities):
            raise ValueError(f"`steps: {self.steps}` has no effect, as {self.of} does not depend on the attack")
        is_distance = all(r.error and r.take in ("each", "min", "max", "mean") for r in readings)
        if is_distance and self.at_least <= 0 and math.isinf(self.at_most):
            raise ValueError("this claim cannot fail, as an `error` is never below 0")
