"""A task says what a policy observes, what it can do and what it is paid for."""

import inspect

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, field_validator

from daslam_env.errors import suggest
from daslam_env.settings import Settings
from daslam_env.tasks.observations import OBSERVATIONS, Percept
from daslam_env.tasks.rewards import REWARDS, Transition
from daslam_native import Beliefs


class Task(Settings):
    """The defaults are the DA-SLAM thesis's completeness task.

    Training and every way of running a policy go through `observe` and `velocities`.
    """

    # Each term's name and keyword arguments, in the order in which they are joined.
    observations: dict[str, dict[str, PositiveFloat]] = Field(
        default={"beams": {}, "previous_action": {}, "known_share": {}}, min_length=1
    )
    round_to_digits: int | None = Field(default=2, ge=0, le=9)
    # m/s and rad/s, within the robot's limits: forward, left, right.
    actions: list[tuple[float, float]] = Field(
        default=[(0.5, 0.0), (0.05, 0.3), (0.05, -0.3)], min_length=2
    )
    # Each term's weight. A square metre is 1% of known_share's nominal area.
    rewards: dict[str, float] = Field(default={"known_area": 1.0, "collision": -100.0})
    max_steps: int = Field(default=1000, ge=1)
    # An episode that has seen this much has nothing left to teach.
    enough_completeness: float = Field(default=0.995, gt=0, le=1)

    @field_validator("observations")
    @classmethod
    def _observations_exist(cls, terms: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
        for name, arguments in terms.items():
            if name not in OBSERVATIONS:
                raise ValueError(f"unknown observation '{name}'; {suggest(name, OBSERVATIONS)}")
            _, *accepted = inspect.signature(OBSERVATIONS[name]).parameters
            for argument in arguments.keys() - accepted:
                remedy = suggest(argument, accepted) if accepted else "it takes none"
                raise ValueError(f"'{name}' has no argument '{argument}'; {remedy}")
        return terms

    @field_validator("rewards")
    @classmethod
    def _rewards_exist(cls, weights: dict[str, float]) -> dict[str, float]:
        for name in weights.keys() - REWARDS.keys():
            raise ValueError(f"unknown reward '{name}'; {suggest(name, REWARDS)}")
        return weights

    def observe(self, beliefs: Beliefs, previous_action: NDArray[np.int64]) -> NDArray[np.float32]:
        percept = Percept(beliefs, previous_action, len(self.actions))
        terms = [
            OBSERVATIONS[name](percept, **options) for name, options in self.observations.items()
        ]
        values = np.concatenate(terms, axis=1, dtype=np.float32).clip(0, 1)
        return values if self.round_to_digits is None else values.round(self.round_to_digits)

    def velocities(self, actions: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.asarray(self.actions)[actions]

    def reward(self, step: Transition) -> NDArray[np.float64]:
        total = np.zeros(len(step.metres))
        for name, weight in self.rewards.items():
            total += weight * REWARDS[name](step)
        return total
