import math
from collections.abc import Callable
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from .. import theory
from ..parameters import AsWord, Count, Natural
from ..theory.relu_features import unit_rows
from .linear import LinearModel
from .network import Network, NetworkSample
from .sample import Sample

# The first-order attack assumes that the input gradient has one length everywhere, which takes many inputs and many
# features, and that the attack switches few features on or off. docs/theory.md gives its error within these limits.
LEAST_ATTACKED_INPUTS = 10
LARGEST_RADIUS, SIZE_FOR_LARGEST_RADIUS = 1.0, 20


class RandomFeatures(LinearModel):
    """m shifted ReLU features of an input x ~ N(0, I) in d dimensions, and y = x·β + noise. The attacker moves the
    input within an ℓ2 ball. To first order that shifts a prediction by δ‖Jθ‖₂, and attacks for which this is not
    accurate are refused."""

    name = "random-features"
    parameter_size_key = "d"
    attacks_features = False
    attack_keys = frozenset({"attack_points"})

    d: Count = Field(20, ge=2, description="Dimension of the input.")
    features: Annotated[Literal["relu", "gaussian"], AsWord] = Field(
        "relu", description="The network, or its Gaussian equivalent Wx/2 + noise."
    )
    attack_points: Natural = Field(
        0, le=100_000, description="Fresh points for a real gradient attack, which fills `attack_ratio`."
    )

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        if self.scaling != "none":
            raise ValueError("random-features data takes no scaling: its attacker moves the input, not the features")
        if self.attack_points and self.features != "relu":
            raise ValueError("attack_points needs features: relu")
        return self

    def check_attack_norm(self, p: float) -> None:
        if p != 2:
            raise ValueError("random-features data is attacked in the ℓ2 norm of its input, so p must be 2")

    def check_attack(self, p: float, delta: float) -> None:
        self.check_attack_norm(p)
        if delta > 0 and self.d < LEAST_ATTACKED_INPUTS:
            raise ValueError(
                f"an attack on random features needs d ≥ {LEAST_ATTACKED_INPUTS}: at d = {self.d} the first-order "
                "adversarial risk can be far above the real one"
            )
        largest = LARGEST_RADIUS * min(self.d, self.m, SIZE_FOR_LARGEST_RADIUS) / SIZE_FOR_LARGEST_RADIUS
        if delta > largest:
            raise ValueError(
                f"an attack on m = {self.m} random features of d = {self.d} inputs needs delta ≤ {largest:g}: at "
                f"{delta:g} the first-order adversarial risk can be far above the real one"
            )

    @property
    def runs_real_attack(self) -> bool:
        return self.attack_points > 0

    def draw(self, rng: np.random.Generator) -> Callable[[Self], Sample]:
        weights, direction = unit_rows(self.m, self.d, rng), self.draw_direction(rng)
        network = Network(weights, self.n, self.attack_points, self.features == "gaussian", rng)
        return lambda model: NetworkSample(network, math.sqrt(model.r2) * direction, model.sigma2)

    def build_population(self) -> theory.Population:
        return theory.random_features(self.m, self.d, self.r2, self.sigma2, gaussian=self.features == "gaussian")

    def predicted_attack_norm(self, limit: theory.Limit, p: float) -> float:
        return limit.norm(2)

    def draw_entries(self) -> float:
        return (2 * self.n + 2 * self.m + self.d + self.attack_points) * self.m + (self.n + self.attack_points) * self.d
