"""What `advreg attack` computes: a saved model's errors under attack, and the rows that cause them."""

from collections.abc import Sequence
from pathlib import Path

from ..atomic_write import replacing
from ..attacks import adversarial_risk, worst_perturbation
from ..csv_output import write_csv
from .dataset import Dataset
from .model import Model


def adversarial_risks(model: Model, data: Dataset, p: float, radii: Sequence[float]) -> list[float]:
    # Only the norm of the coefficients depends on the units of the attack.
    X, coef = data.X / model.scales, model.coef * model.scales
    return [adversarial_risk(X, data.y, coef, p=p, delta=delta, intercept=model.intercept) for delta in radii]


def write_worst_rows(path: Path, model: Model, data: Dataset, p: float, delta: float) -> None:
    """The attacked features in the table's own units, and the target."""
    X, coef = data.X / model.scales, model.coef * model.scales
    attacked = data.X + model.scales * worst_perturbation(X, data.y, coef, p=p, delta=delta, intercept=model.intercept)
    with replacing(path, text=True) as file:
        write_csv(
            file,
            [*model.features, model.target],
            ([*row.tolist(), y] for row, y in zip(attacked, data.y.tolist(), strict=True)),
        )
