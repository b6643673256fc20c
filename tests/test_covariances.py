"""The draw of correlated features, against scipy's factor of the whole covariance matrix."""

import numpy as np
import pytest
from scipy import linalg

from advreg_cli.datasets.covariances import CHAIN_BLOCK, Chain


@pytest.mark.parametrize("m", [1, 2, CHAIN_BLOCK + 1, CHAIN_BLOCK + 2, 100])
@pytest.mark.parametrize("rho", [-0.95, 0.0, 0.5])
def test_a_chain_is_drawn_with_the_cholesky_factor_of_its_covariance(m, rho):
    expected = linalg.cholesky(linalg.toeplitz(rho ** np.arange(m)))
    np.testing.assert_allclose(Chain(m, rho).correlate(np.eye(m)), expected, atol=1e-13)
