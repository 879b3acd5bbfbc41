"""The frontiers that a run has left, and why."""

from typing import Any

import numpy as np

import daslam_native as native
from daslam_agents.mission import Ending, Mission
from daslam_env.poses import Points

_LEAST_OPENING = 0.05  # m from a wall; less is a chink between beams
_LEAST_POCKET = 0.5  # m²
_NEAR_FAILURE = 1.0  # m


def frontiers_left(
    belief: native.Belief, mission: Mission | None, ending: Ending | None
) -> list[dict[str, Any]]:
    """The widest first."""
    grid, clearance = belief.grid, belief.robot.clearance
    reachable = _cells(belief.frontiers(), grid)
    # By the map alone, without the bounds or what the robot has run into.
    open_on_map = _cells(
        native.frontiers(grid, clearance=clearance, position=belief.pose[:2], least_pocket=0.2),
        grid,
    )
    fitting = _cells(native.frontiers(grid, clearance=clearance), grid)
    failures = np.vstack([belief.bumps, *([mission.log.failed_goals] if mission else [])])
    has_finished = ending is not None and ending.outcome == "complete"

    def reason(points: Points) -> str:
        cells = _cells([points], grid)
        has_failed = (np.linalg.norm(points[:, None] - failures, axis=2) < _NEAR_FAILURE).any()
        if cells & reachable and not has_failed:
            return "not worth the drive" if has_finished else "not reached"
        if belief.room_in_bounds(points).max() < clearance:
            return "kept out"
        if has_failed and cells & fitting:
            return "tried and failed"
        if cells & open_on_map:
            return "kept out" if mission and mission.bounds else "tried and failed"
        return "too narrow"

    groups = native.frontiers(grid, clearance=_LEAST_OPENING, least_pocket=_LEAST_POCKET)
    left = []
    for points in sorted(groups, key=len, reverse=True):
        x, y = points[np.hypot(*(points - points.mean(axis=0)).T).argmin()].round(2).tolist()
        if (width := round(len(points) * grid.resolution, 2)) >= 0.2:
            left.append({"x": x, "y": y, "width_m": width, "why": reason(points)})
    return left


def _cells(groups: list[Points], grid: native.OccupancyGrid) -> set[tuple[int, int]]:
    points = np.vstack([np.zeros((0, 2)), *groups])
    return {
        (x, y) for x, y in np.floor((points - grid.origin) / grid.resolution).astype(int).tolist()
    }
