"""The quick commands, against importing the libraries that they need."""

from .measure import advreg, cost, python

CONFIGS = "typer, yaml, numpy, pydantic.main, sqlite3, scipy"


def main() -> None:
    advreg("run", "fig3", "--plot")
    for words, libraries, goal in (
        ("--help", "typer", 2),
        ("list", "typer, yaml", 2),
        ("show fig3", "typer", 2),
        ("run fig3 --dry-run", CONFIGS, 2),
        ("run fig3", CONFIGS, 2),
        ("export fig3", "typer, numpy", 2),
        ("plot fig3", "typer, numpy", 0),
        ("check fig3", "typer, numpy, pydantic.main, scipy", 0),
        ("report", "typer, yaml, numpy, pydantic.main, scipy, jinja2", 0),
        ("schema", CONFIGS, 0),
        ("cache", "typer, sqlite3", 0),
    ):
        ours, imports = advreg(*words.split(), repeats=7), python("-c", f"import {libraries}", repeats=7)
        cost(f"`{words}`, all cached; importing {libraries.replace('.main', '')}", ours.wall, imports.wall, goal)
