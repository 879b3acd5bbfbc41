"""Observation terms. Each reads beliefs alone, and gives a row of values from 0 to 1 per robot."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from daslam_env.tasks.controls import Controls
from daslam_native import Beliefs, Lidar

Values = NDArray[Any]  # of floats
Term = TypeVar("Term", bound=Callable[..., Values])

OBSERVATIONS: dict[str, Callable[..., Values]] = {}

# The thesis's five directions, counter-clockwise from straight ahead.
_DIRECTIONS = tuple(map(math.radians, (0, 45, 90, 270, 315)))
_SECTOR = math.radians(45)


class Percept(NamedTuple):
    beliefs: Beliefs
    controls: Controls

    @property
    def previous_action(self) -> Values:
        return self.controls.previous_action

    @property
    def action_count(self) -> int:
        """0 if the actions are continuous."""
        space = self.controls.space
        return int(space.n) if isinstance(space, spaces.Discrete) else 0


def observation(term: Term) -> Term:
    """Registers a term under its function's name. A task may set its keyword arguments."""
    OBSERVATIONS[term.__name__] = term
    return term


@observation
def beams(percept: Percept) -> Values:
    """The five beams over the lidar's range. No return counts as 1, and too near as 0."""
    lidar = percept.beliefs.lidar
    return _nearest_returns(percept.beliefs, lidar, _DIRECTIONS, 0) / lidar.range_max


@observation
def sectors(percept: Percept) -> Values:
    """The nearest return within 22.5° of each direction, on a logarithmic scale."""
    return _logarithmic_returns(percept.beliefs, _DIRECTIONS, _SECTOR)


@observation
def scan(percept: Percept, count: float = 40, field: float = 360) -> Values:
    """As `sectors`, for `count` of them over the `field` degrees ahead, from right to left."""
    sectors = min(math.ceil(count), percept.beliefs.lidar.beams)
    width = math.radians(min(field, 360)) / sectors
    directions = tuple(width * (i + 0.5 - sectors / 2) for i in range(sectors))
    return _logarithmic_returns(percept.beliefs, directions, width)


@observation
def unknown(percept: Percept, reach: float = 8.0) -> Values:
    """How much unknown the map shows in each direction: more when it is wide and near."""
    bearings = np.add.outer(_DIRECTIONS, _SECTOR * np.linspace(-0.4, 0.4, 5))
    distances = percept.beliefs.distances_to_unknown(bearings.ravel().tolist(), reach)
    nearness = np.maximum(1 - distances / reach, 0)
    return np.asarray(np.sqrt(nearness.reshape(-1, *bearings.shape).mean(axis=2)))


@observation
def pose_entropy(percept: Percept) -> Values:
    """From -14 nats, which is about 2 mm, to -5, which is about 5 cm."""
    return (percept.beliefs.pose_entropy[:, None] + 14) / 9


@observation
def previous_action(percept: Percept) -> Values:
    if not (count := percept.action_count):
        return np.asarray((percept.previous_action + 1) / 2)
    return percept.previous_action[:, None] / max(count - 1, 1)


@observation
def pose(percept: Percept, reach: float = 10.0) -> Values:
    """The estimate, from the start: x and y within `reach` metres, and the heading's direction."""
    poses, starts = percept.beliefs.pose, percept.controls.memory.array("start", 3)
    np.copyto(starts, poses, where=np.isnan(starts))
    turn = poses[:, 2] - starts[:, 2]
    place = seen_from(starts, poses[:, :2]) / reach
    return np.asarray((np.column_stack([place, np.cos(turn), np.sin(turn)]) + 1) / 2)


@observation
def steps_left(percept: Percept, horizon: float = 1000) -> Values:
    return 1 - percept.controls.steps[:, None] / horizon


@observation
def known_share(percept: Percept, nominal_area: float = 100.0) -> Values:
    """The thesis's completeness: known area as a share of a fixed one, in square metres."""
    return np.minimum(percept.beliefs.known_area[:, None] / nominal_area, 1)


def seen_from(poses: Values, places: Values) -> Values:
    """Each place in the frame of its pose."""
    (x, y), cos, sin = (places - poses[:, :2]).T, np.cos(poses[:, 2]), np.sin(poses[:, 2])
    return np.column_stack([cos * x + sin * y, cos * y - sin * x])


def _logarithmic_returns(beliefs: Beliefs, directions: tuple[float, ...], width: float) -> Values:
    lidar = beliefs.lidar
    least = max(lidar.range_min, 0.1)
    nearest = np.maximum(_nearest_returns(beliefs, lidar, directions, width), least)
    return np.asarray(np.log(nearest / least) / math.log(lidar.range_max / least))


def _nearest_returns(
    beliefs: Beliefs, lidar: Lidar, directions: tuple[float, ...], width: float
) -> Values:
    fan = lidar.mount[2] + lidar.angle_min, lidar.angle_increment, lidar.beams
    ranges = beliefs.ranges.take(_beams_in(*fan, directions, width), axis=1)
    # fmin passes over dropped beams. A direction with nothing else counts as open.
    return np.asarray(np.maximum(np.fmin.reduce(ranges, axis=1, initial=lidar.range_max), 0))


@cache
def _beams_in(
    first_bearing: float, increment: float, count: int, directions: tuple[float, ...], width: float
) -> NDArray[np.intp]:
    """A column for each direction, of the beams that span `width` about it, or the nearest."""
    bearings = first_bearing + increment * np.arange(count)
    apart = np.abs((bearings - np.array(directions)[:, None] + math.pi) % math.tau - math.pi)
    return np.argsort(apart, axis=1, kind="stable")[:, : max(round(width / increment), 1)].T.copy()
