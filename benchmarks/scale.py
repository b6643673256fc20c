"""Very many tasks and very many rows."""

import numpy as np

from advreg_cli.datasets.isotropic import Isotropic
from advreg_cli.solvers.design import Design

from .measure import advreg, config, cost, seconds

TASKS = "realizations: {}\ndata: {{model: isotropic, n: {{from: 2, to: 26, points: 25}}, m: [2, 3, 4, 5]}}"
ROWS = (
    "realizations: 100\ndata: {{model: isotropic, n: 10, m: 20, r2: {{from: 1, to: 2, points: {}}}}}\n"
    "attack: {{p: [2, inf], delta: {{from: 0, to: 1, points: 50}}}}"
)


def bare_tasks(count: int) -> None:
    """The same draws and fits, with no runner around them."""
    rng = np.random.default_rng(0)
    for model in [Isotropic(n=n, m=m) for n in range(2, 27) for m in range(2, 6)] * (count // 100):
        model.draw(rng)(model).ridge(0.0)


def main() -> None:
    tasks = [advreg("run", config("tasks", TASKS.format(count)), "--force", "--jobs", 1) for count in (1000, 100)]
    rows = [advreg("run", config("rows", ROWS.format(points)), "--force", "--jobs", 1) for points in (100, 10)]
    for what, (large, small) in (("10⁵ tiny tasks", tasks), ("10⁶ rows", rows)):
        cost(f"{what}; a tenth of them", large.cpu, small.cpu, 10)
        cost(f"{what}, memory; a tenth of them", large.peak, small.peak, 10, "bytes")
    overhead = (tasks[0].cpu - tasks[1].cpu) / 90_000 - seconds(bare_tasks, 10_000) / 10_000
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((100, 100)), rng.standard_normal(100)
    cost(
        "The runner's own time per task; a 100 × 100 minimum-norm fit", overhead, seconds(lambda: Design(X).ridge(y)), 1
    )
