"""One draw of a random-features network θ·σ(Wx), and the attacks on its input."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
import scipy

from ..array_types import Matrix, Vector
from ..errors import FitError
from ..solvers.design import Design
from ..solvers.fit import Fit
from ..theory.relu_features import NONLINEAR_VARIANCE, moments, relu_features
from .sample import Sample, gaussian_score

# More steps raise the loss that the attack finds by well under a percent.
ATTACK_STEPS = 10


class Network:
    """The weights W, the training inputs and their noise, and fresh points to attack."""

    def __init__(self, weights: Matrix, n: int, attack_points: int, gaussian: bool, rng: np.random.Generator) -> None:
        d = weights.shape[1]
        self.weights = weights
        self.inputs, self.noise = rng.standard_normal((n, d)), rng.standard_normal(n)
        self.gradient_moments, self.covariance = moments(weights, gaussian)
        if gaussian:
            X = self.inputs @ weights.T / 2
            X += math.sqrt(NONLINEAR_VARIANCE) * rng.standard_normal(X.shape)
        else:
            X = relu_features(self.inputs, weights)
        self.design = Design(X)
        fresh = rng.standard_normal((attack_points, d + 1))
        self.fresh_inputs, self.fresh_noise = fresh[:, :d], fresh[:, d]

    @cached_property
    def whitened(self) -> tuple[Design, Callable[[Vector], Vector]]:
        """With J² = CCᵀ, the features C⁻¹σ(Wx) have coefficients φ = Cᵀθ, and ‖φ‖₂ = ‖Jθ‖₂."""
        try:
            factor = scipy.linalg.cholesky(self.gradient_moments.T, lower=True, check_finite=False)
        except scipy.linalg.LinAlgError:
            raise FitError("the features' gradients are linearly dependent.", "Raise d or lower m.") from None

        def solve(right: Matrix, trans: str) -> Matrix:
            return scipy.linalg.solve_triangular(factor, right, trans=trans, lower=True, check_finite=False)

        return Design(solve(self.design.X.T, trans="N").T), lambda coef: solve(coef, trans="T")


class NetworkSample(Sample):
    """The training set of a network, with y = x·β + noise."""

    def __init__(self, network: Network, beta: Vector, sigma2: float) -> None:
        aligned, null_risk = network.weights @ beta, sigma2 + float(beta @ beta)

        def risk(theta: Vector) -> float:
            return null_risk + float(theta @ (network.covariance @ theta - aligned))

        super().__init__(
            network.design, network.inputs @ beta + math.sqrt(sigma2) * network.noise, gaussian_score(risk)
        )
        self.network = network
        self.fresh_y = network.fresh_inputs @ beta + math.sqrt(sigma2) * network.fresh_noise

    def attacked_design(self) -> tuple[Design, Callable[[Vector], Vector]]:
        return self.network.whitened

    def attack_norm(self, fit: Fit, p: float) -> float:
        """‖Jθ‖₂, the root mean square of the length of the input gradient."""
        return math.sqrt(max(float(fit.coef @ self.network.gradient_moments @ fit.coef), 0.0))

    def attack_ratio(self, fit: Fit, delta: float) -> float:
        """The squared error that projected gradient steps reach, over the first-order one on the same points."""
        weights, points = self.network.weights, self.network.fresh_inputs

        def errors(inputs: Matrix) -> Vector:
            return np.abs(self.fresh_y - fit.predict(relu_features(inputs, weights)))

        worst = errors(points)
        first_order = worst + delta * self.attack_norm(fit, 2)
        for sign in (1, -1):  # push the prediction up, then down
            shift = np.zeros_like(points)
            for _ in range(ATTACK_STEPS):
                is_active = (points + shift) @ weights.T > 0
                gradient = (is_active * fit.coef) @ weights
                shift += sign * delta / 2 * gradient / np.linalg.norm(gradient, axis=1, keepdims=True).clip(1e-300)
                shift *= delta / np.linalg.norm(shift, axis=1, keepdims=True).clip(max(delta, 1e-300))
                worst = np.maximum(worst, errors(points + shift))
        return float(worst @ worst / (first_order @ first_order))
