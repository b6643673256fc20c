"""run, cache."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from ..config.bundled import bundled_configs
from .output import DEFAULT_OUT, Out, command_line, print_table, say, say_notes
from .plot import draw

if TYPE_CHECKING:
    from ..runner.run import Run

MOST_FAILURES_SHOWN = 20


def run(
    configs: Annotated[
        list[str],
        typer.Argument(
            metavar="CONFIG...",
            help="YAML files, or bundled names.",
            autocompletion=lambda: list(bundled_configs()),
        ),
    ],
    out: Out = DEFAULT_OUT,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=4096, metavar="N", help="Processes. Default: all cores.")
    ] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a key, as in data.n=100. Repeatable."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what is cached, what remains and the peak memory.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Compute cached fits again.")] = False,
    plot: Annotated[bool, typer.Option("--plot", help="Draw the figures too.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this dask.distributed cluster.")
    ] = None,
) -> None:
    """Run experiments, and store a table for each."""
    from ..config.experiment import load_experiment
    from ..results.store import FILE_NAME
    from ..runner.run import Run

    experiments = [load_experiment(config, overrides or []) for config in configs]
    say_notes(note for experiment in experiments for note in experiment.notes)
    work = Run(experiments, out, force=force)
    if dry_run:
        _describe(work, jobs, scheduler)
        return
    folders, failed = [], False
    for results, tally in zip(work.finish(jobs, scheduler), work.tallies, strict=True):
        failures = results.meta["failures"]
        counts = (
            f"{tally.fits - tally.cached} fits computed, {tally.cached} cached"
            + f", {len(failures)} failed" * bool(failures)
        )
        say(f"{results.name}: {results.row_count} rows; {counts}.")
        say_notes(f"{results.name}: {note}" for note in results.meta["notes"])
        for failure in failures[:MOST_FAILURES_SHOWN]:
            say(f"failed: {failure}")
        if len(failures) > MOST_FAILURES_SHOWN:
            say(
                f"The other {len(failures) - MOST_FAILURES_SHOWN} failures are listed under `meta` in the results file."
            )
        print(results.folder / FILE_NAME, flush=True)
        folders.append(results.folder)
        failed |= bool(failures)
    drawn = not plot or draw(folders, jobs=jobs)
    names = [folders[0].name] if len(folders) == 1 else []
    if failed:
        say("The other fits are stored. The same command tries only the failures again.")
    step = ["report"] if plot else ["plot", *names]
    say(f"Results are in {out}. Next: {command_line(*step, out=out)}")
    raise typer.Exit(2 if not drawn else 1 if failed else 0)


def _describe(work: "Run", jobs: int | None, scheduler: str | None) -> None:
    from ..memory import bytes_text
    from ..runner.execute import peak_memory
    from ..runner.run import open_pool

    rows: list[tuple[object, ...]] = [("config", "rows", "fits", "cached", "remaining")]
    for experiment, tally in zip(work.plan.experiments, work.tallies, strict=True):
        rows.append(
            (
                experiment.name,
                sum(sweep.rows for sweep in experiment.sweeps),
                tally.fits,
                tally.cached,
                tally.fits - tally.cached,
            )
        )
    print_table(rows)
    for experiment in work.plan.experiments:
        print(f"\n{experiment.name}:")
        for section in ("data", "estimator", "attack"):
            print(f"  {section}: {_brief(experiment.resolved[section])}")
    if not work.tasks:
        print("\nPeak memory: none to speak of, as nothing remains.")
        return
    with closing(open_pool(jobs, scheduler)) as pool:
        size, at_once = peak_memory(work.tasks, pool)
    print(f"\nPeak memory: about {bytes_text(size * at_once)} ({at_once} × {bytes_text(size)} for the largest task).")


def _brief(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_brief(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list) and len(value) > 8:
        return f"[{_brief(value[0])}, ..., {_brief(value[-1])}] ({len(value)} values)"
    if isinstance(value, list):
        return f"[{', '.join(map(_brief, value))}]"
    return f"{value:g}" if isinstance(value, float) else str(value)


def cache(
    out: Out = DEFAULT_OUT,
    clear: Annotated[bool, typer.Option("--clear", help="Delete it. Results and figures stay.")] = False,
) -> None:
    """Show the size of the cache of fits, or clear it."""
    from ..memory import bytes_text
    from ..runner.cache import FILE_NAME, clear_cache, open_cache

    if clear:
        clear_cache(out)
    path = out / FILE_NAME
    with open_cache(out, create=False) as fits:
        print(f"{path}: {fits.count()} fits, {bytes_text(path.stat().st_size if path.exists() else 0)}")
