"""A whole config, checked at every grid point before anything is computed."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field

from ..parameters import AsWholeNumber, Natural, Settings
from ..plugins import Plugin
from ..results.origin import Origin
from ..results.quantities import Catalogue
from .document import Document, KeyPath
from .idle_keys import IdleKeys
from .names import catalogue_of_sweeps
from .opening import open_config
from .overrides import replace_key
from .sections import Sections
from .stored import Presentation
from .sweep import Sweep, SweepGrids, check_sizes
from .validation import keys_of, known_keys, read_key, validate

V = TypeVar("V", bound="Variation")


class Variation(Settings):
    """A further sweep for the same table. Keys under `data` replace those of the main sweep one by
    one, and the other sections as a whole."""

    realizations: Natural = Field(10, description="Independent draws at each grid point; 0 for theory alone.")
    data: object = Field(None, description="A data model and its keys, or a list of them.")
    estimator: object = Field(None, description="An estimator and its keys, or a list of them. Default: `min-norm`.")
    attack: object = Field(None, description="The attack's `p` and `delta`, or a list of attacks. Default: none.")


class Config(Variation):
    """An experiment. Any value under `data`, `estimator` or `attack` may be a list or a range."""

    title: str = Field("", description="Shown in the report and by `advreg list`.")
    caption: str = Field("", description="Shown under the figure in the report.")
    seed: Annotated[int, Field(ge=0, lt=2**64), AsWholeNumber] = Field(0, description="Decides every random draw.")
    also: list[object] = Field(
        [], max_length=100, description="Further sweeps for the same table, such as a finer grid of theory."
    )
    measure: object = Field(
        None, description="Your own `file.py:f`, or a list. `f(coef, beta, X, y)` gives a dict of further columns."
    )
    figure: object = Field(None, description="What to draw. Without it a figure is chosen from what is swept.")
    claims: list[object] = Field([], description="Statements for `advreg check`.")


@dataclass(frozen=True)
class Experiment:
    """A checked config. `resolved` has every range and default spelled out, and can be stored as JSON."""

    name: str
    seed: int
    sweeps: list[Sweep]
    measures: tuple[Plugin, ...]
    resolved: dict[str, Any]
    notes: list[str]
    origin: Origin
    # The names that its table will have, and those that its figure and its claims use.
    catalogue: Catalogue


def load_experiment(
    given: str | Path | Mapping[str, object], overrides: Sequence[str] = (), name: str = ""
) -> Experiment:
    """Read a config (a file, a bundled name or a mapping), and check it at every grid point."""
    opened = open_config(given, overrides, name)
    document = opened.document
    config = _settings(document, (), document.content, Config)
    if config.data is None:
        example = "For example: data: {model: isotropic, n: 100, m: 200}"
        raise document.error(("data",), "this section is required", example)

    sections = Sections(document)
    grids = [_read_sweep(sections, config, {})]
    grids += [_read_variation(sections, config, index) for index in range(len(config.also))]
    check_sizes(grids)
    idle_keys = IdleKeys()
    expanded = [sweep.expand(idle_keys) for sweep in grids]
    idle_keys.refuse()
    sweeps = [sweep for sweep, _ in expanded]

    measures = sections.plugins.measures(config.measure)
    if measures:
        _check_measurable(document, sweeps)
    presentation = {"figure": config.figure, "claims": config.claims}
    # An override may pin a key that the figure tunes, which is no mistake.
    catalogue = catalogue_of_sweeps(sweeps, has_measures=bool(measures), check_swept=not opened.origin.overrides)
    validate(document, (), Presentation, presentation, {"catalogue": catalogue})

    main, *variations = (spelled_out for _, spelled_out in expanded)
    resolved = {"title": config.title.strip(), "caption": config.caption.strip(), "seed": config.seed, **main}
    if measures:
        resolved["measure"] = [measure.name for measure in measures]
    resolved |= {"also": variations} | presentation
    return Experiment(
        opened.name,
        config.seed,
        sweeps,
        measures,
        _json_ready(resolved),
        sections.notes,
        opened.origin,
        catalogue,
    )


def _settings(document: Document, path: KeyPath, given: object, model: type[V]) -> V:
    values = known_keys(document, path, given, keys_of(model))
    return validate(document, path, model, {key: value for key, value in values.items() if value is not None})


def _read_sweep(
    sections: Sections, config: Variation, moved: Mapping[str, KeyPath], inherited: Collection[str] = ()
) -> SweepGrids:
    """`moved` has the place of each section that does not stand at the top of the config."""
    paths = {key: moved.get(key, (key,)) for key in keys_of(Variation)}
    return SweepGrids(
        sections.document,
        paths,
        sections.data(paths["data"], config.data, inherited),
        sections.estimators(paths["estimator"], config.estimator),
        sections.attacks(paths["attack"], config.attack),
        config.realizations,
    )


def _read_variation(sections: Sections, config: Config, index: int) -> SweepGrids:
    """An entry of `also`: the main sweep with that entry's changes."""
    place = "also", index
    variation = _settings(sections.document, place, config.also[index], Variation)
    changes = {key: getattr(variation, key) for key in variation.model_fields_set}
    if not any(value != {} for value in changes.values()):
        raise sections.document.error(place, "this entry changes nothing", "Remove it.")
    inherited: set[str] = set()
    if isinstance(variation.data, dict):
        if isinstance(config.data, dict):
            changes["data"] = _with_keys(config.data, variation.data)
            inherited = set(config.data) - set(variation.data)
        elif "model" not in map(read_key, variation.data):
            main_entries = config.data if isinstance(config.data, list) else [config.data]
            changes["data"] = [_with_keys(entry, variation.data) for entry in main_entries]
    moved = {key: (*place, key) for key in changes}
    return _read_sweep(sections, config.model_copy(update=changes), moved, inherited)


def _with_keys(entry: object, changes: Mapping[str, object]) -> dict[str, object]:
    """An entry of `data`, with some of its keys replaced."""
    merged = dict(entry) if isinstance(entry, dict) else {"model": entry}
    for key, value in changes.items():
        replace_key(merged, key, value)
    # If the changes give both m and ratio, both must stay, to be refused.
    return merged | dict(changes)


def _check_measurable(document: Document, sweeps: Sequence[Sweep]) -> None:
    simulated = [sweep for sweep in sweeps if sweep.realizations]
    if not simulated:
        raise document.error(("measure",), "this key has no effect: with `realizations: 0` there is no fit to measure")
    for sweep in simulated:
        for data in sweep.data:
            if data.only_estimators:
                raise document.error(("measure",), f"{data.name} data draws no X and y to measure a fit with")


def _json_ready(value: object) -> Any:
    if isinstance(value, dict):
        return {key: _json_ready(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_json_ready(inner) for inner in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
