"""Keeps the figure files beside stored results up to date, drawing in parallel and only what would change.

Beside each figure lies a hidden stamp. It holds digests of the table, of everything else that decides the drawing,
and of the figure itself, so that a file edited by hand is not taken for current.
"""

import hashlib
import io
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from ..atomic_write import replacing
from ..errors import InputError
from ..fingerprint import source_digest
from ..results.store import FILE_NAME, load_results

FORMATS = ("pdf", "png", "svg")
DEFAULT_FORMATS = ("pdf", "png")
DRAWING_CODE = ("plotting/*.py", "config/*.py", "results/*.py", "theory/*.py", "formulas.py")
# Starting workers costs about as much as drawing this many figures.
FEWEST_FOR_WORKERS = 4
RESTYLED_MARK = "set-"


class Outcome(NamedTuple):
    """What became of one folder's figure. `notes` name what the figure could not show."""

    folder: Path
    drawn: bool = False
    error: InputError | None = None
    notes: Sequence[str] = ()


class Stamp(NamedTuple):
    """Digests of what a figure is drawn from: the stored table, the drawing code, and the overrides."""

    table: str
    code: str
    overrides: str


def figure_path(folder: Path, kind: str) -> Path:
    """The file of a folder's figure in the format `kind`."""
    return folder / f"{folder.resolve().name}.{kind}"


def update_figures(
    folders: Sequence[Path],
    formats: Sequence[str] = DEFAULT_FORMATS,
    jobs: int | None = None,
    overrides: Sequence[str] = (),
) -> Iterator[Outcome]:
    """Draw each folder's figure, unless its files are current.

    Parameters
    ----------
    folders : sequence of Path
        Folders of stored results.
    formats : sequence of str
        Any of `FORMATS`. A figure in another format is redrawn too if it shows an earlier table.
    jobs : int, optional
        The most processes to draw in. Default: one for each core.
    overrides : sequence of str
        Settings for this drawing, each as `figure.KEY=VALUE`.

    Yields
    ------
    Outcome
        One for each folder, as they finish.
    """
    tasks = []
    for folder in folders:
        stamp = _current_stamp(folder, overrides)
        wanted = [kind for kind in formats if _stamp_of(folder, kind) != stamp]
        if kinds := list(dict.fromkeys([*wanted, *_formats_of_another_table(folder, stamp)])):
            tasks.append((folder, kinds, stamp, overrides))
        else:
            yield Outcome(folder)
    if tasks:
        from ..process_pool import LocalPool

        pool = LocalPool(jobs)
        # The largest go first, so that the workers finish together.
        tasks.sort(key=lambda task: (task[0] / FILE_NAME).stat().st_size, reverse=True)
        workers = 1 if len(tasks) < FEWEST_FOR_WORKERS else min(pool.slots, len(tasks))
        yield from pool.map(_draw, tasks, workers)


def standard_figure(folder: Path) -> dict[str, bytes]:
    """The figure that the stored config describes, without replacing one that the user has restyled or edited.

    Parameters
    ----------
    folder : Path
        A folder of stored results. Its figure files are brought up to date, unless they are the user's own.

    Returns
    -------
    dict
        The content of the file for each of `DEFAULT_FORMATS`.
    """
    stamp = _current_stamp(folder, ())
    if not any(_is_users_own(folder, kind, stamp) for kind in DEFAULT_FORMATS):
        (outcome,) = update_figures([folder])
        if outcome.error:
            raise outcome.error
        return {kind: figure_path(folder, kind).read_bytes() for kind in DEFAULT_FORMATS}

    from .draw import draw_figure
    from .style import figure_files

    return figure_files(draw_figure(load_results(folder)), DEFAULT_FORMATS)


def _is_users_own(folder: Path, kind: str, current: Stamp) -> bool:
    if stamp := _stamp_of(folder, kind):
        return stamp.table == current.table and stamp.overrides.startswith(RESTYLED_MARK)
    return figure_path(folder, kind).exists()


def compact_png(png: bytes) -> bytes:
    """A PNG at its full size in 256 colours, which takes a third of the bytes."""
    from PIL import Image

    with Image.open(io.BytesIO(png)) as original:
        image = original.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    # The paper's colour is averaged with its near neighbours, which would leave it faintly grey.
    image.putpalette([255 if level > 250 else level for level in image.getpalette() or []])
    content = io.BytesIO()
    image.save(content, "png")
    return content.getvalue()


def _draw(folder: Path, kinds: list[str], stamp: Stamp, overrides: Sequence[str]) -> Outcome:
    from .draw import draw_figure
    from .settings import figure_settings
    from .style import write_figure

    try:
        results = load_results(folder)
        figure = draw_figure(results, figure_settings(results, overrides))
        write_figure(figure, [figure_path(folder, kind) for kind in kinds])
    except InputError as error:
        for kind in _formats_of_another_table(folder, stamp):
            figure_path(folder, kind).unlink()
        message = error.message if str(folder) in error.message else f"{folder}: {error.message}"
        return Outcome(folder, error=InputError(message, error.hint))
    if _table_digest(folder) != stamp.table:  # another run has replaced the table meanwhile
        return _draw(folder, kinds, stamp._replace(table=_table_digest(folder)), overrides)
    # A figure with notes gets no stamp that passes for current: the font that it lacks may be installed next.
    if figure.notes:
        stamp = stamp._replace(code="incomplete")
    for kind in kinds:
        with replacing(_stamp_path(folder, kind), text=True) as file:
            print(*stamp, _digest(figure_path(folder, kind).read_bytes()), file=file)
    return Outcome(folder, drawn=True, notes=figure.notes)


def _formats_of_another_table(folder: Path, current: Stamp) -> list[str]:
    stamps = {kind: _stamp_of(folder, kind) for kind in FORMATS}
    return [kind for kind, stamp in stamps.items() if stamp and stamp.table != current.table]


def _stamp_of(folder: Path, kind: str) -> Stamp | None:
    """What a figure file was drawn from. None if there is no such file, or if it is not as advreg left it."""
    try:
        table, code, overrides, content = _stamp_path(folder, kind).read_text(encoding="ascii").split()
        is_untouched = content == _digest(figure_path(folder, kind).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return Stamp(table, code, overrides) if is_untouched else None


def _stamp_path(folder: Path, kind: str) -> Path:
    return folder / f".drawn-{kind}"


def _current_stamp(folder: Path, overrides: Sequence[str]) -> Stamp:
    code = f"{source_digest(*DRAWING_CODE)}-{version('matplotlib')}"
    changes = RESTYLED_MARK + _digest(repr(list(overrides)).encode()) if overrides else "none"
    return Stamp(_table_digest(folder), code, changes)


def _table_digest(folder: Path) -> str:
    with (folder / FILE_NAME).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
