#!/usr/bin/env python3
"""Republishes scans in a form that slam_toolbox and Nav2 can use in full.

slam_toolbox drops a scan whose beam count differs from the first, and clears nothing along a beam
with no return. Here the geometry is fixed, and no return is a range just past the lidar's true one.
Give slam_toolbox that true range as max_laser_range.
"""

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import LaserScan

from daslam_env.robots import load_robot
from daslam_env.ros.messages import to_scan
from daslam_env.ros.node import NEWEST, Parameters, Runnable, read_parameters, run
from daslam_env.scans import ScanResampler

_BEYOND = 0.1  # m


class ScanParameters(Parameters):
    robot: str = "burger"
    """A profile's name or file."""


class ScanNode(Runnable, Node):
    def __init__(self) -> None:
        super().__init__("scan_node")
        self._lidar = load_robot(read_parameters(self, ScanParameters).robot).lidar
        self._resampler = ScanResampler(self._lidar)
        self._output = self.create_publisher(LaserScan, "scan_resampled", 1)
        self.create_subscription(LaserScan, "scan", self._republish, NEWEST)

    def _republish(self, scan: LaserScan) -> None:
        try:
            ranges = self._resampler.resample(scan.ranges, scan.angle_min, scan.angle_increment)
        except ValueError as error:
            self.get_logger().error(f"cannot read a scan: {error}", throttle_duration_sec=5)
            return
        ranges[np.isposinf(ranges)] = self._lidar.range_max + _BEYOND
        message = to_scan(scan.header, ranges, self._lidar)
        message.range_max += 2 * _BEYOND
        self._output.publish(message)


if __name__ == "__main__":
    run(ScanNode)
