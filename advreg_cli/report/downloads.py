"""The files that the report links to. They are copies, so that a later run cannot change what a page hands out."""

from collections.abc import Collection
from pathlib import Path

from ..atomic_write import replacing
from ..results.export import export_csv
from ..results.store import Results

FOLDER_NAME = "report-files"
# A larger table would take the report more than a few seconds, and is left to `advreg export`.
MOST_ROWS = 200_000


def write_downloads(results: Results, pdf: bytes, folder: Path) -> dict[str, str]:
    """Write the figure's PDF and the table's CSV. Returns their paths from the page, by file type."""
    kinds = ["pdf"]
    with replacing(folder / f"{results.name}.pdf") as file:
        file.write(pdf)
    if results.row_count <= MOST_ROWS:
        with replacing(folder / f"{results.name}.csv", text=True) as file:
            export_csv(results, file)
        kinds.append("csv")
    else:
        (folder / f"{results.name}.csv").unlink(missing_ok=True)
    return {kind: f"{folder.name}/{results.name}.{kind}" for kind in kinds}


def remove_other_downloads(folder: Path, names: Collection[str]) -> None:
    """Remove what an earlier report wrote for results that are no longer shown."""
    for path in [*folder.glob("*.pdf"), *folder.glob("*.csv")]:
        if path.stem not in names:
            path.unlink()
