"""Counts statements by who makes them. One that several claims test counts once."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from .claims import Outcome, Verdict
from .papers import Author

HEADINGS: dict[Author, str] = {
    "paper": "Statements of the paper",
    "slides": "Statements of the slides",
    "correction": "Our corrections",
    "own": "Our own further statements",
    "example": "Statements of the examples",
    "unnamed": "Statements stored by advreg 0.1, which names no sources",
    "other": "Statements of your own or overridden configs",
}
OUTCOMES: tuple[Outcome, ...] = ("pass", "refuted", "fail", "undecided")
# A statement's outcome is the first of these that any of its claims has.
PRECEDENCE: tuple[Outcome, ...] = ("fail", "undecided", "refuted", "pass")


@dataclass(frozen=True)
class Tally:
    """The statements of one author, each with the verdicts on the claims that test it."""

    author: Author
    statements: dict[str, list[Verdict]]

    @property
    def heading(self) -> str:
        return HEADINGS[self.author]

    @property
    def counts(self) -> dict[Outcome, int]:
        """The number of statements with each outcome that occurs."""
        counts = Counter(map(joint_outcome, self.statements.values()))
        return {outcome: counts[outcome] for outcome in OUTCOMES if counts[outcome]}


def joint_outcome(verdicts: Iterable[Verdict]) -> Outcome:
    """The outcome of a statement, from the verdicts on its claims."""
    return min((verdict.verdict for verdict in verdicts), key=PRECEDENCE.index)


def tally(verdicts: Iterable[Verdict]) -> list[Tally]:
    """A tally for each author that makes any of these claims."""
    tallies = {author: Tally(author, {}) for author in HEADINGS}
    for verdict in verdicts:
        # Unrelated configs may happen to use one name, so a user's statement belongs to its results.
        name = f"{verdict.result}: {verdict.statement}" if verdict.author == "other" else verdict.statement
        tallies[verdict.author].statements.setdefault(name, []).append(verdict)
    return [one for one in tallies.values() if one.statements]
