"""How much worse than its profile a simulated robot's sensing and driving are."""

import numpy as np
from pydantic import Field, model_validator

from daslam_env.settings import Settings


class Conditions(Settings):
    noise: float = Field(default=1.0, ge=0, le=50)  # times the lidar's sigma
    drift: float = Field(default=1.0, ge=0, le=50)  # times each of the odometry's errors
    latency_s: float = Field(default=0.0, ge=0, le=0.5)  # from a command to the wheels
    people: float = Field(default=0.0, ge=0, le=20)  # walking, per 100 m²
    dropout: float = Field(default=0.0, ge=0, le=0.5)  # the share of beams that are lost
    dark_share: float = Field(default=0.0, ge=0, le=0.5)  # of walls; no return beyond 1.5 m
    slips: float = Field(default=0.0, ge=0, le=100)  # of the wheels, per 100 m


class Randomisation(Settings):
    """The least and the most of each condition. Every episode draws its own."""

    noise: tuple[float, float] = (1.0, 1.0)
    drift: tuple[float, float] = (1.0, 1.0)
    latency_s: tuple[float, float] = (0.0, 0.0)
    people: tuple[float, float] = (0.0, 0.0)
    dropout: tuple[float, float] = (0.0, 0.0)
    dark_share: tuple[float, float] = (0.0, 0.0)
    slips: tuple[float, float] = (0.0, 0.0)
    # The share of episodes that draw. The others run under the default conditions.
    share: float = Field(default=1.0, ge=0, le=1)
    # Metres, in place of the profile's. The worlds take them in turn.
    lidar_ranges: list[float] = Field(default=[], max_length=100)

    @model_validator(mode="after")
    def _ranges_are_valid(self) -> "Randomisation":
        for name in Conditions.model_fields:
            least, most = getattr(self, name)
            if least > most:
                raise ValueError(f"give {name} as [least, most]")
            for value in (least, most):
                Conditions(**{name: value})
        return self

    def draw(self, rng: np.random.Generator) -> Conditions:
        if self.share < 1 and rng.random() >= self.share:
            return Conditions()
        ranges = {name: getattr(self, name) for name in Conditions.model_fields}
        return Conditions(
            **{name: rng.uniform(*ends) for name, ends in ranges.items() if any(ends)}
        )
