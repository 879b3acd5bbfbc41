"""How much worse than its profile a simulated robot's sensing and driving are."""

import numpy as np
from pydantic import Field, model_validator

from daslam_env.settings import Settings


class Conditions(Settings):
    noise: float = Field(default=1.0, ge=0, le=10)  # times the lidar's sigma
    drift: float = Field(default=1.0, ge=0, le=10)  # times each of the odometry's errors
    latency_s: float = Field(default=0.0, ge=0, le=0.5)  # from a command to the wheels


class Randomisation(Settings):
    """The least and the most of each condition. Every episode draws its own."""

    noise: tuple[float, float] = (1.0, 1.0)
    drift: tuple[float, float] = (1.0, 1.0)
    latency_s: tuple[float, float] = (0.0, 0.0)

    @model_validator(mode="after")
    def _ranges_are_valid(self) -> "Randomisation":
        for name, (least, most) in self:
            if least > most:
                raise ValueError(f"give {name} as [least, most]")
            for value in (least, most):
                Conditions(**{name: value})
        return self

    def draw(self, rng: np.random.Generator) -> Conditions:
        return Conditions(**{name: rng.uniform(*ends) for name, ends in self})
