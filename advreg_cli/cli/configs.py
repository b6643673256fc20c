"""The commands `list`, `show` and `schema`."""

import sys
from typing import Annotated

import typer

from ..config.bundled import bundled_configs, example_configs, find_config, shipped_configs
from .output import print_json, print_table, say


def list_configs() -> None:
    """List the bundled configs: the papers' figures, and examples."""
    from ..config.document import read_document

    for heading, configs in ("The papers' figures:", bundled_configs()), ("\nExamples:", example_configs()):
        say(heading)
        print_table([(name, read_document(path).content["title"]) for name, path in configs.items()])
        sys.stdout.flush()


def show(
    name: Annotated[
        str, typer.Argument(help="A name from `advreg list`.", autocompletion=lambda: list(shipped_configs()))
    ],
) -> None:
    """Print a bundled config, to copy and change."""
    print(find_config(name).read_text(encoding="utf-8", errors="replace"), end="")


def schema() -> None:
    """Print the JSON Schema of configs, for your editor."""
    from ..config.schema import config_schema

    print_json(config_schema())
