"""Nearest-frontier exploration (Yamauchi, 1997)."""

import math

import numpy as np

from daslam_agents.agents.base import Agent, Decision, Done, agent
from daslam_env.poses import Points
from daslam_native import Belief, Goal, GoalStatus

# A frontier holds the places where the robot's centre fits, so this is an opening of about 0.6 m.
_WIDE = 0.3  # m
_GIVE_UP_RADIUS = 0.4  # m
_THINK_AGAIN = 1.0  # m, or half the way if that is more
_GUIDE_SECONDS = 1.0


@agent("frontier")
class FrontierAgent(Agent):
    """Drives to the nearest frontier by path, leaving narrow ones for last."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._goal = np.zeros(2)
        self._given_up: list[Points] = []

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        # A frontier that is still there once reached cannot be seen into.
        if last_goal in (GoalStatus.REACHED, GoalStatus.BLOCKED):
            self._given_up.append(self._goal)
        path = self._choose_path(belief)
        if path is None:
            belief.finish_redrawing()
            path = self._choose_path(belief)
        if path is None:
            left = len(belief.frontiers())
            return Done(
                f"gave up on the frontiers left ({left})"
                if left
                else "no reachable frontier is left"
            )
        self._goal = path[-1]
        return Goal(*self._goal, max_distance=self._leg(belief, path), is_frontier=True)

    def try_again(self) -> bool:
        self._given_up.clear()
        return True

    def _choose_path(self, belief: Belief) -> Points | None:
        frontiers = belief.frontiers()
        wide_cells = _WIDE / belief.grid.resolution
        for group in ([each for each in frontiers if len(each) >= wide_cells], frontiers):
            if not group:
                continue
            targets = self._not_given_up(np.concatenate(group))
            if (path := belief.path_to_nearest(targets)) is not None:
                return path
        return None

    def _leg(self, belief: Belief, path: Points) -> float:
        """Metres to drive before deciding again."""
        return max(_THINK_AGAIN, len(path) * belief.grid.resolution / 2)

    def _not_given_up(self, targets: Points) -> Points:
        for place in self._given_up:
            targets = targets[np.hypot(*(targets - place).T) > _GIVE_UP_RADIUS]
        return targets


class FrontierGuide(FrontierAgent):
    """Leads a policy that drives to destinations, so that it explores."""

    _path: Points | None = None
    _planned_at = 0.0

    def waypoint(self, belief: Belief) -> Points | None:
        """Some way along the path to the nearest frontier; None if there is none."""
        if self._path is None or belief.time >= self._planned_at + _GUIDE_SECONDS:
            if self._path is not None and math.dist(self._path[-1], belief.pose[:2]) < _WIDE:
                self._given_up.append(self._path[-1])
            self._path, self._planned_at = self._choose_path(belief), belief.time
        if self._path is None:
            return None
        ahead = round(_THINK_AGAIN / belief.grid.resolution)
        return np.asarray(self._path[min(ahead, len(self._path) - 1)])
