"""Names what is wrong with a robot's topics, and how to mend it."""

import math
import statistics

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy

from daslam_env.robots import Robot
from daslam_env.ros.sensors import Sensors

_MOST_SKEW = 0.5  # s
_LEAST_RATE_SHARE = 0.6  # of the profile's
_TYPES = {
    "scan": "sensor_msgs/msg/LaserScan",
    "odom": "nav_msgs/msg/Odometry",
    "map": "nav_msgs/msg/OccupancyGrid",
}


class Checkup:
    def __init__(self, node: Node, sensors: Sensors, robot: Robot, needs_map: bool) -> None:
        self._node, self._sensors, self._robot = node, sensors, robot
        self._inputs = [name for name in _TYPES if needs_map or name != "map"]

    def hazards(self) -> list[str]:
        """What would make the map wrong, so that the robot must not move."""
        lidar, scan = self._robot.lidar, self._sensors.last_scan
        if scan is None or not 0 < scan.range_max < 0.9 * lidar.range_max:
            return []
        return [
            f"the lidar reaches {scan.range_max:g} m, and the profile {self._robot.name} says "
            f"{lidar.range_max:g} m; set 'robot' to a profile with this lidar"
        ]

    def skew(self) -> list[str]:
        lags = self._sensors.lags
        if self._node.get_parameter("use_sim_time").value or not lags:
            return []
        if abs(lag := statistics.median(lags)) < _MOST_SKEW:
            return []
        side = "behind" if lag > 0 else "ahead of"
        return [
            f"clock skew: the robot's clock is {abs(lag):.1f} s {side} this machine's; "
            "synchronise them with chrony, or set use_sim_time in a simulation"
        ]

    def advice(self) -> list[str]:
        found = [*self.skew(), *self._about_the_lidar(), *self._about_the_wheels()]
        return found + [each for name in self._inputs for each in self._about_input(name)]

    def _about_input(self, name: str) -> list[str]:
        node, topic = self._node, self._node.resolve_topic_name(name)
        publishers = node.get_publishers_info_by_topic(topic)
        if not publishers:
            others = [
                other
                for other, types in node.get_topic_names_and_types()
                if _TYPES[name] in types and other != topic and node.count_publishers(other)
            ]
            return [
                f"nothing publishes {topic}; start it, or remap {name}:={each}"
                for each in others[:1]
            ]
        if all(each.topic_type != _TYPES[name] for each in publishers):
            return [f"{topic} carries {publishers[0].topic_type}; remap it to a {_TYPES[name]}"]
        if name == "map" and all(
            each.qos_profile.durability == DurabilityPolicy.VOLATILE for each in publishers
        ):
            return [f"the QoS of {topic} is volatile; make its publisher transient-local"]
        return []

    def _about_the_lidar(self) -> list[str]:
        lidar, scan, stamps = self._robot.lidar, self._sensors.last_scan, self._sensors.scan_stamps
        found = []
        if len(stamps) > 3 and stamps[-1] > stamps[0]:
            rate = (len(stamps) - 1) / (stamps[-1] - stamps[0])
            if rate < _LEAST_RATE_SHARE * lidar.rate:
                found.append(
                    f"scans come at {rate:.1f} Hz, and the profile says {lidar.rate:g} Hz; "
                    "check the link, or correct lidar.rate"
                )
        if (
            scan is not None
            and (span := abs(scan.angle_increment) * len(scan.ranges)) < 0.9 * math.tau
        ):
            found.append(
                f"the lidar sees {math.degrees(span):.0f}°, and policies are trained for 360°; "
                "use the agent frontier"
            )
        return found

    def _about_the_wheels(self) -> list[str]:
        node, topic = self._node, self._node.resolve_topic_name("cmd_vel")
        senders, takers = (
            node.get_publishers_info_by_topic(topic),
            node.get_subscriptions_info_by_topic(topic),
        )
        if len(senders) > 1:
            return [
                f"another node publishes on {topic}, past the watchdog; remap it to cmd_vel_teleop"
            ]
        if senders and takers and all(each.topic_type != senders[0].topic_type for each in takers):
            return [f"the robot takes {takers[0].topic_type} on {topic}; change 'stamped'"]
        return []
