"""A whole config, checked at every grid point before anything is computed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ..datasets.base import DataModel
from ..parameters import AsWholeNumber, Natural, Settings
from ..results.columns import data_column, declare_key, estimator_column
from ..results.origin import Origin
from ..results.quantities import BUILT_IN, Catalogue
from ..sweep_estimators.base import Estimator
from .document import Document, KeyPath
from .grid import check_grid_size
from .names import built_in_keys
from .opening import open_config
from .overrides import replace_key
from .sections import NO_ATTACK, Attack, Sections, build_attacks, build_components
from .stored import Presentation
from .validation import keys_of, known_keys, validate

MOST_ROWS = 10_000_000


class Variation(Settings):
    """A further sweep for the same table. Keys under `data` replace those of the main sweep one by
    one, and the other sections as a whole."""

    realizations: Natural = Field(10, description="Independent draws at each grid point; 0 for theory alone.")
    data: Any = Field(None, description="A data model and its keys, or a list of them.")
    estimator: Any = Field(None, description="An estimator and its keys, or a list of them. Default: `min-norm`.")
    attack: Any = Field(None, description="The attack's `p` and `delta`, or a list of attacks. Default: none.")


class Config(Variation):
    """An experiment. Any value under `data`, `estimator` or `attack` may be a list or a range."""

    title: str = Field("", description="Shown in the report and by `advreg list`.")
    caption: str = Field("", description="Shown under the figure in the report.")
    seed: Annotated[int, Field(ge=0, lt=2**64), AsWholeNumber] = Field(0, description="Decides every random draw.")
    also: list[Any] = Field(
        [], max_length=100, description="Further sweeps for the same table, such as a finer grid of theory."
    )
    figure: Any = Field(None, description="What to draw. Without it a figure is chosen from what is swept.")
    claims: list[Any] = Field([], description="Statements for `advreg check`.")


@dataclass(frozen=True)
class Sweep:
    data: list[DataModel]
    estimators: list[Estimator]
    attacks: list[Attack]
    realizations: int

    @property
    def rows(self) -> int:
        return len(self.data) * len(self.estimators) * len(self.attacks) * max(self.realizations, 1)

    def attacks_on(self, estimator: Estimator) -> tuple[tuple[float, float], ...]:
        """(p, δ) of each attack."""
        trained = estimator.parameters().get("delta", 0.0)
        return tuple((attack.p, trained if attack.delta == "train" else attack.delta) for attack in self.attacks)


@dataclass(frozen=True)
class Experiment:
    """`resolved` is the config with every range and default spelled out, fit to be stored as JSON."""

    name: str
    seed: int
    sweeps: list[Sweep]
    resolved: dict[str, Any]
    notes: list[str]
    origin: Origin


def load_experiment(given: str | Path | Mapping[str, Any], overrides: Sequence[str] = (), name: str = "") -> Experiment:
    opened = open_config(given, overrides, name)
    document = opened.document
    config = _settings(document, (), document.content, Config)
    if config.data is None:
        raise document.error(
            ("data",), "this section is required", "For example: data: {model: isotropic, n: 100, m: 200}"
        )

    sections = Sections(document)
    paths: dict[str, KeyPath] = {key: (key,) for key in keys_of(Variation)}
    main, resolved = _sweep(sections, paths, config)
    sweeps, variations = [main], []
    for index, entry in enumerate(config.also):
        variation = _settings(document, ("also", index), entry, Variation)
        changes = {key: getattr(variation, key) for key in variation.model_fields_set}
        if isinstance(variation.data, dict) and isinstance(config.data, dict):
            changes["data"] = dict(config.data)
            for key, value in variation.data.items():
                replace_key(changes["data"], key, value)
        places = paths | {key: ("also", index, key) for key in changes}
        sweep, spelled_out = _sweep(sections, places, config.model_copy(update=changes), sum(s.rows for s in sweeps))
        sweeps.append(sweep)
        variations.append(spelled_out)

    presentation = {"figure": config.figure, "claims": config.claims}
    validate(document, (), Presentation, presentation, {"catalogue": _catalogue(sweeps)})
    heading = {"title": config.title.strip(), "caption": config.caption.strip(), "seed": config.seed}
    resolved = _json_ready(heading | resolved | {"also": variations} | presentation)
    return Experiment(opened.name, config.seed, sweeps, resolved, sections.notes, opened.origin)


def _settings(document: Document, path: KeyPath, given: Any, model: Any) -> Any:
    values = known_keys(document, path, given, keys_of(model))
    return validate(document, path, model, {key: value for key, value in values.items() if value is not None})


def _sweep(
    sections: Sections, paths: dict[str, KeyPath], config: Variation, rows_before: int = 0
) -> tuple[Sweep, dict[str, Any]]:
    document, resolved = sections.document, dict[str, Any](realizations=config.realizations)
    data_grids, attack_grids = (
        sections.data(paths["data"], config.data),
        sections.attacks(paths["attack"], config.attack),
    )
    estimator_grids = sections.estimators(paths["estimator"], config.estimator)
    cases = sum(grid.size for grid in data_grids) * sum(grid.size for grid in estimator_grids)
    attack_count = sum(grid.size for grid in attack_grids) or 1
    check_grid_size(document, (), max(cases, attack_count))
    if (rows := rows_before + cases * attack_count * max(config.realizations, 1)) > MOST_ROWS:
        raise document.error(
            (), f"the table would have {rows:,} rows, above the limit of {MOST_ROWS:,}", "Split the sweep."
        )
    data, resolved["data"] = build_components(data_grids, "model")
    fitters, resolved["estimator"] = build_components(estimator_grids, "name")
    attacks, resolved["attack"] = build_attacks(attack_grids)
    sweep = Sweep(data, fitters, attacks, config.realizations)
    if any(attack.delta == "train" for attack in attacks) and any(
        values.get("unit", "absolute") != "absolute" or not isinstance(values.get("delta", 0.0), int | float)
        for values in (estimator.parameters() for estimator in fitters)
    ):
        raise document.error((*paths["attack"], "delta"), "`train` needs a training radius in absolute units")
    norms = {attack.p for attack in attacks if attack is not NO_ATTACK}
    for model in data:
        section = "estimator"
        try:
            for estimator in fitters:
                estimator.check(model)
            section = "attack"
            for p in norms:
                model.attack_measures(p, 0.0)
        except ValueError as error:
            raise document.error(paths[section], str(error)) from None
    return sweep, resolved


def _catalogue(sweeps: list[Sweep]) -> Catalogue:
    data_keys = {key for sweep in sweeps for model in sweep.data for key in model.parameters()}
    estimator_keys = {key for sweep in sweeps for estimator in sweep.estimators for key in estimator.parameters()}
    keys = [declare_key(data_column(key), "data") for key in data_keys]
    keys += [declare_key(estimator_column(key, data_keys), "estimator") for key in estimator_keys]
    return Catalogue(BUILT_IN | built_in_keys() | {key.name: key for key in keys})


def _json_ready(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _json_ready(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_json_ready(inner) for inner in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
