"""The commands export, check and report. None of them runs code that a config names."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from .output import DEFAULT_OUT, AsJson, Out, print_error, print_json, print_table, say

if TYPE_CHECKING:
    from ..report.claims import Verdict
    from ..results.store import Results

Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="[RESULT]...", help="Results folders, or their names under DIR. Default: all."),
]


def export(
    name: Annotated[str, typer.Argument(metavar="RESULT", help="A results folder, or its name under DIR.")],
    out: Out = DEFAULT_OUT,
) -> None:
    """Print a stored table as CSV."""
    from ..results.export import export_csv
    from ..results.store import find_results, load_results

    results = load_results(find_results([name], out)[0])
    _warn_if_incomplete(results)
    export_csv(results, sys.stdout)


def check(names: Names = None, out: Out = DEFAULT_OUT, as_json: AsJson = False) -> None:
    """Test each config's claims on its stored results."""
    from ..report.claims import check_results
    from ..report.papers import disclaimer
    from ..results.store import find_results, load_results

    verdicts, has_errors, is_incomplete = [], False, False
    for folder in find_results(names or [], out):
        try:
            results = load_results(folder)
            verdicts += check_results(results)
        except InputError as error:
            print_error(error)
            has_errors = True
            continue
        if note := disclaimer(results):
            say(f"note: {results.folder}: {note}")
        is_incomplete |= _warn_if_incomplete(results)
    if as_json:
        print_json([asdict(verdict) | {"threshold": verdict.threshold_text, "ok": verdict.ok} for verdict in verdicts])
    elif verdicts:
        print_table([("result", "verdict", "measured", "threshold", "claim"), *map(_table_row, verdicts)])
    _say_summary(verdicts)
    if has_errors:
        raise typer.Exit(2)
    if is_incomplete or not all(verdict.ok for verdict in verdicts):
        raise typer.Exit(1)


def _table_row(verdict: "Verdict") -> tuple[str, ...]:
    return (
        f"{verdict.result} (not as bundled)" if verdict.note else verdict.result,
        verdict.verdict if verdict.ok else verdict.verdict.upper(),
        verdict.measured_text,
        verdict.threshold_text,
        f"{verdict.claim} [{verdict.explanation}]",
    )


def _say_summary(verdicts: Sequence["Verdict"]) -> None:
    from ..report.summary import OUTCOMES, tally

    if not verdicts:
        say("These results state no claims.")
        return
    sys.stdout.flush()
    for group in tally(verdicts):
        say(f"{group.heading}: {', '.join(f'{count} {outcome}' for outcome, count in group.counts.items())}.")
    counts = Counter(verdict.verdict for verdict in verdicts)
    say(f"Claims: {', '.join(f'{counts[outcome]} {outcome}' for outcome in OUTCOMES)}.")


def report(out: Out = DEFAULT_OUT) -> None:
    """Write one HTML page with every result, DIR/report.html. Its downloads go in DIR/report-files."""
    from ..report.page import write_report
    from ..results.store import find_results

    errors = write_report(find_results([], out), out / "report.html")
    for error in errors:
        print_error(error)
    print(out / "report.html")
    raise typer.Exit(2 if errors else 0)


def _warn_if_incomplete(results: "Results") -> bool:
    """Returns whether rows are missing."""
    if missing := results.missing():
        say(f"warning: {results.folder}: {missing}")
    return bool(missing)
