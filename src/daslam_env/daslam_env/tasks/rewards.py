"""Reward terms. Each gives a value per robot for one step, and may use ground truth."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from daslam_env.tasks.memory import Memory
from daslam_native import Beliefs

Values = NDArray[np.float64]
Term = TypeVar("Term", bound=Callable[..., NDArray[Any]])


class Progress(NamedTuple):
    """How far each robot has come."""

    known_area: Values  # m², on its own map
    swept_area: Values  # m² of the true floor
    completeness: Values
    d_optimality: Values
    work_left: Values  # m for a planner that knows the plan; 0 unless the actions are candidates
    information: Values  # bits of entropy removed from its map
    to_go: Values  # m in a straight line to the destination; 0 if the task has none


class Transition(NamedTuple):
    before: Progress
    after: Progress
    metres: Values
    seconds: Values
    collided: NDArray[np.bool_]
    beliefs: Beliefs  # as they are after the step
    turn_rates: Values  # as commanded; 0 for a goal
    has_stopped: NDArray[np.bool_]  # by its own choice
    has_failed_goal: NDArray[np.bool_]
    has_arrived: NDArray[np.bool_]  # at its destination
    is_out_of_time: NDArray[np.bool_]
    memory: Memory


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
def information(step: Transition) -> Values:
    """Bits of entropy removed from the map. At 5 cm, a square metre holds 400."""
    return step.after.information - step.before.information


@reward
def completeness(step: Transition) -> Values:
    """The share of the true floor newly swept."""
    return step.after.completeness - step.before.completeness


@reward
def completed(step: Transition, share: float = 0.95) -> NDArray[np.bool_]:
    return (step.before.completeness < share) & (step.after.completeness >= share)


@reward
def curiosity(step: Transition, apart: float = 0.5, remembered: float = 10) -> Values:
    """On coming `apart` metres from every place remembered, the mean distance to those places.

    The new place is then remembered instead of the oldest.
    """
    places, here = step.memory.array("places", max(int(remembered), 1), 2), step.beliefs.pose[:, :2]
    distances = np.linalg.norm(places - here[:, None], axis=2)
    is_new = ~(distances < apart).any(axis=1)
    places[is_new] = np.concatenate([here[is_new, None], places[is_new, :-1]], axis=1)
    count = np.isfinite(distances).sum(axis=1)
    return np.asarray(is_new * np.nansum(distances, axis=1) / np.maximum(count, 1))


@reward
def certainty(step: Transition, eta: float = _ETA) -> Values:
    """Placed and Castellanos's tanh(eta / D-optimality), on every step."""
    return np.tanh(eta / np.maximum(step.after.d_optimality, 1e-30))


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
def straight(step: Transition, turning: float = -0.05) -> Values:
    """1 for driving straight, and otherwise `turning`."""
    return np.where(step.turn_rates == 0, 1.0, turning)


@reward
def obstacles_on_map(step: Transition) -> Values:
    """The mean of exp(-metres) over the mapped obstacles in view, each times its probability."""
    bearings = np.linspace(0, 2 * np.pi, 40, endpoint=False).tolist()
    nearness = step.beliefs.obstacle_nearness(bearings, step.beliefs.lidar.range_max)
    return np.asarray(nearness.sum(axis=1) / np.maximum(np.count_nonzero(nearness, axis=1), 1))


@reward
def nearest_obstacle(step: Transition) -> Values:
    """One over the square of the shortest range in the scan."""
    nearest = np.fmin.reduce(step.beliefs.ranges, axis=1, initial=np.inf)
    return np.asarray(1 / np.maximum(nearest, max(step.beliefs.lidar.range_min, 0.1)) ** 2)


@reward
def stop(step: Transition, share: float = 0.85) -> Values:
    """On stopping: 1 if more than `share` of the floor is seen, and otherwise -1."""
    return step.has_stopped * np.where(step.after.completeness > share, 1.0, -1.0)


@reward
def failed_goal(step: Transition) -> NDArray[np.bool_]:
    """Whether the goal could not be got to, as one in the unknown or too near an obstacle."""
    return step.has_failed_goal


@reward
def timeout(step: Transition) -> NDArray[np.bool_]:
    return step.is_out_of_time


@reward
def collision(step: Transition) -> NDArray[np.bool_]:
    return step.collided
