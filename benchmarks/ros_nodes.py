"""metrics_node's rate on a large map, and the time from a scan to the robot's command.

With ROS and the workspace sourced:  python benchmarks/ros_nodes.py
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import rclpy
from geometry_msgs.msg import PoseWithCovarianceStamped, Twist
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from sensor_msgs.msg import LaserScan

import daslam_native as native
from daslam_env.ros.messages import header, seconds, to_map, to_uncertain_pose
from daslam_env.ros.node import LATCHED, NEWEST
from daslam_env.worlds import load_world
from daslam_msgs.msg import Metrics

NAMESPACE = "/benchmark"


@contextmanager
def running(*nodes: str) -> Iterator[Node]:
    """Each is a module and its parameters, with spaces between."""
    processes = []
    for module, *parameters in map(str.split, nodes):
        command = [sys.executable, "-m", module, "--ros-args", "--log-level", "error"]
        command += ["-r", f"__ns:={NAMESPACE}", "-r", "/tf:=tf", "-r", "/tf_static:=tf_static"]
        processes.append(
            subprocess.Popen(command + [w for each in parameters for w in ("-p", each)])
        )
    node = rclpy.create_node("benchmark", namespace=NAMESPACE)
    try:
        yield node
    finally:
        node.destroy_node()
        for process in processes:
            process.terminate()
            process.wait()


def spin(node: Node, duration: float) -> None:
    executor, until = rclpy.get_global_executor(), time.monotonic() + duration
    executor.add_node(node)
    while time.monotonic() < until:
        executor.spin_once(timeout_sec=0.1)
    executor.remove_node(node)


def metrics_rate(duration: float) -> None:
    """Poses come at 100 Hz, and a changed 2000 x 2000 map each second."""
    plan = load_world("office:2000").grid.cells
    cells = np.tile(plan, (2000 // len(plan) + 1, 2000 // len(plan[0]) + 1))[:2000, :2000].copy()
    cells[0, 0] = cells[-1, -1] = 100
    cells[::97] = np.minimum(cells[::97], 0)  # gaps in the walls, for frontiers
    grid = to_map(header(0, "map"), native.OccupancyGrid(cells, 0.05))
    y, x = 0.05 * np.argwhere(cells == 0)[100_000]
    pose = to_uncertain_pose(header(0, "map"), (x, y, 0), 1e-4 * np.eye(3))

    with running("daslam_env.ros.metrics_node") as node:
        maps = node.create_publisher(OccupancyGrid, "map", LATCHED)
        poses = node.create_publisher(PoseWithCovarianceStamped, "pose", 10)
        heard: list[Metrics] = []

        def change_map() -> None:
            grid.data[1] = (grid.data[1] + 1) % 100
            maps.publish(grid)

        node.create_subscription(Metrics, "metrics", heard.append, 1000)
        node.create_timer(0.01, lambda: poses.publish(pose))
        node.create_timer(1, change_map)
        spin(node, 5)
        heard.clear()
        spin(node, duration)
    stamps = [seconds(each.header.stamp) for each in heard]
    maps_done = heard[-1].map_revision - heard[0].map_revision
    print(
        f"metrics_node, {grid.info.width} x {grid.info.height}: "
        f"{(len(heard) - 1 - maps_done) / (stamps[-1] - stamps[0]):.1f} poses a second, "
        f"{maps_done} maps, longest gap {1000 * np.diff(stamps).max():.0f} ms"
    )


def latency(agent: str, duration: float, out: str) -> None:
    """From a scan's stamp to the velocity that follows from it, on a robot in real time."""
    with running(
        "daslam_env.ros.sim_node world:=office:2000 publish_clock:=false",
        "daslam_env.ros.slam_node",
        "daslam_env.ros.watchdog_node",
        f"daslam_agents.ros.policy_node agent:={agent} autostart:=true out:={out}/{agent}",
    ) as node:
        scans: list[float] = []
        decided: list[float] = []
        sent: list[float] = []
        node.create_subscription(
            LaserScan, "scan", lambda scan: scans.append(seconds(scan.header.stamp)), NEWEST
        )
        node.create_subscription(Twist, "cmd_vel_policy", lambda _: decided.append(time.time()), 10)
        node.create_subscription(Twist, "cmd_vel", lambda _: sent.append(time.time()), 10)
        spin(node, 8)
        scans.clear()
        spin(node, duration)
    # The watchdog also repeats itself, so its answer is the first that follows the policy's.
    decisions = np.array(decided)[np.searchsorted(decided, scans[:-1])]
    delays = 1000 * (np.array(sent)[np.searchsorted(sent, decisions)] - scans[:-1])
    print(
        f"{agent}, scan to cmd_vel over {len(delays)} scans: median {np.median(delays):.1f} ms, "
        f"99th percentile {np.percentile(delays, 99):.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    rclpy.init()
    metrics_rate(options.seconds / 3)
    with tempfile.TemporaryDirectory() as out:
        for agent in ("frontier", "completeness"):
            latency(agent, options.seconds, out)


if __name__ == "__main__":
    main()
