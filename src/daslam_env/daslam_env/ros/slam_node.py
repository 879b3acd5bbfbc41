#!/usr/bin/env python3
"""The built-in SLAM, behind the topics and frames of slam_toolbox."""

import math
from typing import Any

from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid
from pydantic import Field
from rclpy.node import Node
from std_srvs.srv import Trigger

from daslam_env.poses import compose, invert
from daslam_env.robots import load_robot
from daslam_env.ros.frames import frame_publisher
from daslam_env.ros.messages import header, to_map, to_uncertain_pose
from daslam_env.ros.node import LATCHED, Parameters, Runnable, read_parameters, run, steady_timer
from daslam_env.ros.perception import Perception
from daslam_env.slam_settings import SlamSettings
from daslam_native import Belief

_TRANSFORM_LEAD = 0.2  # s; as slam_toolbox's, so that a lookup at the present time need not wait


class SlamParameters(Parameters, SlamSettings):
    robot: str = "burger"
    """A profile's name or file."""
    map_frame: str = "map"
    """The map's frame, which lies on the odometry's at the first scan."""
    publish_tf: bool = True
    """The map's frame to the odometry's."""
    map_period_s: float = Field(default=0.5, ge=0)
    """The least time between maps."""


class SlamNode(Runnable, Node):
    def __init__(self) -> None:
        super().__init__("slam_node")
        self._settings = settings = read_parameters(self, SlamParameters)
        self._perception = Perception(
            self, load_robot(settings.robot), self._publish, slam=settings
        )
        self._map = self.create_publisher(OccupancyGrid, "map", LATCHED)
        self._pose = self.create_publisher(PoseWithCovarianceStamped, "pose", 10)
        self._publish_frame = frame_publisher(self) if settings.publish_tf else None
        self._mapped_at, self._mapped_information = -math.inf, 0.0
        self.create_service(Trigger, "~/reset", self._reset)
        steady_timer(self, 5, self._explain)

    def _publish(self, belief: Belief) -> None:
        now, frame = self._perception.stamp, self._settings.map_frame
        if self._publish_frame:
            drift = compose(belief.pose, invert(self._perception.odometry))
            self._publish_frame(header(now + _TRANSFORM_LEAD, frame), self._perception.frame, drift)
        self._pose.publish(to_uncertain_pose(header(now, frame), belief.pose, belief.covariance))
        is_due = abs(now - self._mapped_at) >= self._settings.map_period_s
        if is_due and belief.map_information != self._mapped_information:
            self._mapped_at, self._mapped_information = now, belief.map_information
            self._map.publish(to_map(header(now, frame), belief.grid))

    def _reset(self, _request: Any, _response: Any) -> Any:
        self._perception.forget()
        return Trigger.Response(success=True, message="the next scan starts a new map")

    def _explain(self) -> None:
        if missing := self._perception.missing():
            self.get_logger().warning(f"waiting for {', '.join(missing)}")


if __name__ == "__main__":
    run(SlamNode)
