"""Tests the claims of a stored config on its table."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..array_types import Vector
from ..config.claims import Claim
from ..config.names import catalogue_of
from ..config.stored import stored_presentation
from ..errors import InputError
from ..results.curves import Rows
from ..results.store import Results
from .papers import Author, attribute, disclaimer
from .readings import Series, Undecided, read_claim
from .wording import describe_measurement, describe_places

Outcome = Literal["pass", "refuted", "fail", "undecided"]


@dataclass(frozen=True)
class Verdict:
    """What became of one claim. `advreg check --json` prints these fields, and docs/claims.md describes them."""

    result: str
    claim: str
    verdict: Outcome
    measured: tuple[float, float] | None
    at_least: float | None
    at_most: float | None
    share: float
    reason: str
    measurement: str
    at: str
    author: Author
    statement: str
    note: str

    @property
    def ok(self) -> bool:
        """Whether the outcome is the expected one: `refuted` for a claim marked `printed`, else `pass`."""
        return self.verdict in ("pass", "refuted")

    @property
    def measured_text(self) -> str:
        if self.measured is None:
            return "none"
        low, high = (f"{value:.4g}" for value in self.measured)
        return low if low == high else f"{low} to {high}"

    @property
    def threshold_text(self) -> str:
        if self.at_least is None:
            bounds = f"≤ {self.at_most:.10g}"
        elif self.at_most is None:
            bounds = f"≥ {self.at_least:.10g}"
        else:
            bounds = f"{self.at_least:.10g} to {self.at_most:.10g}"
        return f"{bounds} at {self.share:.0%} of points" if self.share < 1 else bounds

    @property
    def explanation(self) -> str:
        """What was measured and where, and why the claim is not met if there is more to say."""
        parts = [self.measurement]
        if self.at and self.measured:
            is_range = self.measured[0] != self.measured[1]
            parts.append(f"worst at {self.at}" if is_range else f"read at {self.at}")
        return "; ".join(filter(None, [*parts, self.reason]))


def check_results(results: Results) -> list[Verdict]:
    """Test each claim of the config that is stored with these results.

    Parameters
    ----------
    results : Results
        A stored table, of any format.

    Returns
    -------
    list of Verdict
        In the order of the config. A claim that the table cannot settle is `undecided`, with the reason.
    """
    rows = Rows(results)
    claims = stored_presentation(results.meta["config"], results.folder).claims
    return [_judge(claim, results, rows) for claim in claims]


def judge(claim: Claim, results: Results) -> Verdict:
    """The verdict on any claim about these results."""
    return _judge(claim, results, Rows(results))


def _judge(claim: Claim, results: Results, rows: Rows) -> Verdict:
    author, statement = attribute(claim, results)
    verdict = Verdict(
        result=results.name,
        claim=claim.says,
        verdict="undecided",
        measured=None,
        at_least=claim.at_least if math.isfinite(claim.at_least) else None,
        at_most=claim.at_most if math.isfinite(claim.at_most) else None,
        share=claim.share,
        reason="",
        measurement=describe_measurement(claim, rows),
        at="",
        author=author,
        statement=statement,
        note=disclaimer(results),
    )
    try:
        _require_known_names(claim, results)
        curves = read_claim(claim, rows)
    except Undecided as cause:
        return replace(verdict, reason=str(cause))
    except InputError as error:
        return replace(verdict, reason=f"{error.message.removesuffix('.')}. {error.hint}".rstrip(". "))

    values = np.concatenate([curve.values for curve in curves])
    verdict = replace(verdict, measured=(float(values.min()), float(values.max())), at=_worst_place(curves, claim))
    holds = all(np.mean(_margins(curve, claim) >= 0) >= claim.share for curve in curves)
    if not claim.printed:
        return replace(verdict, verdict="pass" if holds else "fail")
    if holds:
        return replace(verdict, verdict="fail", reason="the results were expected to contradict this")
    return replace(verdict, verdict="refuted")


def _require_known_names(claim: Claim, results: Results) -> None:
    """Which numbers the user's own code reports is known only once it has run."""
    catalogue = catalogue_of(results)
    for reading in filter(None, (claim, claim.divisor)):
        catalogue.spelling(str(reading.of))


def _margins(curve: Series, claim: Claim) -> Vector:
    """How far each value lies inside the bounds. It is negative outside them."""
    return np.minimum(curve.values - claim.at_least, claim.at_most - curve.values)


def _worst_place(curves: list[Series], claim: Claim) -> str:
    worst = min(curves, key=lambda curve: _margins(curve, claim).min())
    return describe_places(worst.places(int(_margins(worst, claim).argmin())))
