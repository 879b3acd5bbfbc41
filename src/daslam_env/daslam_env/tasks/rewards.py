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
    d_optimality: Values
    work_left: Values  # m for a planner that knows the plan; 0 unless the actions are candidates


@dataclass(frozen=True)
class Transition:
    before: Progress
    after: Progress
    metres: Values
    seconds: Values
    collided: NDArray[np.bool_]
    beliefs: Beliefs  # as they are after the step


REWARDS: dict[str, Callable[..., NDArray[Any]]] = {}

_GROWTH = 0.05  # m² in a step; range noise alone adds less
_ETA = 1e-4  # a usual D-optimality, so that tanh(eta / D) moves


def reward(term: Term) -> Term:
    """Registers a term under its function's name. A task sets its weight and arguments."""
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
def unseen_halved(step: Transition) -> Values:
    """Halvings of the floor left to see, so that the last corners pay as the first rooms do."""
    return np.log2((1.01 - step.before.completeness) / (1.01 - step.after.completeness))


@reward
def uncertainty(step: Transition, eta: float = _ETA, constant: float | None = None) -> Values:
    """The thesis's 1 + tanh(eta / D-optimality), on steps where the map grew.

    Paid on every step, it would pay for circling. `constant` replaces D-optimality, for ablations.
    """
    d_optimality = constant or step.after.d_optimality
    return np.asarray((known_area(step) > _GROWTH) * (1 + np.tanh(eta / d_optimality)))


@reward
def certainty_gained(step: Transition) -> Values:
    """The fall in the logarithm of D-optimality: a loop closure pays back what drift has cost."""
    before, after = np.maximum([step.before.d_optimality, step.after.d_optimality], _ETA / 10)
    return np.asarray(np.log(before / after))


@reward
def distance(step: Transition) -> Values:
    return step.metres


@reward
def distance_to_95(step: Transition) -> Values:
    """Metres driven before 95% of the floor is seen. They fade out from 94% to 96%."""
    return step.metres * np.clip((0.96 - step.before.completeness) / 0.02, 0, 1)


@reward
def work_done(step: Transition) -> Values:
    """The fall in the metres left to a planner that knows the plan.

    It charges at once for a corner left behind, which would otherwise cost only much later.
    """
    return step.before.work_left - step.after.work_left


@reward
def duration(step: Transition) -> Values:
    return step.seconds


@reward
def collision(step: Transition) -> NDArray[np.bool_]:
    return step.collided
