"""What a run on a robot has done, as far as the robot can know, and its files."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from daslam_agents.decisions import DecisionLog
from daslam_agents.history import save_history
from daslam_agents.leftovers import frontiers_left
from daslam_agents.mission import Ending
from daslam_agents.outputs import write_map_files, write_result
from daslam_agents.pilot import Pilot
from daslam_agents.report import render_report
from daslam_agents.report.replay import Replay
from daslam_agents.results import make_result
from daslam_env.files import write_text
from daslam_env.maps import Pose, crop_to_known
from daslam_env.poses import Points, rigid_alignment
from daslam_native import AnchoredPose, Belief

_SECONDS_PER_FRAME = 5.0


class Logbook:
    def __init__(self, pilot: Pilot | None = None) -> None:
        self.path_m = self.fallback_m = self.time_s = 0.0
        self.ending: Ending | None = None
        self._pilot, self._replay = pilot, Replay(_SECONDS_PER_FRAME)
        self._stamps: list[float] = []
        self._times: list[float] = []  # the belief's
        self._poses: list[AnchoredPose] = []
        self._places: list[tuple[float, float]] = []  # in the map, as estimated at the time
        self._odometry: Pose | None = None
        self._d_optimality_sum = 0.0

    def note(self, belief: Belief, stamp: float, odometry: Pose) -> None:
        metres, pilot = math.dist(odometry[:2], (self._odometry or odometry)[:2]), self._pilot
        self.path_m += metres
        if pilot and pilot.mission.handed_over_at is not None and not pilot.exploration_ending:
            self.fallback_m += metres
        self._odometry = odometry
        self._stamps.append(stamp)
        self._times.append(belief.time)
        self._poses.append(belief.anchored_pose)
        self._places.append(belief.pose[:2])
        self._d_optimality_sum += belief.d_optimality
        if self._replay.is_due(belief):
            overlays = pilot.mission.overlays() if pilot else None
            self._replay.capture(belief, self.path_m, overlays=overlays)

    def __len__(self) -> int:
        return len(self._stamps)

    def snapshot(self, belief: Belief, is_map_adopted: bool) -> Callable[[Path], None]:
        """Returns what writes the map and the graph as they now are. Any thread may call that."""
        grid, history = crop_to_known(belief.grid), belief.history()
        trajectory = np.column_stack([self._stamps, self._resolve(belief, is_map_adopted)])
        decisions = (self._pilot.mission.log if self._pilot else DecisionLog()).csv()

        def write(folder: Path) -> None:
            save_history(history, folder)
            write_map_files(folder, grid, "t,x,y,yaw", trajectory)
            write_text(folder / "decisions.csv", decisions)

        return write

    def save(self, folder: Path, belief: Belief, is_map_adopted: bool, **facts: Any) -> None:
        """Writes RUN_FILES, result.json last."""
        belief.finish_redrawing()
        self.snapshot(belief, is_map_adopted)(folder)
        mission = self._pilot.mission if self._pilot else None
        result = make_result(
            self.ending,
            belief,
            path_m=self.path_m,
            time_s=self.time_s,
            fallback_m=self.fallback_m,
            mean_d_opt=self._d_optimality_sum / len(self),
        )
        result["frontiers_left"] = frontiers_left(belief, mission, self.ending)
        result |= {"homecoming": self._pilot and self._pilot.homecoming, **facts}
        self._replay.capture(belief, self.path_m)
        trajectory = np.column_stack([self._times, self._resolve(belief, is_map_adopted)])
        page = render_report(
            result, belief, self._replay, trajectory, mission.handed_over_at if mission else None
        )
        write_text(folder / "report.html", page)
        write_result(folder, result)

    def _resolve(self, belief: Belief, is_map_adopted: bool) -> Points:
        poses = belief.resolve(self._poses)
        if is_map_adopted:
            # The belief ties the two frames at the newest pose, whose yaw would swing all the rest.
            turn, shift = rigid_alignment(poses[:, :2], np.array(self._places))
            yaws = poses[:, 2] + math.atan2(turn[1, 0], turn[0, 0])
            poses = np.column_stack([poses[:, :2] @ turn.T + shift, np.angle(np.exp(1j * yaws))])
        return poses
