"""One HTML page for all results. It has no scripts, and loads nothing."""

import base64
import gzip
import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import yaml

from ..atomic_write import replacing
from ..errors import InputError
from ..plotting.render import figure_path, render_figures
from ..results.export import export_csv
from ..results.store import Results, load_results
from .claims import check_results

# Larger tables are compressed, and still larger ones left to `advreg export`, so that the page opens quickly.
MOST_PLAIN_ROWS = 3_000
MOST_ROWS = 200_000


def write_report(folders: Sequence[Path], path: Path) -> list[InputError]:
    """Returns the errors of results that could not be shown; the page names them too."""
    errors = {folder: error for folder, _, error in render_figures(folders, ["png"]) if error}
    experiments = [_experiment(load_results(folder)) for folder in folders if folder not in errors]
    counts = Counter(verdict.verdict for experiment in experiments for verdict in experiment["verdicts"])
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True, undefined=jinja2.StrictUndefined
    )
    with replacing(path, text=True) as file:
        file.writelines(
            environment.get_template("page.html").generate(
                experiments=experiments, counts=counts, errors=errors.values()
            )
        )
    return list(errors.values())


def _experiment(results: Results) -> dict[str, Any]:
    config, gaps = results.meta["config"], results["gap"][np.isfinite(results["gap"])]
    verdicts = check_results(results)
    shown = {key: value for key, value in config.items() if value not in ("", [], None)}
    return {
        "name": results.name,
        "title": config["title"],
        "caption": config["caption"],
        "seed": config["seed"],
        "figure": _data_url("image/png", figure_path(results.folder, "png").read_bytes()),
        "verdicts": verdicts,
        "unmet": sum(not verdict.ok for verdict in verdicts),
        "refuted": sum(verdict.verdict == "refuted" for verdict in verdicts),
        "gap": f"{gaps.max():.1e}" if len(gaps) else "",
        "missing": results.missing(),
        "notes": results.meta["notes"],
        "versions": results.meta["versions"],
        "rows": results.row_count,
        "config": yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, default_flow_style=None, width=90),
        "download": _download(results),
    }


def _download(results: Results) -> tuple[str, str] | None:
    if results.row_count > MOST_ROWS:
        return None
    text = io.StringIO()
    export_csv(results, text)
    content = text.getvalue().encode()
    if results.row_count <= MOST_PLAIN_ROWS:
        return f"{results.name}.csv", _data_url("text/csv", content)
    return f"{results.name}.csv.gz", _data_url("application/gzip", gzip.compress(content, 4, mtime=0))


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
