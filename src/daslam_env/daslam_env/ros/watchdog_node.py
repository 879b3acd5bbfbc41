#!/usr/bin/env python3
"""Owns cmd_vel, and runs on the robot, which would keep its last velocity for ever.

It passes on a velocity, behind the shield, only while the sensors, the command and policy_node's
heartbeat are all fresh. Otherwise it sends zero. A person on cmd_vel_teleop comes first.
"""

import time
from functools import partial
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.node import Node

from daslam_env.maps import Pose
from daslam_env.robots import load_robot
from daslam_env.ros.freshness import Freshness
from daslam_env.ros.messages import from_twist, to_twist, twist_type
from daslam_env.ros.node import NEWEST, Parameters, Runnable, read_parameters, run, steady_timer
from daslam_env.ros.sensors import Sensors
from daslam_env.scans import Ranges
from daslam_msgs.msg import Heartbeat
from daslam_native import Shield

_SILENCE = 0.3  # s
_PERIOD = 0.05  # s
_TELEOP_SECONDS = 0.6  # that a command holds; a held key repeats more often
_SOURCES = {Heartbeat.POLICY: "cmd_vel_policy", Heartbeat.NAV2: "cmd_vel_nav"}


class WatchdogParameters(Parameters):
    robot: str = "burger"
    """A profile's name or file."""
    stamped: bool = False
    """Whether the robot takes TwistStamped on cmd_vel."""
    nav2_stamped: bool = False
    """Whether Nav2 sends TwistStamped on cmd_vel_nav."""


class WatchdogNode(Runnable, Node):
    def __init__(self) -> None:
        super().__init__("watchdog_node")
        self._settings = read_parameters(self, WatchdogParameters)
        self._robot = load_robot(self._settings.robot)
        self._shield: Shield | None = None
        self._sensors = Sensors(self, self._robot, self._observe, self._forget)
        self._output = self.create_publisher(twist_type(self._settings.stamped), "cmd_vel", 1)
        self._driver, self._has_heartbeat = Heartbeat.NOBODY, Freshness(self, _SILENCE)
        self._commands = dict.fromkeys(_SOURCES, (0.0, 0.0))
        self._has_command = {driver: Freshness(self, _SILENCE) for driver in _SOURCES}
        self._sent, self._sent_at = (0.0, 0.0), 0.0

        self.create_subscription(Heartbeat, "heartbeat", self._take_heartbeat, NEWEST)
        for driver, topic in _SOURCES.items():
            kind = twist_type(driver == Heartbeat.NAV2 and self._settings.nav2_stamped)
            self.create_subscription(kind, topic, partial(self._take_command, driver), NEWEST)
        self._teleop, self._has_teleop = (0.0, 0.0), Freshness(self, _TELEOP_SECONDS)
        self.create_subscription(Twist, "cmd_vel_teleop", self._take_teleop, NEWEST)
        steady_timer(self, _PERIOD, self._update)
        steady_timer(self, 5, self._explain)

    def close(self) -> None:
        for _ in range(3):  # there is no later chance to make up for a lost one
            self._send((0.0, 0.0))
            time.sleep(0.03)

    def _observe(self, _stamp: float, odometry: Pose, ranges: Ranges | None) -> None:
        if self._shield is None and self._sensors.lidar is not None:
            self._shield = Shield(self._robot.native_model(), self._sensors.lidar)
        if self._shield is not None:
            self._shield.observe(odometry, ranges)
            self._shield.observe(self._sensors.odometry.poses[-1])
        self._update()

    def _forget(self, _cause: str) -> None:
        self._shield = None

    def _take_heartbeat(self, message: Heartbeat) -> None:
        self._driver = message.driver
        self._has_heartbeat.feed()
        self._update()

    def _take_command(self, driver: int, message: Any) -> None:
        self._commands[driver] = from_twist(message)
        self._has_command[driver].feed()
        if driver == self._driver:
            self._send(self._safe_velocity())

    def _take_teleop(self, message: Twist) -> None:
        self._teleop = from_twist(message)
        self._has_teleop.feed()
        self._send(self._safe_velocity())

    def _safe_velocity(self) -> tuple[float, float]:
        if self._sensors.missing() or self._shield is None:
            return 0.0, 0.0
        if self._has_teleop:
            return self._shield.limit(*self._teleop)
        is_commanded = self._has_heartbeat and self._has_command.get(self._driver)
        return self._shield.limit(*self._commands[self._driver]) if is_commanded else (0.0, 0.0)

    def _update(self) -> None:
        velocity = self._safe_velocity()
        if velocity != self._sent or time.monotonic() - self._sent_at > 1.5 * _PERIOD:
            self._send(velocity)

    def _send(self, velocity: tuple[float, float]) -> None:
        self._sent, self._sent_at = velocity, time.monotonic()
        message = to_twist(*velocity)
        if self._settings.stamped:
            message = TwistStamped(twist=message)
            message.header.stamp = self.get_clock().now().to_msg()
            message.header.frame_id = self._sensors.base_frame
        self._output.publish(message)

    def _explain(self) -> None:
        topic, log = self._output.topic_name, self.get_logger()
        if missing := self._sensors.missing():
            log.warning(f"holding the robot; waiting for {', '.join(missing)}")
        elif not self._output.get_subscription_count():
            kind = self._output.msg_type.__name__
            log.warning(f"nothing takes {kind} on {topic}; check the parameter 'stamped'")
        elif self.count_publishers(topic) > 1:
            log.warning(f"another node publishes on {topic}, past the watchdog; remap it")


if __name__ == "__main__":
    run(WatchdogNode)
