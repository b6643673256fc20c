"""Very many tasks and very many rows, against a tenth of them: time and memory should grow in proportion."""

from .measure import advreg, config, row

# 100 grid points, each with that many realizations.
TASKS = "realizations: {}\ndata: {{model: isotropic, n: {{from: 2, to: 26, points: 25}}, m: [2, 3, 4, 5]}}"
# 10,000 rows for each value of r2.
ROWS = (
    "realizations: 100\ndata: {{model: isotropic, n: 10, m: 20, r2: {{from: 1, to: 2, points: {}}}}}\n"
    "attack: {{p: [2, inf], delta: {{from: 0, to: 1, points: 50}}}}"
)


def main() -> None:
    for what, name, text, size in ("10⁵ tiny fits", "tasks", TASKS, 1000), ("10⁶ rows", "rows", ROWS, 100):
        large, small = (
            advreg("run", config(f"{name}{count}", text.format(count)), "--force", "--jobs", 1)
            for count in (size, size // 10)
        )
        row(f"A sweep of {what}", "A tenth of them", large.cpu, small.cpu)
        row(f"Peak memory of a sweep of {what}", "A tenth of them", large.peak, small.peak, unit="bytes")
