"""fit, attack."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import FitError, InputError
from ..tables.options import ReadOptions
from .output import AsJson, print_json, print_table, say, say_notes
from .results import Format

if TYPE_CHECKING:
    from ..tables.model import Model


class Decimal(StrEnum):
    auto = "auto"
    point = "point"
    comma = "comma"


TablePath = Annotated[Path, typer.Argument(metavar="TABLE", help="CSV, TSV, xlsx, Parquet or npz.")]
DropMissing = Annotated[bool, typer.Option("--drop-missing", help="Leave out rows with a missing value.")]
DecimalMark = Annotated[Decimal, typer.Option(case_sensitive=False, help="The decimal mark of a CSV file.")]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="The text encoding of a CSV file.")]
SheetName = Annotated[str, typer.Option(metavar="NAME", help="The sheet of an xlsx file.", show_default=False)]


def fit(
    table: TablePath,
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column to predict.")],
    p: Annotated[str, typer.Option("--p", metavar="P", help="Norm of the attack, from 1 to inf.")] = "inf",
    delta: Annotated[
        str,
        typer.Option(
            metavar="D|auto|cv",
            help="Its radius. auto: where pure noise gives no model. cv: cross-validated.",
        ),
    ] = "auto",
    standardize: Annotated[bool, typer.Option(help="Measure the attack in standard deviations of each column.")] = True,
    intercept: Annotated[bool, typer.Option(help="Fit an intercept, which is not attacked.")] = True,
    compare: Annotated[
        bool, typer.Option("--compare", help="Cross-validate it beside least squares, ridge and the lasso.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the path and the trade-off: pdf, png or svg.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="MODEL", help="Write the model, as JSON.")] = None,
    as_json: AsJson = False,
    drop: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out. Repeatable.")] = None,
    encode: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Turn categories into indicators. Repeatable.")
    ] = None,
    drop_missing: DropMissing = False,
    decimal: DecimalMark = Decimal.auto,
    encoding: Encoding = "utf-8",
    sheet: SheetName = "",
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="Folds of cross-validation.")] = 5,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seeds the folds and the noise of auto.")] = 0,
) -> None:
    """Train a robust linear model on a table."""
    import numpy as np

    from ..solvers.interpolation import interpolation_radius
    from ..solvers.threads import one_thread
    from ..tables.dataset import read_dataset
    from ..tables.study import Study

    norm, method = _exponent(p), delta.strip().casefold()
    choice = method if method in ("auto", "cv") else _radius(delta)
    if plot and plot.suffix[1:].casefold() not in list(Format):
        raise InputError(f"--plot {plot}: the name must end in .pdf, .png or .svg.")
    _refuse_overwriting([table], [save, plot])
    data = read_dataset(
        table,
        target,
        ReadOptions(tuple(drop or ()), tuple(encode or ()), drop_missing, decimal.value, encoding, sheet),
    )
    say_notes(data.notes)
    with one_thread():
        study = Study(data, norm, standardize, intercept, folds, seed)
        model = study.fit(study.choose_delta(choice))
        if save:
            model.save(save)
        extras: dict[str, Any] = {
            "rows": len(data.y),
            "zero_delta": study.trainer.zero_radius,
            "interpolation_delta": None,
        }
        try:
            extras["interpolation_delta"] = interpolation_radius(study.trainer)
        except FitError as error:
            say_notes([f"the end of interpolation is unknown: {error.message.rstrip('.')}"])
        if compare:
            extras["comparison"] = [comparison._asdict() for comparison in study.compare(model.delta)]
        if plot:
            from ..plotting.path import plot_path

            coefs = np.array([fit.coef for fit in study.trainer.path(study.radii.tolist())])
            plot_path(plot, model.features, study.radii, coefs, study.path_validation.risk, model.delta)
    if as_json:
        print_json(model.as_json() | extras)
    else:
        _print_fit(model, extras, f" ({method})" if isinstance(choice, str) else "", folds)
    if not model.coef.any():
        say_notes(["every coefficient is 0 at this radius; try --delta cv or a smaller radius"])
    for path in filter(None, (save, plot)):
        say(f"Wrote {path}")


def _print_fit(model: "Model", extras: dict[str, Any], how: str, folds: int) -> None:
    print_table(
        [
            ("column", "coefficient"),
            *zip(model.features, model.coef.tolist(), strict=True),
            ("(intercept)", model.intercept),
        ]
    )
    print()
    ends = extras["interpolation_delta"]
    print_table(
        [
            ("rows", extras["rows"]),
            ("attack norm p", model.p),
            ("delta", f"{model.delta:.6g}{how}, in {model.delta_units}"),
            ("interpolation ends at delta", "unknown" if ends is None else ends or "0 (no fit interpolates)"),
            ("all coefficients are 0 from delta", extras["zero_delta"]),
            ("objective", model.objective),
            ("duality gap", f"{model.gap:.1e}"),
        ]
    )
    if "comparison" in extras:
        print(f"\nCross-validated over {folds} folds, under an attack of radius {model.delta:.6g}:")
        print_table(
            [
                ("method", "strength", "risk", "adversarial risk"),
                *(list(row.values()) for row in extras["comparison"]),
            ]
        )


def attack(
    model_path: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `advreg fit --save`.")],
    table: TablePath,
    p: Annotated[str | None, typer.Option("--p", metavar="P", help="Norm of the attack. Default: the model's.")] = None,
    deltas: Annotated[
        list[str] | None,
        typer.Option("--delta", metavar="D", help="A radius. Repeatable. Default: ½, 1 and 2 times the model's."),
    ] = None,
    rows: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the worst-case rows at one radius, as CSV.")
    ] = None,
    as_json: AsJson = False,
    drop_missing: DropMissing = False,
    decimal: DecimalMark = Decimal.auto,
    encoding: Encoding = "utf-8",
    sheet: SheetName = "",
) -> None:
    """Measure a saved model's risk on a table, under the worst attack."""
    from ..tables.attack import adversarial_risks, write_worst_rows
    from ..tables.dataset import read_dataset
    from ..tables.model import Model

    _refuse_overwriting([table, model_path], [rows])
    model = Model.load(model_path)
    norm = model.p if p is None else _exponent(p)
    radii = list(map(_radius, deltas or [])) or sorted(
        {model.delta * factor for factor in ((1,) if rows else (0.5, 1, 2))}
    )
    if rows and len(radii) > 1:
        raise InputError("--rows writes the attack at one radius.", "Give --delta once.")
    data = read_dataset(
        table, model.target, ReadOptions((), (), drop_missing, decimal.value, encoding, sheet), model.inputs
    )
    say_notes(data.notes)
    risk, *attacked = adversarial_risks(model, data, norm, [0.0, *radii])
    if rows:
        write_worst_rows(rows, model, data, norm, radii[0])
        say(f"Wrote {rows}")
    if as_json:
        attacks = [
            {"delta": delta, "risk": risk, "adv_risk": value} for delta, value in zip(radii, attacked, strict=True)
        ]
        summary = {
            "rows": len(data.y),
            "p": norm if norm < float("inf") else "inf",
            "delta_units": model.delta_units,
        }
        print_json(summary | {"risk": risk, "attacks": attacks})
    else:
        print(f"{len(data.y)} rows; p = {norm:g}; delta is in {model.delta_units}.")
        print_table(
            [
                ("delta", "risk", "adversarial risk"),
                *((delta, risk, value) for delta, value in zip(radii, attacked, strict=True)),
            ]
        )


def _number(option: str, text: str, least: float, most: float, expected: str) -> float:
    from ..parsing import read_number

    try:
        if least <= (number := read_number(text)) <= most:
            return number
    except ValueError:
        pass
    raise InputError(f"{option} {text}: expected {expected}.")


def _exponent(text: str) -> float:
    return _number("--p", text, 1, float("inf"), "a number from 1 to inf")


def _radius(text: str) -> float:
    return _number("--delta", text, 0, 1e100, "a finite radius that is 0 or more, with a decimal point")


def _refuse_overwriting(inputs: list[Path], outputs: list[Path | None]) -> None:
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(
                f"{path} is already used by this command, and would be overwritten.", "Choose another name."
            )
        taken.add(path.resolve())
