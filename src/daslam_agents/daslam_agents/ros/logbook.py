"""What a run on a robot has done, as far as the robot can know, and its files."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from daslam_agents.mission import Ending
from daslam_agents.outputs import MAP_FILES, write_map_files, write_result
from daslam_agents.results import make_result
from daslam_env.maps import Pose
from daslam_env.poses import compose, rigid_alignment
from daslam_native import AnchoredPose, Belief

RUN_FILES = (*MAP_FILES, "result.json")


class Logbook:
    def __init__(self) -> None:
        self.path_m = self.fallback_m = self.time_s = 0.0
        self.ending: Ending | None = None
        self._stamps: list[float] = []
        self._poses: list[AnchoredPose] = []
        self._places: list[tuple[float, float]] = []  # in the map, as estimated at the time
        self._odometry: Pose | None = None
        self._d_optimality_sum = 0.0

    def note(self, belief: Belief, stamp: float, odometry: Pose, is_fallback: bool = False) -> None:
        metres = math.dist(odometry[:2], (self._odometry or odometry)[:2])
        self.path_m += metres
        self.fallback_m += metres * is_fallback
        self._odometry = odometry
        self._stamps.append(stamp)
        self._poses.append(belief.anchored_pose)
        self._places.append(belief.pose[:2])
        self._d_optimality_sum += belief.d_optimality

    def __len__(self) -> int:
        return len(self._stamps)

    def save(self, folder: Path, belief: Belief, is_map_adopted: bool, **facts: Any) -> None:
        """Writes RUN_FILES, result.json last."""
        belief.finish_redrawing()
        poses = belief.resolve(self._poses)
        if is_map_adopted:
            # The belief ties the two frames at the newest pose, whose yaw would swing all the rest.
            turn, shift = rigid_alignment(poses[:, :2], np.array(self._places))
            frame = shift[0], shift[1], math.atan2(turn[1, 0], turn[0, 0])
            poses = np.stack([compose(frame, (x, y, yaw)) for x, y, yaw in poses])
        trajectory = np.column_stack([self._stamps, poses])
        write_map_files(folder, belief.grid, "t,x,y,yaw", trajectory)
        result = make_result(
            self.ending,
            belief,
            path_m=self.path_m,
            time_s=self.time_s,
            fallback_m=self.fallback_m,
            mean_d_opt=self._d_optimality_sum / len(self),
        )
        write_result(folder, result | facts)
