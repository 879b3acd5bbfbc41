"""What a simulated robot has truly done. Only rewards and scoring read this."""

import math

from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Empty

from daslam_env.poses import PoseHistory
from daslam_env.ros.messages import from_pose, seconds
from daslam_env.scenario import Scenario
from daslam_native import Coverage

_TOUCH = 0.002  # m beyond the footprint; Gazebo's contacts keep the robot from going deeper


class Truth:
    def __init__(self, node: Node, scenario: Scenario) -> None:
        self._scenario = scenario
        qos = qos_profile_sensor_data
        self.topic: str = node.create_subscription(
            Odometry, "ground_truth", self._take, qos
        ).topic_name
        # sim_node stops a robot short of a wall that it would touch, and says so.
        node.create_subscription(Empty, "bump", self._bump, 10)
        self.start_anew()

    def start_anew(self) -> None:
        self.coverage, self.history = Coverage(self._scenario.arena), PoseHistory()
        self.path, self.collisions = 0.0, 0
        self.track: list[tuple[float, float, float, float]] = []  # path, completeness, x, y
        self._looked_at, self._is_touching = -math.inf, False

    def _bump(self, _message: Empty) -> None:
        self.collisions += 1

    def _take(self, message: Odometry) -> None:
        stamp, pose = seconds(message.header.stamp), from_pose(message.pose.pose)
        if self.history.times:
            if stamp <= self.history.times[-1]:
                return
            self.path += math.dist(pose[:2], self.history.poses[-1][:2])
        self.history.add(stamp, pose)

        robot, was_touching = self._scenario.robot, self._is_touching
        self._is_touching = self._scenario.solids.collides(*pose[:2], robot.body.radius + _TOUCH)
        self.collisions += self._is_touching and not was_touching
        if stamp - self._looked_at > 0.9 / robot.lidar.rate:
            self._looked_at = stamp
            self.coverage.look_from(pose, self.path, stamp)
            self.track.append((self.path, self.coverage.completeness, *pose[:2]))
