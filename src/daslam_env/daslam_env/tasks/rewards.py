"""Reward terms. Each gives a value per robot for one step, and may use ground truth."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from daslam_native import Beliefs

Values = NDArray[np.float64]
Term = TypeVar("Term", bound=Callable[..., NDArray[Any]])


@dataclass(frozen=True)
class Progress:
    """How far each robot has come."""

    known_area: Values  # m², on its own map
    swept_area: Values  # m² of the true floor
    completeness: Values


@dataclass(frozen=True)
class Transition:
    before: Progress
    after: Progress
    metres: Values
    collided: NDArray[np.bool_]
    beliefs: Beliefs  # as they are after the step


REWARDS: dict[str, Callable[[Transition], NDArray[Any]]] = {}


def reward(term: Term) -> Term:
    """Registers a term under its function's name. A task gives it a weight."""
    REWARDS[term.__name__] = term
    return term


@reward
def known_area(step: Transition) -> Values:
    """Square metres added to the robot's map."""
    return step.after.known_area - step.before.known_area


@reward
def swept_area(step: Transition) -> Values:
    """Square metres of floor newly swept. Unlike the map, it grows with every scan."""
    return step.after.swept_area - step.before.swept_area


@reward
def distance(step: Transition) -> Values:
    return step.metres


@reward
def collision(step: Transition) -> NDArray[np.bool_]:
    return step.collided
