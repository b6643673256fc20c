"""The commands fit, predict and attack."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..parsing import read_number
from ..tables.options import ReadOptions
from .output import AsJson, print_json, say, say_notes

FIGURE_ENDINGS = (".pdf", ".png", ".svg")
LARGEST_RADIUS = 1e100


class Decimal(StrEnum):
    auto = "auto"
    point = "point"
    comma = "comma"


TablePath = Annotated[
    Path,
    typer.Argument(metavar="TABLE", help="CSV or other delimited text (also compressed), xlsx, xls, Parquet or npz."),
]
ModelPath = Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `advreg fit --save`.")]
Budgets = Annotated[
    list[str] | None,
    typer.Option(
        "--budget",
        metavar="COLUMN=SIZE",
        help="How far the attacker can move a column, in its own units. Columns without one are fixed. Repeatable.",
    ),
]
Fixed = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="A column that the attacker cannot move. Repeatable.")
]
Weights = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that holds each row's weight.")]
DropMissing = Annotated[bool, typer.Option("--drop-missing", help="Leave out rows with a missing value.")]
FillMissing = Annotated[
    bool,
    typer.Option("--fill-missing", help="Use the training mean for a missing number, and a category for a blank."),
]
NoHeader = Annotated[bool, typer.Option("--no-header", help="The table has no names: they are column1, column2, ...")]
DecimalMark = Annotated[Decimal, typer.Option(case_sensitive=False, help="The decimal mark of a text file.")]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="The encoding of a text file.")]
SheetName = Annotated[str, typer.Option(metavar="NAME", help="The sheet of a workbook.", show_default=False)]


def fit(
    table: TablePath,
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column to predict.")],
    p: Annotated[str, typer.Option("--p", metavar="P", help="The norm of the attack, from 1 to inf.")] = "inf",
    delta: Annotated[
        str | None,
        typer.Option(
            metavar="D|cv|auto",
            help="The radius of the attack. cv: the one with the least cross-validated error. auto: the one at which "
            "pure noise gives no model, which often shrinks too much. Default: cv, or 1 with --budget.",
        ),
    ] = None,
    budgets: Budgets = None,
    fixed: Fixed = None,
    weights: Weights = None,
    standardize: Annotated[bool, typer.Option(help="Measure the attack in standard deviations of each column.")] = True,
    intercept: Annotated[bool, typer.Option(help="Fit an intercept, which is not attacked.")] = True,
    compare: Annotated[
        bool, typer.Option("--compare", help="Cross-validate the model beside least squares, ridge and the lasso.")
    ] = False,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the error and the coefficients against δ: pdf, png or svg."),
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="MODEL", help="Write the model, as JSON.")] = None,
    as_json: AsJson = False,
    drop: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out. Repeatable.")] = None,
    encode: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Read a column of codes as categories. Repeatable.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Use an identifier, a date, or look-alike categories anyway. Repeatable."),
    ] = None,
    fill_missing: FillMissing = False,
    drop_missing: DropMissing = False,
    no_header: NoHeader = False,
    decimal: DecimalMark = Decimal.auto,
    encoding: Encoding = "utf-8",
    sheet: SheetName = "",
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="The folds of cross-validation.")] = 5,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seeds the folds, and the noise of auto.")] = 0,
) -> None:
    """Train a robust linear model on a table."""
    from ..tables.dataset import build_dataset
    from ..tables.readers import read_sheet
    from ..tables.study import Study
    from ..tables.threat import Threat
    from .fit_report import FitReport

    norm, threat = _norm(p), Threat(_budgets(budgets), fixed or ())
    choice = _radius_choice(delta or ("1" if threat.budgets else "cv"))
    if plot and plot.suffix.casefold() not in FIGURE_ENDINGS:
        raise InputError(f"--plot {plot}: the name must end in .pdf, .png or .svg.")
    _check_outputs([table], [save, plot])
    options = ReadOptions(
        drop=tuple(drop or ()),
        encode=tuple(encode or ()),
        keep=tuple(keep or ()),
        fill_missing=fill_missing,
        drop_missing=drop_missing,
        no_header=no_header,
        decimal=decimal.value,
        encoding=encoding,
        sheet=sheet,
    )
    cells = read_sheet(table, target, options)
    with _saying(cells.notes):
        data = build_dataset(cells, target, options, weights)

    study = Study(data, norm, threat=threat, standardize=standardize, intercept=intercept, folds=folds, seed=seed)
    with _saying(study.notes):
        report = FitReport(study, choice)
        if save:
            report.save(save)
        if compare:
            report.add_comparison()
        if as_json:
            print_json(report.as_json())
        else:
            report.print()
        if plot:
            report.plot(plot)
    for path in filter(None, (save, plot)):
        say(f"Wrote {path}")


def predict(
    model_path: ModelPath,
    table: TablePath,
    fill_missing: FillMissing = False,
    no_header: NoHeader = False,
    decimal: DecimalMark = Decimal.auto,
    encoding: Encoding = "utf-8",
    sheet: SheetName = "",
) -> None:
    """Print a saved model's prediction for each row of a table, as CSV."""
    from ..tables.saved_model import load_model

    model = load_model(model_path)
    options = ReadOptions(no_header=no_header, decimal=decimal.value, encoding=encoding, sheet=sheet)
    cells = model.open_sheet(table, options)
    with _saying(cells.notes):
        predictions = model.predict_sheet(cells, fill_missing)
    sys.stdout.write("\n".join(["prediction", *map(repr, predictions.tolist())]) + "\n")


