"""The rule of m-explore's explore_lite, which is the thesis's frontier baseline."""

import numpy as np

from daslam_agents.agents.base import agent
from daslam_agents.agents.frontier import FrontierAgent
from daslam_env.poses import Points
from daslam_native import Belief

_CELLS_PER_METRE = 3  # its potential_scale over its gain_scale
_LEAST_OPENING = 0.5  # m
_REPLAN_SECONDS = 3
_PATIENCE = 30  # s without adding to the map
_PROGRESS = 0.1  # m² of map


@agent("explore-lite")
class ExploreLiteAgent(FrontierAgent):
    """Drives to the middle of the frontier that is large and near in a straight line."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._known_area, self._grew_at = 0.0, 0.0
        self._is_committed = False

    def _choose_path(self, belief: Belief) -> Points | None:
        if belief.known_area > self._known_area + _PROGRESS:
            self._known_area, self._grew_at = belief.known_area, belief.time
        self._is_committed = belief.time > self._grew_at + _PATIENCE

        # A frontier here holds only the places where the robot's centre fits.
        least = (_LEAST_OPENING - 2 * belief.robot.clearance) / belief.grid.resolution
        frontiers = [self._not_given_up(each) for each in belief.frontiers() if len(each) >= least]
        position = belief.pose[:2]

        def cost(cells: Points) -> float:
            return float(_CELLS_PER_METRE * np.hypot(*(cells - position).T).min() - len(cells))

        for cells in sorted(filter(len, frontiers), key=cost):
            # The centroid itself may lie in a wall, or on floor that has been seen.
            middle = cells[np.hypot(*(cells - cells.mean(axis=0)).T).argmin()]
            if (path := belief.path_to_nearest(middle[None])) is not None:
                return path
        return None

    def _leg(self, belief: Belief, path: Points) -> float:
        # Straight-line costs can swap two goals for ever, so a fruitless drive is seen through.
        return np.inf if self._is_committed else _REPLAN_SECONDS * belief.robot.max_speed
