"""Sharpens a guess where the kinks rule the fit, as they do when the reach outweighs the errors.

Such a problem is nearly a linear program, and bold steps go astray. Here each |z| is rounded to √(z² + ε²), and ε
shrinks after every Newton step. The slopes are unknowns of their own, which makes a line search needless (Chan, Golub
and Mulet's primal-dual method for total variation).
"""

import math
from functools import partial

import numpy as np
import scipy

from ...array_types import Matrix
from .faces import Faces
from .penalties import Terms

# Above this many, rows that the falling ε has left behind are worth setting aside.
MANY_ROWS = 800
SHRINKING = 0.42
# A kink whose bend is below this share of the sharpest stays out of the Hessian, as most do.
FAINT = 1e-5


def sharpen(faces: Faces) -> None:
    basis, n, rows = faces.basis, len(faces.y), faces.rows
    # The coefficients are rounded so that together they move a residual by about ε.
    units = np.append(np.ones(rows), (n / len(basis.values)) ** 0.5 / basis.column_sizes)[: len(faces.kinks)]
    # ε as a share of the mean |r|. It ends well below the least residual that is not zero.
    first, last = faces.margin / 2, 0.01 / n
    shares = np.geomspace(first, last, math.ceil(math.log(last / first, SHRINKING)) + 1)
    values, slopes = faces.kink_values(), faces.slopes
    for share in shares:
        errors = faces.abs_errors(values)[:, None] / n
        if faces.rows > MANY_ROWS:
            far = (np.abs(values[:, : faces.rows]) > (25 * share + 8 * len(basis.values) / n) * errors).all(axis=0)
            if far.mean() > 0.35:
                left = faces.set_aside(far, values)
                values, slopes, units = values[:, left], slopes[:, left], units[left]
        widths = share * errors * units
        lengths = np.sqrt(values * values + widths * widths)
        faces.slopes = values / lengths
        bends = 1 - (faces.slopes if share == first else slopes) * faces.slopes
        bends /= lengths
        bends *= bends * widths > FAINT
        faces.move(partial(_solve, faces, bends))
        faces.penalty.mend(faces.points, faces.budget[:, None])
        before, values = values, faces.kink_values()
        slopes = (faces.slopes + bends * (values - before)).clip(-1, 1)
    faces.signs = np.sign(values) * (np.abs(values) > 10 * widths)
    faces.slopes = np.where(faces.signs, faces.signs, slopes)


def _solve(faces: Faces, bends: Matrix, parts: Matrix, terms: Terms) -> None:
    bounds = np.abs((faces.reach, faces.budget)).T
    for index, (part, point, bend) in enumerate(zip(parts, faces.points, bends, strict=True)):
        bent = np.flatnonzero(bend)
        kinks = faces.kinks.take(bent, axis=0)
        kinks *= np.sqrt(bend.take(bent) * bounds[index].take(bent >= faces.rows))[:, None]
        part[0] += (kinks @ point) @ kinks
        hessian = scipy.linalg.blas.dsyrk(1.0, kinks.T, 1.0, terms.hessian(index), lower=1, overwrite_c=1)
        part[:] = scipy.linalg.lapack.dposv(hessian, part.T, 1, 1, 1)[1].T
