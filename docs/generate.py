"""Writes the pages that follow from the code: the keys, and the gallery from the figures in outputs/."""

from pathlib import Path
from typing import Any

import yaml
from PIL import Image

from advreg_cli.config.bundled import bundled_configs
from advreg_cli.config.kinds import data_models, estimators
from advreg_cli.config.schema import config_schema
from advreg_cli.results.quantities import DERIVED

DOCS = Path(__file__).parent
NOTICE = "<!-- Written by `make docs`. -->\n"
THUMBNAIL_PIXELS = 900


def section(heading: str, definition: dict[str, Any], seen: dict[str, Any]) -> str:
    """A table of the keys that `seen` does not hold in the same form."""
    own, inherited = [], []
    for key, field in definition["properties"].items():
        if "const" in field:
            continue
        if seen.setdefault(key, field) is not field and seen[key] == field:
            inherited.append(f"`{key}`")
            continue
        default = field.get("default")
        shown = "" if default in (None, "", [], {}) else f"`{yaml.safe_dump([default], default_flow_style=True)[1:-2]}`"
        choices = ", ".join(f"`{choice}`" for choice in enumerated(field))
        meaning = field["description"] + f" Values: {choices}." * (bool(choices) and key not in ("data", "estimator"))
        own.append(f"| `{key}` | {'required' if key in definition.get('required', []) else shown} | {meaning} |\n")
    text = f"\n{heading}\n\n{' '.join(definition['description'].split())}\n"
    text += f"\nAs above: {', '.join(inherited)}.\n" * bool(inherited)
    return text + ("\n| Key | Default | Meaning |\n|---|---|---|\n" + "".join(own)) * bool(own)


def enumerated(shape: dict[str, Any]) -> list[str]:
    return shape.get("enum") or (
        enumerated(shape["anyOf"][0]) if "anyOf" in shape else shape.get("items", {}).get("enum", [])
    )


def keys_page() -> str:
    schema = config_schema()
    definitions = schema["$defs"]
    text = f"# Config keys\n\n{NOTICE}\nFrom `advreg schema`. [Configs](configs.md) shows how they work together.\n"
    text += section("## Top level", schema, {}) + section("## Ranges", definitions["Range"], {})
    for title, kinds in (("Data models", data_models()), ("Estimators", estimators())):
        seen: dict[str, Any] = {}
        ordered = sorted(kinds, key=lambda name: name != "isotropic")
        text += f"\n## {title}\n" + "".join(
            section(f"### `{name}`", definitions[kinds[name].__name__], seen) for name in ordered
        )
    text += section("## `attack`", definitions["Attack"], {}) + "\n## `figure`\n"
    seen = {}
    text += "".join(section(f"### {name}", definitions[name], seen) for name in ("Layer", "Panel", "Figure"))
    seen = {}
    text += "\n## `claims`\n" + "".join(
        section(f"### {name}", definitions[name], seen) for name in ("Reading", "Claim")
    )
    text += "\n## Derived quantities\n\nFigures and claims may name these beside the [stored columns](results.md).\n"
    return (
        text
        + "\n| Name | Meaning |\n|---|---|\n"
        + "".join(f"| `{name}` | {d.declaration.meaning} |\n" for name, d in DERIVED.items())
    )


def gallery_page() -> str:
    text = f"# Gallery\n\n{NOTICE}\nMarks are medians, bars reach the quartiles, and lines are theory.\n"
    for name, path in bundled_configs().items():
        config = yaml.safe_load(path.read_text(encoding="utf-8"))
        text += f"\n## {name}: {config['title']}\n\n{config['caption']}\n`advreg run {name} --plot`\n\n"
        text += f'<img src="gallery/{name}.png" width="600" alt="{name}">\n'
    return text


def pages() -> dict[str, str]:
    return {"keys.md": keys_page(), "gallery.md": gallery_page()}


def main() -> None:
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
    (DOCS / "gallery").mkdir(exist_ok=True)
    for name in bundled_configs():
        with Image.open(DOCS.parent / "outputs" / name / f"{name}.png") as figure:
            small = figure.convert("RGB")
        small.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS), Image.Resampling.LANCZOS)
        small.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
            DOCS / "gallery" / f"{name}.png", optimize=True
        )


if __name__ == "__main__":
    main()
