"""The examples in the docs run, their links lead somewhere, and the generated pages are current."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, write

from advreg_cli.config.experiment import load_experiment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def anchors(page):
    """The names that GitHub gives to the headings of a page."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_tutorial(folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, text in blocks(ROOT / "docs/tutorial.md"):
        if language == "sh":
            subprocess.run(["bash", "-ec", text], check=True, env=os.environ | {"PATH": path})
        else:
            write(text.split()[1], text)
    for name in (
        "path.png",
        "model.json",
        "predictions.csv",
        "worst.csv",
        "outputs/penguins/penguins.png",
        "outputs/report.html",
    ):
        assert (folder / name).stat().st_size > 500


def code_examples(page):
    return [block for block in blocks(page) if block[0] in ("python", "yaml")]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if code_examples(page) and page.stem != "tutorial"], ids=lambda page: page.name
)
def test_examples(folder, page):
    names, examples = {}, code_examples(page)
    for language, text in examples:
        if language == "yaml":
            assert load_experiment(write("example.yaml", text)).sweeps
        elif text.startswith("# mine.py"):
            write("mine.py", text)
        else:
            exec(text, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for link, anchor in re.findall(r'(?:\]\(|src=")([^)"#:]*)(?:#([^)"]+))?[)"]', page.read_text(encoding="utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), (link, anchor)


def test_generated_pages_are_current():
    generator = runpy.run_path(str(ROOT / "docs/generate.py"))
    for name, text in generator["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run: make docs"
