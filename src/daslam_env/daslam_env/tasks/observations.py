"""Observation terms. Each reads beliefs alone, and gives a row of values from 0 to 1 per robot."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from daslam_env.tasks.controls import Controls
from daslam_native import Beliefs, Lidar

Values = NDArray[Any]  # of floats
Term = TypeVar("Term", bound=Callable[..., Values])

OBSERVATIONS: dict[str, Callable[..., Values]] = {}

# The thesis's five directions, counter-clockwise from straight ahead.
_DIRECTIONS = np.radians([0, 45, 90, 270, 315])
_SECTOR = math.radians(45)


@dataclass(frozen=True)
class Percept:
    beliefs: Beliefs
    controls: Controls

    @property
    def previous_action(self) -> NDArray[np.int64]:
        return self.controls.previous_action

    @property
    def action_count(self) -> int:
        return int(self.controls.space.n)


def observation(term: Term) -> Term:
    """Registers a term under its function's name. A task may set its keyword arguments."""
    OBSERVATIONS[term.__name__] = term
    return term


@observation
def beams(percept: Percept) -> Values:
    """The five beams over the lidar's range. No return counts as 1, and too near as 0."""
    lidar = percept.beliefs.lidar
    return _nearest_returns(percept.beliefs, 0) / lidar.range_max


@observation
def sectors(percept: Percept) -> Values:
    """The nearest return within 22.5° of each direction, on a logarithmic scale."""
    lidar = percept.beliefs.lidar
    least = max(lidar.range_min, 0.1)
    nearest = np.maximum(_nearest_returns(percept.beliefs, _SECTOR), least)
    return np.asarray(np.log(nearest / least) / math.log(lidar.range_max / least))


@observation
def unknown(percept: Percept, reach: float = 8.0) -> Values:
    """How much unknown the map shows in each direction: more when it is wide and near."""
    bearings = _DIRECTIONS[:, None] + _SECTOR * np.linspace(-0.4, 0.4, 5)
    distances = percept.beliefs.distances_to_unknown(bearings.ravel().tolist(), reach)
    nearness = np.maximum(1 - distances / reach, 0)
    return np.asarray(np.sqrt(nearness.reshape(-1, *bearings.shape).mean(axis=2)))


@observation
def pose_entropy(percept: Percept) -> Values:
    """From -14 nats, which is about 2 mm, to -5, which is about 5 cm."""
    return (percept.beliefs.pose_entropy[:, None] + 14) / 9


@observation
def previous_action(percept: Percept) -> Values:
    return percept.previous_action[:, None] / max(percept.action_count - 1, 1)


@observation
def known_share(percept: Percept, nominal_area: float = 100.0) -> Values:
    """The thesis's completeness: known area as a share of a fixed one, in square metres."""
    return np.minimum(percept.beliefs.known_area[:, None] / nominal_area, 1)


def _nearest_returns(beliefs: Beliefs, width: float) -> Values:
    lidar: Lidar = beliefs.lidar
    first_bearing = lidar.mount[2] + lidar.angle_min
    ranges = beliefs.ranges[:, _beams_in(first_bearing, lidar.angle_increment, lidar.beams, width)]
    # fmin passes over dropped beams. A direction with nothing else counts as open.
    return np.asarray(np.maximum(np.fmin(np.fmin.reduce(ranges, axis=2), lidar.range_max), 0))


@cache
def _beams_in(first_bearing: float, increment: float, count: int, width: float) -> NDArray[np.intp]:
    """For each direction, the beams that span `width` about it; at least the nearest one."""
    bearings = first_bearing + increment * np.arange(count)
    apart = np.abs((bearings - _DIRECTIONS[:, None] + math.pi) % math.tau - math.pi)
    return np.argsort(apart, axis=1, kind="stable")[:, : max(round(width / increment), 1)]
