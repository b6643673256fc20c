"""The `claims` section: statements about the results that `advreg check` can test."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ..parameters import AsWord, Number, Positive
from ..results.selection import Interval, Name, Options, Where, as_list

OFF_PEAK = [{"to": 0.5}, {"from": 2}]


def _read_intervals(value: Any) -> Any:
    return OFF_PEAK if value == "off-peak" else as_list(value)


class Reading(Options):
    """Numbers read off each curve of medians."""

    of: Annotated[dict[Name, Number], BeforeValidator(lambda of: {of: 1} if isinstance(of, str) else of)] = Field(
        {}, description="A quantity, or a product of powers: `{risk: 1, predicted_risk: -1}`."
    )
    where: Where = Field({}, description="Keep rows with these values: one, a list, or `{from, to}`.")
    at: Annotated[list[Number], BeforeValidator(as_list)] = Field(
        [], description="Read the grid points nearest these values. Each must be within 10%."
    )
    over: Annotated[list[Interval], BeforeValidator(_read_intervals)] = Field(
        [],
        description="Read these intervals; `off-peak` is up to 0.5 and from 2. The grid must reach their ends.",
    )
    error: bool = Field(False, description="Replace each value v by abs(v − 1).")
    take: Annotated[Literal["each", "min", "max", "mean", "slope", "argmin", "argmax"], AsWord] = Field(
        "each", description="Reduce each curve to one number. `slope` is that of log against log."
    )


class Claim(Reading):
    """A reading, and the bounds that it must keep on every curve."""

    says: str = Field(description="The claim in words.")
    along: Name = Field("ratio", description="The key that runs along each curve.")
    draws: bool = Field(False, description="Use every realization, not the medians.")
    versus: Reading | None = Field(None, description="Divide by this reading, which inherits `of` and `where`.")
    steps: Name | None = Field(None, description="Test the ratio of each value to the one before, as this key grows.")
    at_least: Number = Field(-math.inf, description="Lower bound.")
    at_most: Number = Field(math.inf, description="Upper bound.")
    share: Positive = Field(1.0, le=1, description="The share of each curve's values that must keep the bounds.")
    printed: bool = Field(False, description="A statement in print that the results are expected to contradict.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.of:
            raise ValueError("a claim needs `of`, the quantity that it is about")
        if math.isinf(self.at_least) and math.isinf(self.at_most):
            raise ValueError("a claim needs `at_least`, `at_most` or both")
        if self.at_least > self.at_most:
            raise ValueError("`at_least` is above `at_most`")
        return self
