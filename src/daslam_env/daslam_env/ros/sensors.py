"""Scans and odometry from their topics: resampled, paired by time, and watched."""

import math
import time
from collections import deque
from collections.abc import Callable

import numpy as np
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

from daslam_env.maps import Pose
from daslam_env.poses import PoseHistory
from daslam_env.robots import Robot
from daslam_env.ros.frames import FrameListener
from daslam_env.ros.freshness import ClockWatch, Freshness
from daslam_env.ros.messages import from_pose, planar, seconds
from daslam_env.ros.node import NEWEST
from daslam_env.scans import Ranges, ScanResampler
from daslam_native import Lidar

_SILENCE = 0.4  # s, or two scan periods if that is more
_EXTRAPOLATION = 0.06  # s past the newest odometry; a later scan waits for more
_OLDEST_SCAN = 0.5  # s before the newest odometry
_CLOCK_JUMP = 0.5  # s backwards; less is a message out of order
_ODOMETRY_JUMP = 0.5  # m more than the robot could have driven


class Sensors:
    """Calls on_reading(stamp, odometry, ranges or None), once the first scan has come.

    Calls on_jump(cause) when time or odometry starts anew, so that nothing before it still holds.
    """

    def __init__(
        self,
        node: Node,
        robot: Robot,
        on_reading: Callable[[float, Pose, Ranges | None], None],
        on_jump: Callable[[str], None],
    ) -> None:
        self._node, self._robot, self._on_reading, self._on_jump = node, robot, on_reading, on_jump
        self._frames, self._clock = FrameListener(node), ClockWatch(node)
        self._subscriptions = (
            node.create_subscription(LaserScan, "scan", self._take_scan, NEWEST),
            node.create_subscription(
                Odometry, "odom", self._take_odometry, qos_profile_sensor_data
            ),
        )
        self.odometry_frame = self.base_frame = ""
        self.lidar: Lidar | None = None
        self._is_upside_down = False
        # For the check before moving: what has come, whether or not it could be used.
        self.last_scan: LaserScan | None = None
        self.scan_stamps: deque[float] = deque(maxlen=10)
        self.lags: deque[float] = deque(maxlen=9)  # s from the odometry's stamps to this clock
        self._start_anew()

    def _start_anew(self) -> None:
        self.odometry = PoseHistory(most=128)
        self._resampler = ScanResampler(self._robot.lidar)
        self._has_scan = Freshness(self._node, max(_SILENCE, 2 / self._robot.lidar.rate))
        self._has_odometry = Freshness(self._node, _SILENCE)
        self._waiting_scan: LaserScan | None = None
        self._scan_stamp, self._scan_fault = -math.inf, ""

    def missing(self) -> list[str]:
        """What has not arrived, or has stopped, in words for the user."""
        scan, odometry = (each.topic_name for each in self._subscriptions)
        names = self._clock.missing()
        if not self._has_odometry:
            names.append(odometry)
        if not self._has_scan:
            names.append(f"{scan} ({self._scan_fault})" if self._scan_fault else scan)
        return names

    def close(self) -> None:
        self._frames.forget()
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)

    def _take_odometry(self, message: Odometry) -> None:
        stamp, pose = seconds(message.header.stamp), from_pose(message.pose.pose)
        self.lags.append(time.time() - stamp)
        if not all(abs(value) < 1e7 for value in pose):
            return
        if self.odometry.times:
            elapsed = stamp - self.odometry.times[-1]
            if -_CLOCK_JUMP < elapsed <= 0:
                return
            reach = _ODOMETRY_JUMP + 2 * self._robot.body.max_speed * elapsed
            if elapsed < 0 or math.dist(pose[:2], self.odometry.poses[-1][:2]) > reach:
                self._start_anew()
                self._on_jump("the clock jumped back" if elapsed < 0 else "the odometry jumped")
        self.odometry_frame, self.base_frame = message.header.frame_id, message.child_frame_id
        self.odometry.add(stamp, pose)
        self._has_odometry.feed()
        if self._waiting_scan is not None:
            self._pair_scan(self._waiting_scan)
        if self._scan_stamp > -math.inf and stamp > self._scan_stamp:
            self._on_reading(stamp, pose, None)

    def _take_scan(self, message: LaserScan) -> None:
        self.last_scan = message
        self.scan_stamps.append(seconds(message.header.stamp))
        if self._waiting_scan is not None:
            self._scan_fault = "its stamps are ahead of the odometry's"
        if self.odometry.times:
            self._pair_scan(message)
        else:
            self._scan_fault = "it arrives, but needs odometry"

    def _pair_scan(self, message: LaserScan) -> None:
        stamp = seconds(message.header.stamp)
        lead = stamp - self.odometry.times[-1]
        self._waiting_scan = message if lead > _EXTRAPOLATION else None
        if self._waiting_scan is not None:
            return
        try:
            if lead < -_OLDEST_SCAN or stamp <= self._scan_stamp:
                raise ValueError("its stamps stand still, or lag behind the odometry's")
            ranges = self._read(message)
        except ValueError as error:
            self._scan_fault = str(error)
            return
        self._scan_stamp, self._scan_fault = stamp, ""
        self._has_scan.feed()
        self._on_reading(stamp, self.odometry.at(stamp), ranges)

    def _read(self, message: LaserScan) -> Ranges:
        if self.lidar is None:
            mount = self._frames.newest(self.base_frame, message.header.frame_id)
            if mount is None:
                raise ValueError(
                    f"no TF from '{self.base_frame}' to '{message.header.frame_id}'; "
                    "start robot_state_publisher"
                )
            turn = mount.transform.rotation
            self._is_upside_down = turn.x**2 + turn.y**2 > 0.5
            self.lidar = self._robot.native_lidar(planar(mount.transform.translation, turn))
            self._frames.forget()
        sign = -1 if self._is_upside_down else 1
        ranges = self._resampler.resample(
            message.ranges, sign * message.angle_min, sign * message.angle_increment
        )
        if np.isnan(ranges).all():
            raise ValueError("no beam has a return")
        return ranges
