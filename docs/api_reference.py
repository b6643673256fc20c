"""Turns the numpydoc docstrings of the public names into the page docs/api.md."""

import inspect
import re
import textwrap
from collections.abc import Iterator

import advreg_cli
from advreg_cli import theory
from advreg_cli.results.store import Results
from advreg_cli.tables.model import Model

# Sections whose entries are a name on one line, and its meaning indented below.
LISTS = {"Parameters", "Attributes", "Returns", "Raises", "Warns"}
INTRODUCTION = """# API reference

<!-- Written by `make docs`. -->

Look up any public function or class here. `help()` shows the same text, and [Python](python.md) shows how they work
together. The examples assume `import numpy as np` and that the name is imported from `advreg_cli`.
"""


def public_objects() -> dict[str, object]:
    """Everything that the page describes, by the name that a user knows it by."""
    top_level = {name: getattr(advreg_cli, name) for name in advreg_cli.__all__ if name != "theory"}
    returned = {"Model": Model, "Results": Results}
    return top_level | returned | {f"theory.{name}": getattr(theory, name) for name in theory.__all__}


def documented_methods(owner: object) -> Iterator[tuple[str, object]]:
    """A method is for users if advreg defines it with a section on its parameters or its result."""
    if inspect.isclass(owner):
        for name, member in inspect.getmembers(owner, inspect.isfunction):
            is_ours = member.__module__.startswith("advreg_cli") and not name.startswith("_")
            if is_ours and len(sections(inspect.getdoc(member) or "")) > 1:
                yield name, member


def sections(docstring: str) -> dict[str, str]:
    summary, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring, flags=re.MULTILINE)
    return {"": summary} | dict(zip(rest[::2], rest[1::2], strict=True))


def call_text(name: str, function: object) -> str:
    """The signature without its types, which the list of parameters gives in words."""
    if inspect.isclass(function) and issubclass(function, Exception):
        return name
    signature = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
    return f"{name}{inspect.Signature(parameters)}"


def as_list(text: str) -> str:
    items = []
    for term, meaning in re.findall(r"^(\S.*)\n?((?:^[ \t]+.*\n?)*)", text, flags=re.MULTILINE):
        name, _, kind = term.partition(" : ")
        items.append(f"- `{name}`{f' ({kind})' if kind else ''}: {' '.join(meaning.split())}".rstrip(": "))
    return "\n".join(items)


def as_example(text: str) -> str:
    blocks = [block.strip() for block in text.strip().split("\n\n")]
    return "\n\n".join(f"```pycon\n{block}\n```" if block.startswith(">>>") else block for block in blocks)


def entry(name: str, function: object, heading: str) -> str:
    call = textwrap.fill(call_text(name, function), 110, subsequent_indent="    ")
    parts = [f"{heading} `{name}`", f"```text\n{call}\n```"]
    for title, text in sections(inspect.getdoc(function)).items():
        if title:
            parts.append(f"**{title}**")
        parts.append(as_list(text) if title in LISTS else as_example(text) if title == "Examples" else text.strip())
    return "\n\n".join(parts) + "\n"


def api_page() -> str:
    entries, described = [INTRODUCTION], set()
    for name, member in public_objects().items():
        if member in described:
            continue
        described.add(member)
        entries.append(entry(name, member, "##"))
        for method_name, method in documented_methods(member):
            if method not in described:
                described.add(method)
                entries.append(entry(f"{name}.{method_name}", method, "###"))
    return "\n".join(entries)
