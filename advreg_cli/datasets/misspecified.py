from pydantic import Field

from ..parameters import Positive
from .isotropic import Isotropic


class Misspecified(Isotropic):
    """Isotropic features that carry only the share 1 − (1 + m/n)^(−alpha) of the signal; the unseen
    rest acts as noise."""

    name = "misspecified"

    alpha: Positive = Field(1.0, description="How fast more features reveal the signal.")

    def idle_keys(self) -> dict[str, str]:
        return super().idle_keys() | ({"alpha": "with r2: 0 there is no signal to reveal"} if self.r2 == 0 else {})

    def signal_and_noise(self) -> tuple[float, float]:
        unseen = self.r2 * (1 + self.m / self.n) ** -self.alpha
        return self.r2 - unseen, self.sigma2 + unseen
