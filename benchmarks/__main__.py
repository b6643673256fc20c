"""python -m benchmarks [NAME]..."""

import os
import sys
import tempfile
import warnings
from contextlib import chdir
from importlib import import_module

NAMES = (
    "solver",
    "large",
    "selection",
    "accuracy",
    "sweeps",
    "theory",
    "tables",
    "functions",
    "commands",
    "scale",
    "reproduction",
)
HEADER = "| What is measured | Compared with | advreg | Baseline | Baseline ÷ advreg |\n|---|---|---|---|---|"


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    warnings.filterwarnings("ignore", ".* held a different table")
    for name in sys.argv[1:] or NAMES:
        if name not in NAMES:
            sys.exit(f"There is no benchmark {name!r}. Choose from: {', '.join(NAMES)}.")
        module = import_module(f"benchmarks.{name}")
        print(f"\n## {name}\n\n{getattr(module, 'HEADER', HEADER)}", flush=True)
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            module.main()


if __name__ == "__main__":
    main()
