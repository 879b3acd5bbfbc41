"""`daslam slam` beside slam_toolbox, on the same scans: CPU time, and error over the relations.

With ROS sourced, and slam_toolbox built with optimisation:
python benchmarks/toolbox_peer.py intel.clf

slam_toolbox has its own settings for mapping offline, but takes every scan and draws no grid. Its
graph is published without headings, so those are the ones that it gave at each scan. The error in
a relation's length needs none.
"""

import argparse
import array
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import rclpy
from ament_index_python import get_package_prefix, get_package_share_directory
from geometry_msgs import msg as geometry
from numpy.typing import NDArray
from sensor_msgs.msg import LaserScan
from slam_relations import relation_errors
from tf2_ros import TransformBroadcaster
from visualization_msgs.msg import MarkerArray

from daslam_agents.carmen import read_carmen
from daslam_env.maps import Pose
from daslam_env.ros.messages import from_pose, header, to_quaternion


def ours(log: Path) -> tuple[float, NDArray[np.float64]]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "daslam_agents", "slam", log, "--out", folder]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        trajectory = np.loadtxt(Path(folder, "trajectory.csv"), delimiter=",", skiprows=1)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), trajectory


def theirs(path: Path) -> tuple[float, NDArray[np.float64]]:
    log, node = read_carmen(path), rclpy.create_node("player")
    lidar, poses, graphs = log.lidar, [], []
    scans, frames = node.create_publisher(LaserScan, "scan", 10), TransformBroadcaster(node)
    node.create_subscription(geometry.PoseWithCovarianceStamped, "pose", poses.append, 10)
    node.create_subscription(MarkerArray, "slam_toolbox/graph_visualization", graphs.append, 1)
    settings = Path(
        get_package_share_directory("slam_toolbox"), "config/mapper_params_offline.yaml"
    )
    command = [Path(get_package_prefix("slam_toolbox"), "lib/slam_toolbox/sync_slam_toolbox_node")]
    command += ["--ros-args", "--log-level", "error", "--params-file", settings]
    for name in ("minimum_travel_distance", "minimum_time_interval", "transform_publish_period"):
        command += ["-p", f"{name}:=0.0"]
    command += ["-p", "map_update_interval:=10.0"]

    def wait(is_done: Callable[[], object], seconds: float) -> bool:
        until = time.monotonic() + seconds
        while not is_done() and time.monotonic() < until:
            rclpy.spin_once(node, timeout_sec=0.02)
        return bool(is_done())

    rows = []
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, env=os.environ | {"GLOG_minloglevel": "2"}
    ) as process:
        try:
            assert wait(scans.get_subscription_count, 60), "slam_toolbox has not started"
            wait(lambda: False, 2)
            for i, (moment, (x, y, yaw)) in enumerate(zip(log.times, log.odometry, strict=True)):
                stamp = 1000.0 + i
                frames.sendTransform([
                    _frame(stamp, "odom", "base_footprint", (x, y, yaw)),
                    _frame(stamp, "base_footprint", "laser", lidar.mount),
                ])  # fmt: skip
                wait(lambda: False, 0.02)
                scans.publish(LaserScan(
                    header=header(stamp, "laser"), angle_min=lidar.angle_min,
                    angle_max=lidar.angle_min + (lidar.beams - 1) * lidar.angle_increment,
                    angle_increment=lidar.angle_increment, range_min=lidar.range_min,
                    range_max=lidar.range_max, ranges=array.array("f", log.ranges[i].tobytes()),
                ))  # fmt: skip
                # It always passes over the second to the fourth scan.
                if wait(lambda: len(poses) > len(rows), 1 if 0 < i < 4 else 30):
                    rows.append([moment, *from_pose(poses[-1].pose.pose)])
            ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
            graphs.clear()
            assert wait(lambda: len(graphs) > 1, 60), "slam_toolbox has published no graph"
        finally:
            process.kill()
    trajectory = np.array(rows)
    spheres = [each for each in graphs[-1].markers if each.ns == "slam_toolbox"]
    trajectory[:, 1:3] = [(each.pose.position.x, each.pose.position.y) for each in spheres]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), trajectory


def _frame(stamp: float, parent: str, child: str, pose: Pose) -> geometry.TransformStamped:
    shift = geometry.Vector3(x=float(pose[0]), y=float(pose[1]))
    transform = geometry.Transform(translation=shift, rotation=to_quaternion(pose[2]))
    return geometry.TransformStamped(
        header=header(stamp, parent), child_frame_id=child, transform=transform
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    log = parser.parse_args().log
    relations = np.loadtxt(log.with_suffix(".relations"))
    rclpy.init()
    print("slam scans cpu_s mean_error_m mean_length_error_m")
    for name, run in (("daslam", ours), ("slam_toolbox", theirs)):
        seconds, trajectory = run(log)
        metres, _, in_length = relation_errors(trajectory, relations).mean(axis=1)
        print(f"{name} {len(trajectory)} {seconds:.2f} {metres:.4f} {in_length:.4f}", flush=True)


if __name__ == "__main__":
    main()
