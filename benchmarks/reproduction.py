"""All 25 figures from an empty cache, as `make all-figures` makes them."""

from advreg_cli.config.bundled import bundled_configs

from .measure import advreg, row


def wall_seconds(jobs: int) -> float:
    out = f"on-{jobs}"
    commands = ("run", *bundled_configs(), "--plot", "--jobs", jobs), ("check",), ("report",)
    return sum(advreg(*command, "--out", out).wall for command in commands)


def main() -> None:
    row(
        "All 25 figures with `check` and `report`, on two jobs (wall time)", "one job", wall_seconds(2), wall_seconds(1)
    )
