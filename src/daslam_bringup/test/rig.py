"""Runs real nodes in a namespace of their own, and lets a test stand between them."""

import json
import subprocess
import sys
import time
import uuid

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import LaserScan

from daslam_env.ros.messages import from_twist
from daslam_env.ros.node import NEWEST, start_ros
from daslam_msgs.action import Explore

STOP_SECONDS = 0.5
TOPICS = {"/tf": "tf", "/tf_static": "tf_static", "/clock": "clock", "/diagnostics": "diagnostics"}


class Rig:
    def __init__(self, folder, namespace=None, topics=TOPICS, **shared_parameters):
        start_ros()
        self.folder, self.namespace = (
            folder,
            f"test_{uuid.uuid4().hex[:8]}" if namespace is None else namespace,
        )
        self.shared, self.topics, self.processes = shared_parameters, topics, {}
        self.node = rclpy.create_node("rig", namespace=self.namespace)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.node)
        self.alter, self.velocities = {}, []
        self.node.create_subscription(
            Twist,
            "cmd_vel",
            lambda twist: self.velocities.append((time.monotonic(), from_twist(twist))),
            100,
        )
        self.diagnostics = self.record(DiagnosticArray, "diagnostics")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            process.terminate()
        for process in self.processes.values():
            try:
                process.wait(10)
            finally:
                process.kill()
        self.executor.remove_node(self.node)
        self.node.destroy_node()

    def start(self, name, remap=None, **parameters):
        package = "daslam_agents" if name == "policy_node" else "daslam_env"
        command = [sys.executable, "-m", f"{package}.ros.{name}", "--ros-args"]
        for old, new in {"__ns": f"/{self.namespace}", **self.topics, **(remap or {})}.items():
            command += ["-r", f"{old}:={new}"]
        for key, value in (self.shared | parameters).items():
            command += ["-p", f"{key}:={json.dumps(value, default=str)}"]
        self.processes[name] = subprocess.Popen(command, cwd=self.folder)
        return self.processes[name]

    def start_robot(self, world, speed=None, watchdog=True, remap=None, **parameters):
        """On the wall clock, like a real robot, unless given a speed."""
        parameters = {"publish_tf": False, "scan_frame": "base_footprint"} | parameters
        remap = {"scan": "raw_scan", "odom": "raw_odom"} | (remap or {})
        self.start(
            "sim_node",
            remap,
            world=world,
            speed=speed or 1,
            publish_clock=bool(speed),
            **parameters,
        )
        self.shared["use_sim_time"] = bool(speed)
        self.relay(LaserScan, "scan", NEWEST)
        self.relay(Odometry, "odom", 10)
        if watchdog:
            self.start("watchdog_node")

    def relay(self, kind, topic, qos):
        """Passes raw_TOPIC through alter[TOPIC], which may drop a message by returning None."""
        output = self.node.create_publisher(kind, topic, qos)

        def forward(message):
            if (message := self.alter.get(topic, lambda same: same)(message)) is not None:
                output.publish(message)

        self.node.create_subscription(kind, f"raw_{topic}", forward, qos)

    def record(self, kind, topic, qos=10):
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def wait(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, (
                f"gave up after {seconds} s; policy_node: {self.state}"
            )
            self.executor.spin_once(timeout_sec=0.02)
        return value

    def idle(self, seconds):
        until = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > until)

    def answer(self, future, seconds=60):
        self.wait(future.done, seconds)
        return future.result()

    def call(self, kind, name, **fields):
        client = self.node.create_client(kind, name)
        self.wait(client.service_is_ready)
        self.idle(0.2)  # the server may not have found this client yet
        return self.answer(client.call_async(kind.Request(**fields)))

    def send_goal(self, feedback=None, **fields):
        client = ActionClient(self.node, Explore, "explore")
        self.wait(lambda: client.server_is_ready() and self.state)
        self.idle(0.2)
        return self.answer(client.send_goal_async(Explore.Goal(**fields), feedback))

    def explore(self, **fields):
        return self.answer(self.send_goal(**fields).get_result_async(), 120).result

    @property
    def state(self):
        return self.diagnostics[-1].status[0].message if self.diagnostics else ""

    def wait_until_driving(self):
        self.velocities.clear()
        self.wait(
            lambda: len(self.velocities) > 5 and all(v > 0.1 for _, (v, _) in self.velocities[-5:])
        )

    def assert_stops_after(self, fault, axes=(0, 1)):
        """The robot is told to stop within half a second, and is not told to move again."""
        self.wait_until_driving()
        fault_at = time.monotonic()
        fault()
        self.idle(STOP_SECONDS + 0.7)
        moves = [
            (at - fault_at, any(velocity[axis] for axis in axes))
            for at, velocity in self.velocities
        ]
        assert not [is_move for delay, is_move in moves if delay <= STOP_SECONDS][-1]
        assert not any(is_move for delay, is_move in moves if delay > STOP_SECONDS)
        self.velocities.clear()
