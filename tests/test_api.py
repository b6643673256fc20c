"""Every public name explains itself, and the examples in docstrings run."""

import doctest
import inspect
import pkgutil
import runpy
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

import advreg_cli

reference = runpy.run_path(str(ROOT / "docs/api_reference.py"))
PUBLIC = reference["public_objects"]()
MODULES_WITH_EXAMPLES = [
    module.name
    for module in pkgutil.walk_packages(advreg_cli.__path__, "advreg_cli.")
    if ">>>" in Path(module.module_finder.find_spec(module.name).origin).read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", [name for name, member in PUBLIC.items() if inspect.isfunction(member)])
def test_a_function_describes_its_parameters_and_its_result(name):
    sections, signature = reference["sections"](inspect.getdoc(PUBLIC[name])), inspect.signature(PUBLIC[name])
    terms = [line.partition(" : ")[0] for line in sections["Parameters"].splitlines() if line[:1].strip()]
    described = {word.strip("* ") for term in terms for word in term.split(",")}
    assert described == set(signature.parameters)
    assert sections["Returns"].strip()
    # Five lines of a terminal.
    assert len(str(signature)) <= 400


@pytest.mark.parametrize("name", [name for name, member in PUBLIC.items() if inspect.isclass(member)])
def test_a_class_describes_its_parameters_or_attributes(name):
    sections = reference["sections"](inspect.getdoc(PUBLIC[name]))
    assert sections[""].strip() if issubclass(PUBLIC[name], Exception) else {"Parameters", "Attributes"} & set(sections)


@pytest.mark.parametrize("name", MODULES_WITH_EXAMPLES)
def test_examples_in_docstrings(folder, name):
    outcome = doctest.testmod(import_module(name), extraglobs={"np": np}, optionflags=doctest.ELLIPSIS)
    assert outcome.attempted and not outcome.failed
