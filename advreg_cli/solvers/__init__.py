"""Numerical methods on arrays: least squares, the lasso, and certified adversarial training.

Here and in the theory, scipy's submodules are reached through `import scipy`, which loads them on
first use. Commands that only read configs or results therefore never pay for them.
"""
