"""Writes the report: one HTML page for all results, which has no scripts and loads nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2

from ..atomic_write import replacing
from ..config.bundled import bundled_configs
from ..errors import InputError
from ..process_pool import LocalPool
from ..results.store import load_results
from .downloads import FOLDER_NAME, remove_other_downloads
from .papers import SourceName, Statement, papers, source_of
from .section import Section, make_section
from .summary import joint_outcome, tally

# Starting a worker costs about as much as making this many sections.
SECTIONS_FOR_A_WORKER = 6
GROUP_HEADINGS = {
    "paper": "Figures of the paper",
    "slides": "Figures for the slides",
    "example": "Examples beyond the papers",
    "other": "Your own and overridden configs",
}


@dataclass(frozen=True)
class Refutation:
    """A statement in print, and the sections that contradict it."""

    statement: Statement
    sections: list[Section]


def write_report(folders: Sequence[Path], path: Path) -> list[InputError]:
    """Write the page, and its downloads in a folder beside it.

    Parameters
    ----------
    folders : sequence of Path
        Folders of stored results. A figure that is missing or out of date is drawn.
    path : Path
        The HTML file.

    Returns
    -------
    list of InputError
        Why some results could not be shown. The page says so too.
    """
    downloads = path.with_name(FOLDER_NAME)
    made = _make_sections(folders, downloads)
    errors = [error for error in made if isinstance(error, InputError)]
    sections = [section for section in made if isinstance(section, Section)]
    sections.sort(key=lambda section: list(GROUP_HEADINGS).index(section.kind))
    verdicts = [verdict for section in sections for verdict in section.verdicts]
    pieces = _template().generate(
        sections={section.name: section for section in sections},
        groups=GROUP_HEADINGS,
        errors=errors,
        papers=papers(),
        reproduced=_reproduced(sections),
        tallies=tally(verdicts),
        refutations=_refutations(sections),
        joint_outcome=joint_outcome,
    )
    with replacing(path, text=True) as file:
        file.writelines(pieces)
    remove_other_downloads(downloads, [section.name for section in sections])
    return errors


def _make_sections(folders: Sequence[Path], downloads: Path) -> list[Section | InputError]:
    """In the order of `folders`."""
    pool = LocalPool(None)
    workers = min(pool.slots, max(1, len(folders) // SECTIONS_FOR_A_WORKER))
    made = dict(pool.map(_try_section, [(folder, downloads) for folder in folders], workers))
    return [made[folder] for folder in folders]


def _try_section(folder: Path, downloads: Path) -> tuple[Path, Section | InputError]:
    try:
        return folder, make_section(load_results(folder), downloads)
    except InputError as error:
        return folder, error


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["url"] = quote
    return environment.get_template("page.html")


def _reproduced(sections: list[Section]) -> dict[SourceName, tuple[int, int]]:
    """For each source with a figure on the page: how many of its figures are there, and how many it has."""
    counts = {}
    for source in papers().sources:
        shown = {section.display_name for section in sections if section.kind == source}
        if shown:
            counts[source] = len(shown), sum(source_of(name) == source for name in bundled_configs())
    return counts


def _refutations(sections: list[Section]) -> list[Refutation]:
    def refutes(section: Section, name: str) -> bool:
        refuted = [verdict.statement for verdict in section.verdicts if verdict.verdict == "refuted"]
        return section.kind != "other" and name in refuted

    found = [
        Refutation(statement, [section for section in sections if refutes(section, name)])
        for name, statement in papers().statements.items()
    ]
    return [refutation for refutation in found if refutation.sections]
