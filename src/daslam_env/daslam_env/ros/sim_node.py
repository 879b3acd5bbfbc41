#!/usr/bin/env python3
"""The embedded simulator, behind the topics, frames, clock and services of Gazebo's TurtleBot3."""

import array
import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, PoseWithCovariance, TwistWithCovariance
from nav_msgs.msg import Odometry
from pydantic import Field
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import BatteryState, LaserScan
from std_msgs.msg import Empty
from std_srvs.srv import Empty as Request

from daslam_env.maps import Pose
from daslam_env.poses import compose, invert
from daslam_env.ros.frames import frame_publisher
from daslam_env.ros.messages import from_twist, header, to_pose, to_scan, to_twist, twist_type
from daslam_env.ros.node import NEWEST, Parameters, Runnable, read_parameters, run, steady_timer
from daslam_env.scenario import Scenario, load_scenario
from daslam_native import STEP_SECONDS

_BASE_FRAME = "base_footprint"


class ScenarioParameters(Parameters):
    world: str = "rooms"
    """A name from 'daslam list worlds', or a map's YAML file."""
    robot: str = "burger"
    """A profile's name or file."""
    start: str = ""
    """X Y YAW, in place of the world's."""

    def scenario(self) -> Scenario:
        return load_scenario(self.world, self.robot, self.start)


class SimParameters(ScenarioParameters):
    seed: int = Field(default=0, ge=0)
    """For noise and drift."""
    speed: float = Field(default=1.0, gt=0, le=100)
    """Simulated seconds per second."""
    publish_clock: bool = True
    """Without it, messages are stamped by the wall clock, as a real robot's are."""
    publish_tf: bool = True
    """odom to base_footprint, and that to the scan's frame."""
    scan_frame: str = "base_scan"
    """The lidar's frame."""
    stamped: bool = False
    """Whether cmd_vel is TwistStamped."""
    lds02: bool = False
    """Send scans as the LDS-02's driver does: a beam count that varies, 0 for no return."""
    battery_s: float = Field(default=0.0, ge=0)
    """How long a full battery lasts; 0 for none."""
    clock_offset_s: float = 0.0
    """Added to the wall clock's stamps."""


class SimNode(Runnable, Node):
    """Like a TurtleBot3, it keeps its last velocity for ever."""

    def __init__(self) -> None:
        super().__init__("sim_node")
        self._settings = settings = read_parameters(self, SimParameters)
        self._scenario = settings.scenario()
        self._steps, self._resets, self._is_paused = 0, 0, False
        self._reset()

        self._clock_output = settings.publish_clock and self.create_publisher(Clock, "/clock", 1)
        self._scan = self.create_publisher(LaserScan, "scan", NEWEST)
        self._odometry = self.create_publisher(Odometry, "odom", 10)
        self._truth = self.create_publisher(Odometry, "ground_truth", 10)
        self._bump = self.create_publisher(Empty, "bump", 10)
        self._publish_frame = frame_publisher(self) if settings.publish_tf else None
        if settings.publish_tf:
            mount = self._scenario.robot.lidar.mount
            frame_publisher(self, is_static=True)(
                header(0, _BASE_FRAME), settings.scan_frame, mount
            )

        self.create_subscription(twist_type(settings.stamped), "cmd_vel", self._take_command, 1)
        for topic, is_low in (("obstacle", False), ("low_obstacle", True)):
            self.create_subscription(Point, topic, partial(self._add_obstacle, is_low), 100)
        if settings.battery_s:
            self._battery = self.create_publisher(BatteryState, "battery_state", 1)
        self._rng = np.random.default_rng(settings.seed)
        self._offer("pause_physics", lambda: self._set_paused(True))
        self._offer("unpause_physics", lambda: self._set_paused(False))
        self._offer("reset_world", self._reset)
        self._offer("reset_simulation", self._rewind)
        speed = settings.speed if settings.publish_clock else 1
        steady_timer(self, STEP_SECONDS / speed, self._step)

    def _offer(self, name: str, action: Callable[[], None]) -> None:
        def serve(_request: Any, response: Any) -> Any:
            action()
            return response

        self.create_service(Request, name, serve)

    def _set_paused(self, is_paused: bool) -> None:
        self._is_paused = is_paused

    def _reset(self) -> None:
        self._simulator = self._scenario.simulator(self._settings.seed + self._resets)
        self._command, self._resets = (0.0, 0.0), self._resets + 1

    def _rewind(self) -> None:
        self._steps = 0
        self._reset()

    def _take_command(self, message: Any) -> None:
        if all(abs(value) < 1e6 for value in from_twist(message)):
            self._command = from_twist(message)

    def _add_obstacle(self, is_low: bool, disc: Point) -> None:
        """z is its radius."""
        try:
            self._simulator.add_obstacle(disc.x, disc.y, disc.z, is_low=is_low)
        except ValueError as error:
            self.get_logger().error(f"no obstacle was added: {error}")

    def _step(self) -> None:
        if self._is_paused:
            return
        simulator, self._steps = self._simulator, self._steps + 1
        simulator.step(*self._command)
        now = (
            self._steps * STEP_SECONDS
            if self._clock_output
            else time.time() + self._settings.clock_offset_s
        )
        if self._clock_output:
            self._clock_output.publish(Clock(clock=header(now, "").stamp))

        odometry = compose(invert(self._scenario.start), simulator.odometry)  # from zero
        if self._publish_frame:
            self._publish_frame(header(now, "odom"), _BASE_FRAME, odometry)
        self._truth.publish(self._to_odometry(now, "world", simulator.pose))
        if simulator.collided:
            self._bump.publish(Empty())
        self._odometry.publish(self._to_odometry(now, "odom", odometry))
        if simulator.has_new_scan:
            stamp = header(now, self._settings.scan_frame)
            scan = to_scan(stamp, simulator.ranges, self._scenario.robot.lidar)
            self._scan.publish(self._as_lds02(scan) if self._settings.lds02 else scan)
            if lasts := self._settings.battery_s:  # in percent, as a TurtleBot3's
                charge = max(100 * (1 - self._steps * STEP_SECONDS / lasts), 0.0)
                self._battery.publish(BatteryState(header=stamp, percentage=charge, present=True))

    def _as_lds02(self, scan: LaserScan) -> LaserScan:
        exact, count = np.array(scan.ranges, np.float32), int(self._rng.integers(246, 249))
        first = int(self._rng.integers(3))
        ranges = exact[
            np.rint(first + np.arange(count) * len(exact) / count).astype(int) % len(exact)
        ]
        ranges[np.isinf(ranges)] = 0
        ranges[self._rng.random(count) < 0.02] = np.nan
        scan.angle_min, scan.angle_increment = first * scan.angle_increment, math.tau / count
        scan.angle_max = scan.angle_min + math.tau - scan.angle_increment
        scan.range_min, scan.range_max = 0.0, 100.0
        scan.ranges = array.array("f", ranges.tobytes())
        return scan

    def _to_odometry(self, now: float, frame: str, pose: Pose) -> Odometry:
        return Odometry(
            header=header(now, frame),
            child_frame_id=_BASE_FRAME,
            pose=PoseWithCovariance(pose=to_pose(pose)),
            twist=TwistWithCovariance(twist=to_twist(*self._simulator.velocity)),
        )


if __name__ == "__main__":
    run(SimNode)
