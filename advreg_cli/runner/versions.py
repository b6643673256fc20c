"""Fingerprints of the code behind a number, so that the cache never answers for code that has changed."""

from functools import cache

import numpy as np

from ..fingerprint import source_digest


@cache
def fitting_version() -> str:
    """Changes with any code behind a fit or its measurements, and with numpy, which owns the random streams."""
    digest = source_digest(
        *("attacks.py", "formulas.py", "input_checks.py"),
        *("datasets/**/*.py", "sweep_estimators/*.py", "fitting/**/*.py", "solvers/**/*.py"),
        *("theory/relu_features.py", "theory/covariance_checks.py"),  # Draws use these parts of the theory.
        *("runner/jobs.py", "runner/measuring.py", "runner/worker.py"),
    )
    return f"{digest} numpy {np.__version__}"


@cache
def theory_version() -> str:
    """Changes with the code that only predictions depend on."""
    return source_digest("theory/**/*.py", "runner/predicting.py")


@cache
def numerics_version() -> str:
    """All of it, which a worker must share with its parent."""
    return f"{fitting_version()} {theory_version()}"
