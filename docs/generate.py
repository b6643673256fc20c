"""Writes the pages that follow from the code, and the gallery's pictures from the figures in outputs/."""

import re
import runpy
from collections.abc import Iterable, Mapping
from pathlib import Path

import yaml
from PIL import Image

from advreg_cli.config.bundled import bundled_configs, example_configs, shipped_configs
from advreg_cli.config.kinds import data_models, estimators
from advreg_cli.config.schema import Shape, config_schema
from advreg_cli.report.papers import refuted_markdown
from advreg_cli.results.columns import COLUMNS
from advreg_cli.results.quantities import DERIVED

DOCS = Path(__file__).parent
NOTICE = "<!-- Written by `make docs`. -->"
THUMBNAIL_PIXELS = 900


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines)


def page(blocks: Iterable[str]) -> str:
    return "\n\n".join(blocks) + "\n"


def choices(shape: Shape) -> list[str]:
    """The words that a key can take, if it takes one of a few."""
    if "anyOf" in shape:
        return choices(shape["anyOf"][0])
    if "items" in shape:
        return choices(shape["items"])
    return shape.get("enum", [])


def key_row(key: str, field: Shape, is_required: bool) -> list[str]:
    default, meaning = "", field["description"]
    if is_required:
        default = "required"
    elif field.get("default") not in (None, "", [], {}):
        default = f"`{yaml.safe_dump([field['default']], default_flow_style=True)[1:-2]}`"
    words = [f"`{word}`" for word in choices(field)]
    if key not in ("data", "estimator") and not all(word in meaning for word in words):
        meaning += f" Values: {', '.join(words)}."
    return [f"`{key}`", default, meaning]


def sections(definitions: Mapping[str, Shape]) -> list[str]:
    """A section for each heading and definition. A key that an earlier one has in the same form is only named."""
    blocks: list[str] = []
    seen: dict[str, Shape] = {}
    for heading, definition in definitions.items():
        fields = {key: field for key, field in definition["properties"].items() if "const" not in field}
        repeated = [key for key, field in fields.items() if seen.get(key) == field]
        seen = fields | seen
        blocks += [heading, " ".join(definition["description"].split())]
        if repeated:
            blocks.append(f"As above: {', '.join(f'`{key}`' for key in repeated)}.")
        required = definition.get("required", [])
        if rows := [key_row(key, field, key in required) for key, field in fields.items() if key not in repeated]:
            blocks.append(table(["Key", "Default", "Meaning"], rows))
    return blocks


def column_sections() -> list[str]:
    """The columns and the derived quantities, from their declarations."""
    columns = [column for column in COLUMNS.values() if column.role != "prediction" or column.name == "null_risk"]
    rows = [
        [f"`{column.name}`", column.role, column.meaning, f"`{column.prediction}`" if column.prediction else ""]
        for column in columns
    ]
    derived = [[f"`{name}`", quantity.declaration.meaning] for name, quantity in DERIVED.items()]
    return [
        "## Columns",
        "These are the built-in columns of [a results table](results.md).",
        table(["Name", "Role", "Meaning", "Its theory"], rows),
        "## Derived quantities",
        "Figures and claims may name these like columns. They are computed when they are needed.",
        table(["Name", "Meaning"], derived),
    ]


def keys_page() -> str:
    schema = config_schema()
    definitions = schema["$defs"]
    blocks = [
        "# Config keys",
        NOTICE,
        "Look up any key of a config here, or any column of its results. [Configs](configs.md) shows how the keys "
        "work together, and `advreg schema` gives the same list to an editor.",
    ]
    blocks += sections({"## Top level": schema}) + sections({"## Ranges": definitions["Range"]})
    for title, kinds in (("Data models", data_models()), ("Estimators", estimators())):
        names = sorted(kinds, key=lambda name: name != "isotropic")
        blocks += [f"## {title}", *sections({f"### `{name}`": definitions[kinds[name].__name__] for name in names})]
    blocks += sections({"## `attack`": definitions["Attack"]})
    for title, names in (("figure", ["Layer", "Panel", "Figure"]), ("claims", ["Reading", "Claim"])):
        blocks += [f"## `{title}`", *sections({f"### {name}": definitions[name] for name in names})]
    blocks += sections({"## `best`": definitions["Best"]})
    return page(blocks + column_sections())


def gallery_page() -> str:
    blocks = [
        "# Gallery",
        NOTICE,
        "Find the figure that is closest to your question, and copy its config with `advreg show NAME`. Unless a "
        "legend says otherwise, marks are medians, bars reach the quartiles, and lines are theory.",
    ]
    for heading, configs in (("Examples", example_configs()), ("The papers' figures", bundled_configs())):
        blocks.append(f"## {heading}")
        for name, path in configs.items():
            config = yaml.safe_load(path.read_text(encoding="utf-8"))
            blocks += [f"### {name}: {config['title']}", config.get("caption", "").strip()]
            blocks += [f"`advreg run {name} --plot`", f'<img src="gallery/{name}.png" width="600" alt="{name}">']
    return page(filter(None, blocks))


def papers_page() -> str:
    """The page as it is written, with a fresh list of refuted statements between its two marker lines."""
    text = (DOCS / "papers.md").read_text(encoding="utf-8")
    marked = f"<!-- refuted -->\n{refuted_markdown().strip()}\n<!-- /refuted -->"
    return re.sub("<!-- refuted -->.*<!-- /refuted -->", lambda found: marked, text, flags=re.DOTALL)


def pages() -> dict[str, str]:
    api_page = runpy.run_path(str(DOCS / "api_reference.py"))["api_page"]
    return {"keys.md": keys_page(), "gallery.md": gallery_page(), "papers.md": papers_page(), "api.md": api_page()}


def main() -> None:
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
    (DOCS / "gallery").mkdir(exist_ok=True)
    for name in shipped_configs():
        with Image.open(DOCS.parent / "outputs" / name / f"{name}.png") as figure:
            small = figure.convert("RGB")
        small.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS), Image.Resampling.LANCZOS)
        few_colours = small.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        few_colours.save(DOCS / "gallery" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
