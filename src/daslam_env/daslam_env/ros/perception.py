"""Keeps a belief from a robot's topics, in the steps that the embedded loop takes."""

import math
from collections.abc import Callable

from rclpy.node import Node

from daslam_env.maps import Pose
from daslam_env.robots import Robot
from daslam_env.ros.outside_map import OutsideMap
from daslam_env.ros.sensors import Sensors
from daslam_env.scans import Ranges
from daslam_env.slam_settings import SlamSettings
from daslam_native import STEP_SECONDS, Belief


class Perception:
    """Calls on_step(belief) at each scan, and between scans once a step has passed."""

    def __init__(
        self,
        node: Node,
        robot: Robot,
        on_step: Callable[[Belief], None],
        *,
        on_jump: Callable[[str], None] = lambda cause: None,
        adopts_map: bool = False,
        slam: SlamSettings | None = None,
    ) -> None:
        self._robot, self._slam = robot, slam or SlamSettings()
        self._on_step, self._on_jump = on_step, on_jump
        self.sensors = Sensors(node, robot, self._observe, self._start_anew)
        self.outside = OutsideMap(node, self.sensors, robot.lidar.rate) if adopts_map else None
        self.belief: Belief | None = None
        # The belief's time passes only while this is set, so that a pause is not taken for a stall.
        self.is_timing = True
        self.stamp = -math.inf  # of the last step
        self.odometry: Pose = (0, 0, 0)  # at the last step
        self._scan_stamp, self._scan_period = -math.inf, 1 / robot.lidar.rate

    @property
    def frame(self) -> str:
        return self.outside.frame if self.outside else self.sensors.odometry_frame

    def missing(self) -> list[str]:
        return self.sensors.missing() + (self.outside.missing() if self.outside else [])

    def close(self) -> None:
        self.sensors.close()
        if self.outside:
            self.outside.close()

    def forget(self) -> None:
        """The next scan starts a new map."""
        self.belief, self.stamp, self._scan_stamp = None, -math.inf, -math.inf
        if self.outside:
            self.outside.forget()

    def _start_anew(self, cause: str) -> None:
        self._on_jump(cause)
        self.forget()

    def _observe(self, stamp: float, odometry: Pose, ranges: Ranges | None) -> None:
        if ranges is not None:
            if (period := stamp - self._scan_stamp) < 1.5 * self._scan_period:
                self._scan_period += 0.2 * (period - self._scan_period)
            self._scan_stamp = stamp
        elif not self._is_step_due(stamp):
            return

        if self.belief is not None:
            # Capped, since a robot's clock can leap ahead when it first finds a time server.
            elapsed = min(max(stamp - self.stamp, 0), 5 * STEP_SECONDS) if self.is_timing else 0
            self.belief.observe(self.belief.time + elapsed, odometry, ranges)
        elif ranges is not None and self.sensors.lidar is not None:
            model, config = self._robot.native_model(), self._slam.native_config()
            self.belief = Belief(model, self.sensors.lidar, 0, odometry, ranges, config)
        else:
            return
        if self.sensors.odometry.times[-1] > stamp:  # the scan came late
            odometry = self.sensors.odometry.poses[-1]
            self.belief.observe(self.belief.time, odometry)
        self.stamp, self.odometry = max(stamp, self.stamp), odometry
        if self.outside is None or self.outside.carry_into(self.belief, odometry):
            self._on_step(self.belief)

    def _is_step_due(self, stamp: float) -> bool:
        is_scan_due = abs(stamp - self._scan_stamp - self._scan_period) < 0.6 * STEP_SECONDS
        return stamp - self.stamp > 0.8 * STEP_SECONDS and not is_scan_due
