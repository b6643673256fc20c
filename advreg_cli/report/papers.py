"""The papers that the bundled configs reproduce: their statements, and the names of their figures."""

import re
from functools import cache
from importlib.resources import files
from typing import Literal

import yaml

from ..config.bundled import example_configs, shipped_configs
from ..config.claims import Claim
from ..parameters import Settings
from ..results.store import Results

SourceName = Literal["paper", "slides"]
Kind = SourceName | Literal["example", "other"]
# Who makes a statement. `correction`, `own` and `example` are ours; summary.py has a heading for each.
Author = SourceName | Literal["correction", "own", "example", "unnamed", "other"]


class Source(Settings):
    """A publication, as it is cited."""

    authors: str
    title: str
    about: str = ""


class Statement(Settings):
    """Something that a source says. If simulation contradicts it, it has a `correction`, shown by `configs`."""

    source: SourceName
    where: str
    says: str
    correction: str = ""
    configs: tuple[str, ...] = ()


class Papers(Settings):
    """The content of papers.yaml."""

    sources: dict[SourceName, Source]
    statements: dict[str, Statement]


@cache
def papers() -> Papers:
    """The sources, and their statements by name."""
    return Papers.model_validate(yaml.safe_load(files(__package__).joinpath("papers.yaml").read_bytes()))


def refuted_markdown() -> str:
    """The statements that simulation contradicts, as the table in docs/papers.md."""
    lines = ["| Where | As printed | Correction | Shown by |", "|---|---|---|---|"]
    for statement in papers().statements.values():
        if statement.correction:
            configs = ", ".join(f"`{name}`" for name in statement.configs)
            lines.append(f"| {statement.where} | {statement.says} | {statement.correction} | {configs} |")
    return "\n".join(lines) + "\n"


def source_of(config: str) -> SourceName:
    """The source whose figure a bundled config reproduces."""
    return "paper" if config.startswith("fig") else "slides"


def kind_of(results: Results) -> Kind:
    """What these results reproduce. An overridden run, or a user's config of any name, is `other`."""
    origin = results.origin
    if not origin.bundled or origin.is_overridden:
        return "other"
    return "example" if origin.bundled in example_configs() else source_of(origin.bundled)


def attribute(claim: Claim, results: Results) -> tuple[Author, str]:
    """Who makes the statement that a claim tests, and a name that the claims on that statement share."""
    kind, name = kind_of(results), claim.statement or claim.says
    statements = papers().statements
    if kind in ("other", "example"):
        return kind, name
    if not results.origin.text:
        # These claims have no key `statement`. A refuted one is known by its config, which has at most one.
        refuted = [key for key, statement in statements.items() if results.origin.bundled in statement.configs]
        return "unnamed", refuted[0] if claim.printed else name
    if name not in statements:
        return "own", name
    if statements[name].correction and not claim.printed:
        return "correction", name
    return statements[name].source, name


def display_name(results: Results) -> str:
    """The name in print, such as "Fig. S.3", if these results are that figure. Otherwise their own name."""
    return results.name if kind_of(results) == "other" else _name_in_print(results.origin.bundled)


def disclaimer(results: Results) -> str:
    """A sentence for results that could be taken for those of a bundled config, and are not. Otherwise empty."""
    origin = results.origin
    if origin.bundled and origin.is_overridden:
        how = f"overridden with {', '.join(origin.overrides)}" if origin.overrides else "overridden or replaced"
        return f"This is not {_description(origin.bundled)}: the bundled config was {how}."
    if results.name != origin.bundled and results.name in shipped_configs():
        return f"This is not {_description(results.name)}: it was made from another config, and only has the same name."
    return ""


def _name_in_print(config: str) -> str:
    if found := re.fullmatch(r"fig(\d+)", config):
        return f"Fig. {found[1]}"
    if found := re.fullmatch(r"figS(\d+)", config):
        return f"Fig. S.{found[1]}"
    # The slides do not number their figures.
    if found := re.fullmatch(r"tradeoff(\d+)", config):
        return f"Trade-off {found[1]}"
    return config


def _description(config: str) -> str:
    if source_of(config) == "paper":
        return f"the paper's {_name_in_print(config)}"
    return f"the bundled {config}"
