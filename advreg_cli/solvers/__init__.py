"""Numerical methods on prepared arrays: adversarial training, the lassos, ridge and least squares.

To read the package, start with problem.py, which states what is solved, certificate.py, which judges every answer,
and methods.py, which says what is tried when.

Here and in the theory, scipy's submodules are reached through `import scipy`, which loads them on
first use. Commands that only read configs or results therefore never pay for them.
"""
