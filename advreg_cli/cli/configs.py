"""list, show, schema."""

from typing import Annotated

import typer

from ..config.bundled import bundled_configs, find_config
from .output import print_json, print_table


def list_configs() -> None:
    """List the bundled configs."""
    from ..config.document import read_document

    print_table([(name, read_document(path).content["title"]) for name, path in bundled_configs().items()])


def show(
    name: Annotated[str, typer.Argument(help="A bundled config.", autocompletion=lambda: list(bundled_configs()))],
) -> None:
    """Print a bundled config, to copy and change."""
    print(find_config(name).read_text(encoding="utf-8", errors="replace"), end="")


def schema() -> None:
    """Print the JSON Schema of configs."""
    from ..config.schema import config_schema

    print_json(config_schema())