def attack(
    model_path: ModelPath,
    table: TablePath,
    p: Annotated[
        str | None, typer.Option("--p", metavar="P", help="The norm of the attack. Default: the model's.")
    ] = None,
    deltas: Annotated[
        list[str] | None,
        typer.Option("--delta", metavar="D", help="A radius. Repeatable. Default: ½, 1 and 2 times the model's."),
    ] = None,
    flip: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Let the attacker pick this column's category in each row. Repeatable."),
    ] = None,
    budgets: Budgets = None,
    fixed: Fixed = None,
    weights: Weights = None,
    rows: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the worst-case rows at one radius, as CSV.")
    ] = None,
    as_json: AsJson = False,
    fill_missing: FillMissing = False,
    drop_missing: DropMissing = False,
    no_header: NoHeader = False,
    decimal: DecimalMark = Decimal.auto,
    encoding: Encoding = "utf-8",
    sheet: SheetName = "",
) -> None:
    """Measure a saved model's error on a table under the worst attack, and show where the damage comes from."""
    from ..tables.attack import Attack, find_flips, labelled_rows
    from ..tables.readers import NOT_PLAIN_TEXT
    from ..tables.saved_model import load_model
    from ..tables.threat import Threat
    from .attack_report import attacks_as_json, print_attacks

    _check_outputs([table, model_path], [rows])
    if rows and rows.suffix.casefold() in NOT_PLAIN_TEXT:
        raise InputError(
            f"--rows {rows}: the rows are written as CSV, not in that format.", "Use a name that ends in .csv."
        )
    model = load_model(model_path).facing(Threat(_budgets(budgets), fixed or ()), None if p is None else _norm(p))
    flips = find_flips(model, flip or ())
    factors = (1,) if rows else (0.5, 1, 2)
    radii = [_radius(text) for text in deltas] if deltas else sorted({model.delta * factor for factor in factors})
    if rows and len(radii) > 1:
        raise InputError("--rows writes the attack at one radius.", "Give --delta once.")
    options = ReadOptions(
        fill_missing=fill_missing,
        drop_missing=drop_missing,
        no_header=no_header,
        decimal=decimal.value,
        encoding=encoding,
        sheet=sheet,
    )
    cells = model.open_sheet(table, options, with_target=True)
    with _saying(cells.notes):
        labelled = labelled_rows(cells, model, options, weights)

    attacks = [Attack(model, labelled, radius, flips) for radius in radii]
    if rows:
        attacks[0].write_rows(rows)
        say(f"Wrote {rows}")
    if as_json:
        print_json(attacks_as_json(attacks))
    else:
        print_attacks(attacks)


@contextmanager
def _saying(notes: list[str]) -> Iterator[None]:
    """Prints the notes that the block adds, also before an error, so that one run tells all."""
    try:
        yield
    finally:
        sys.stdout.flush()
        say_notes(notes)


def _number(text: str, least: float, most: float, complaint: str) -> float:
    try:
        number = read_number(text)
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        raise InputError(complaint)
    return number


def _norm(text: str) -> float:
    return _number(text, 1, math.inf, f"--p {text}: expected a number from 1 to inf.")


def _radius(text: str, other_choices: str = "") -> float:
    complaint = f"--delta {text}: expected {other_choices}a finite radius that is 0 or more, with a decimal point."
    return _number(text, 0, LARGEST_RADIUS, complaint)


def _radius_choice(text: str) -> float | str:
    word = text.strip().casefold()
    return word if word in ("cv", "auto") else _radius(text, "cv, auto, or ")


def _budgets(texts: list[str] | None) -> list[tuple[str, float]]:
    budgets = []
    for text in texts or ():
        name, _, size = text.rpartition("=")
        complaint = f"--budget {text}: expected a column and a size that is 0 or more, such as area=2.5."
        if not name:
            raise InputError(complaint)
        budgets.append((name, _number(size, 0, LARGEST_RADIUS, complaint)))
    return budgets


def _check_outputs(inputs: list[Path], outputs: list[Path | None]) -> None:
    """Refuses, before any work, to write over an input or to write one file twice."""
    taken = list(inputs)
    for path in filter(None, outputs):
        for other in taken:
            if path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
                problem = f"{path} is already used by this command, and would be overwritten."
                raise InputError(problem, "Choose another name.")
        taken.append(path)
