"""Notices that a run is getting nowhere. Like an agent, this reads the belief alone."""

import math

from daslam_agents.agents.base import NO_FRONTIER, has_frontier
from daslam_native import Belief

PROGRESS = 0.5  # m² of new map
_CHECK_SECONDS = 1.0
_MOVED = 0.2  # m
# How far another SLAM's map may fall behind the built-in one, before it is taken to be frozen.
_MOST_LAG_AREA = 3.0  # m²
_MOST_LAG_SECONDS = 30.0


class Supervisor:
    def __init__(self, patience_s: float) -> None:
        self._patience, self._next_check = patience_s, 0.0
        # When the map last grew: its area, the built-in map's, and the time.
        self._area, self._own_area, self._grown_at = -math.inf, 0.0, 0.0
        self._behind_since = math.inf
        self._place, self._moved_at = (math.inf, math.inf), 0.0
        self._bumps: int | None = None

    def watch(self, belief: Belief) -> None:
        if belief.known_area > self._area + PROGRESS:
            self._area, self._own_area = belief.known_area, belief.own_known_area
            self._grown_at, self._behind_since = belief.time, math.inf
        if belief.own_known_area > self._own_area + _MOST_LAG_AREA:
            self._behind_since = min(self._behind_since, belief.time)

    def is_map_frozen(self, belief: Belief, is_ending: bool) -> bool:
        return bool(belief.time >= self._behind_since + (0 if is_ending else _MOST_LAG_SECONDS))

    def reason_to_stop(self, belief: Belief) -> str | None:
        """For an agent that sends velocities, which has no action for stopping."""
        bumps, self._bumps = self._bumps, len(belief.bumps)
        if bumps is not None and self._bumps > bumps:
            return "the robot has run into something that its lidar cannot see"
        if belief.time < self._next_check:
            return None
        self._next_check = belief.time + _CHECK_SECONDS
        if not has_frontier(belief):
            return NO_FRONTIER
        if 0 < self._patience < belief.time - self._grown_at:
            return f"the map has not grown for {self._patience:g} s"
        if math.dist(belief.pose[:2], self._place) > _MOVED:
            self._place, self._moved_at = belief.pose[:2], belief.time
        if 0 < (seconds := self._patience / 8) < belief.time - self._moved_at:
            return f"the robot has gone nowhere for {seconds:g} s"
        return None
