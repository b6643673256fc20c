"""The commands `run` and `cache`."""

import logging
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..config.bundled import shipped_configs
from ..errors import InputError
from .output import DEFAULT_OUT, Out, command_line, print_table, say, say_notes
from .plot import draw

if TYPE_CHECKING:
    from ..runner.run import Run, Stored

MOST_FAILURES_SHOWN = 20
MOST_VALUES_SHOWN = 8
MANY_CONFIGS = 4


def run(
    configs: Annotated[
        list[str],
        typer.Argument(
            metavar="CONFIG...",
            help="YAML files, or names from `advreg list`.",
            autocompletion=lambda: list(shipped_configs()),
        ),
    ],
    out: Out = DEFAULT_OUT,
    name: Annotated[
        str | None, typer.Option(help="Store the results in DIR/NAME. Default: the name of the config.", metavar="NAME")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=4096, metavar="N", help="How many processes fit at once. Default: one for each core."),
    ] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a key of the config, as in data.n=100. Repeatable."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the grid, the fits that remain and the memory that they need.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Compute every fit, even those in the cache.")] = False,
    plot: Annotated[bool, typer.Option("--plot", help="Draw the figures too.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Fit on the Dask cluster whose scheduler has this address.")
    ] = None,
) -> None:
    """Run experiments, and store a table of results for each.

    A config describes the data, the estimators and the attack. Finished fits are cached, so an interrupted run goes
    on where it stopped. If DIR already has a different table of the same name, that one is kept as NAME-kept1.
    """
    from ..process_pool import warm_up
    from ..runner.cache import FILE_NAME as CACHE_FILE

    # Many configs, none of them cached, are sure to need the workers, which can get ready on the idle cores.
    is_long = len(configs) >= MANY_CONFIGS and not (dry_run or scheduler) and (force or not (out / CACHE_FILE).exists())
    if is_long:
        warm_up(jobs, "advreg_cli.runner.worker")
    from ..config.experiment import load_experiment
    from ..runner.run import Run

    if name is not None and (len(configs) > 1 or not name):
        raise InputError("--name takes one name for one config.", "Run the configs one at a time, each with its name.")
    if scheduler:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for the faults that our own errors explain.
    experiments = [load_experiment(config, overrides or [], name or "") for config in configs]
    say_notes(note for experiment in experiments for note in experiment.notes)
    work = Run(experiments, out, force=force)
    if dry_run:
        _describe(work, jobs, scheduler)
        return

    folders: list[Path] = []
    any_failed = False
    for stored in work.finish(jobs, scheduler):
        if is_long and plot and not folders:
            warm_up(jobs, "advreg_cli.plotting.draw")
        _announce(stored)
        folders.append(stored.results.folder)
        any_failed |= bool(stored.results.meta["failures"])
    all_drawn = draw(folders, jobs=jobs) if plot else True
    if any_failed:
        say("The other fits are stored. The same command tries only the failures again.")
    say(f"Results are in {out}. Next: {_next_command(folders, plot, out)}")
    if not all_drawn:
        raise typer.Exit(2)
    if any_failed:
        raise typer.Exit(1)


def _announce(stored: "Stored") -> None:
    from ..results.store import FILE_NAME

    results, tally, failures = stored.results, stored.tally, stored.results.meta["failures"]
    counts = [f"{tally.remaining} fits computed", f"{tally.cached} cached"]
    if failures:
        counts.append(f"{len(failures)} failed")
    say(f"{results.name}: {results.row_count} rows; {', '.join(counts)}.")
    if stored.kept_notice:
        say(stored.kept_notice)
    say_notes(f"{results.name}: {note}" for note in results.meta["notes"])
    for failure in failures[:MOST_FAILURES_SHOWN]:
        say(f"failed: {failure}")
    if unshown := failures[MOST_FAILURES_SHOWN:]:
        say(f"The other {len(unshown)} failures are listed under `meta` in the results file.")
    print(results.folder / FILE_NAME, flush=True)


def _next_command(folders: list[Path], are_drawn: bool, out: Path) -> str:
    if are_drawn:
        return command_line("report", out=out)
    if len(folders) == 1:
        return command_line("plot", folders[0].name, out=out)
    return command_line("plot", out=out)


def _describe(work: "Run", jobs: int | None, scheduler: str | None) -> None:
    """What `--dry-run` prints."""
    from ..memory import bytes_text
    from ..runner.execute import peak_memory
    from ..runner.run import open_pool

    table: list[tuple[object, ...]] = [("config", "rows", "fits", "cached", "remaining")]
    for experiment, tally in zip(work.plan.experiments, work.tallies, strict=True):
        rows = sum(sweep.rows for sweep in experiment.sweeps)
        table.append((experiment.name, rows, tally.fits, tally.cached, tally.remaining))
    print_table(table)
    for experiment in work.plan.experiments:
        print(f"\n{experiment.name}:")
        for section in ("data", "estimator", "attack"):
            print(f"  {section}: {_abridged(experiment.resolved[section])}")
    if not work.tasks:
        print("\nPeak memory: none to speak of, as nothing remains.")
        return
    with closing(open_pool(jobs, scheduler)) as pool:
        size, at_once = peak_memory(work.tasks, pool)
    print(f"\nPeak memory: about {bytes_text(size * at_once)} ({at_once} × {bytes_text(size)} for the largest task).")


def _abridged(value: object) -> str:
    """A part of a config on one line, with only the ends of a long list."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_abridged(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list) and len(value) > MOST_VALUES_SHOWN:
        return f"[{_abridged(value[0])}, ..., {_abridged(value[-1])}] ({len(value)} values)"
    if isinstance(value, list):
        return f"[{', '.join(map(_abridged, value))}]"
    return f"{value:g}" if isinstance(value, float) else str(value)


def cache(
    out: Out = DEFAULT_OUT,
    clear: Annotated[bool, typer.Option("--clear", help="Delete the cache. Results and figures stay.")] = False,
) -> None:
    """Show the size of the cache of finished fits, or clear it."""
    from ..memory import bytes_text
    from ..runner.cache import FILE_NAME, clear_cache, open_cache

    if clear:
        clear_cache(out)
    path = out / FILE_NAME
    with open_cache(out, create=False) as fits:
        print(f"{path}: {fits.count()} fits, {bytes_text(path.stat().st_size if path.exists() else 0)}")
