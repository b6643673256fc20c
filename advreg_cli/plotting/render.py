"""Writes the figures of stored results, in parallel, and only those that would change."""

import hashlib
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from ..atomic_write import replacing
from ..errors import InputError
from ..fingerprint import source_digest
from ..results.store import FILE_NAME, load_results

DEFAULT_FORMATS = ("pdf", "png")


def figure_path(folder: Path, kind: str) -> Path:
    return folder / f"{folder.resolve().name}.{kind}"


def render_figures(
    folders: Sequence[Path], formats: Sequence[str] = DEFAULT_FORMATS, jobs: int | None = None
) -> Iterator[tuple[Path, bool, InputError | None]]:
    """For each folder: whether anything was drawn, and the error if its figure could not be."""
    stale = []
    for folder in folders:
        stamp = _stamp(folder)
        if kinds := [kind for kind in formats if not _is_current(folder, kind, stamp)]:
            stale.append((folder, kinds, stamp))
        else:
            yield folder, False, None
    if stale:
        from ..process_pool import LocalPool

        pool = LocalPool(jobs)
        stale.sort(key=lambda call: -(call[0] / FILE_NAME).stat().st_size)
        yield from pool.map(_render, stale, 1 if len(stale) < 3 else min(pool.slots, len(stale)))


def _stamp(folder: Path) -> str:
    with (folder / FILE_NAME).open("rb") as file:
        results = hashlib.file_digest(file, "sha256").hexdigest()
    return f"{results} {source_digest('plotting/*.py', 'results/*.py', 'theory/*.py')} {version('matplotlib')}"


def _stamp_path(folder: Path, kind: str) -> Path:
    return folder / f".drawn-{kind}"


def _signed(folder: Path, kind: str, stamp: str) -> bytes:
    """The figure's own hash is part of it, so that one edited by hand is not taken for current."""
    return f"{stamp} {hashlib.sha256(figure_path(folder, kind).read_bytes()).hexdigest()}".encode()


def _is_current(folder: Path, kind: str, stamp: str) -> bool:
    try:
        return _stamp_path(folder, kind).read_bytes() == _signed(folder, kind, stamp)
    except FileNotFoundError:
        return False


def _render(folder: Path, kinds: list[str], stamp: str) -> tuple[Path, bool, InputError | None]:
    from .draw import draw_figure
    from .style import house_style, save_figure

    try:
        with house_style():
            save_figure(draw_figure(load_results(folder)), [figure_path(folder, kind) for kind in kinds])
    except InputError as error:
        named = str(folder) in error.message
        return folder, False, error if named else InputError(f"{folder}: {error.message}", error.hint)
    for kind in kinds:
        with replacing(_stamp_path(folder, kind)) as file:
            file.write(_signed(folder, kind, stamp))
    return folder, True, None
