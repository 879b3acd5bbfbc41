"""The point-goal task: each episode has a destination, and ends there."""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from daslam_env.settings import Settings
from daslam_env.tasks.observations import Percept, Values, observation, seen_from
from daslam_env.tasks.rewards import Transition, reward


class Destinations(Settings):
    """In metres, in a straight line."""

    within: float = Field(default=4.0, gt=0)  # of the start
    tolerance: float = Field(default=0.25, gt=0)


@observation
def destination(percept: Percept, reach: float = 5.0) -> Values:
    """Its distance over `reach`, and its direction from the heading."""
    ahead = seen_from(percept.beliefs.pose, percept.controls.destinations)
    distance = np.linalg.norm(ahead, axis=1, keepdims=True)
    return np.hstack([distance / reach, (ahead / np.maximum(distance, 1e-6) + 1) / 2])


@reward
def approach(step: Transition) -> Values:
    """Metres nearer to the destination."""
    return step.before.to_go - step.after.to_go


@reward
def remoteness(step: Transition, decay: float = 0.5) -> Values:
    """From 0 at the destination towards 1: 1 - exp(-decay * metres)."""
    return 1 - np.exp(-decay * step.after.to_go)


@reward
def arrival(step: Transition) -> NDArray[np.bool_]:
    return step.has_arrived
