import math

import numpy as np
import pytest

pytest.importorskip("daslam_msgs", reason="the node tests need ROS and daslam_msgs")

from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan

import daslam_native as native
from daslam_env.maps import save_map
from daslam_env.robots import load_robot
from daslam_env.ros.messages import header, to_map, to_scan, to_uncertain_pose
from daslam_env.ros.node import LATCHED
from daslam_msgs.msg import Metrics


def test_the_figures_of_any_map_and_pose(rig):
    floor = np.zeros((20, 40), np.int8)
    save_map(native.OccupancyGrid(floor, 0.1), rig.folder / "reference.yaml")
    rig.start("metrics_node", reference="reference.yaml")
    metrics = rig.record(Metrics, "metrics", LATCHED)
    maps = rig.node.create_publisher(OccupancyGrid, "map", LATCHED)
    poses = rig.node.create_publisher(PoseWithCovarianceStamped, "pose", 1)
    pose = to_uncertain_pose(header(1, "map"), (0.5, 0.5, 0), np.diag([1e-2, 1e-4, 1e-3]))
    rig.node.create_timer(0.05, lambda: poses.publish(pose))
    rig.wait(lambda: metrics)
    assert (metrics[0].covariance_source, metrics[0].d_optimality) == (
        "pose_topic",
        pytest.approx(1e-3),
    )
    assert math.isnan(metrics[0].known_area)

    def publish_with_known_columns(columns, stamp):
        message = to_map(header(stamp, "map"), native.OccupancyGrid(floor[:, :columns], 0.1))
        message.data[0], message.data[1] = 50, -1  # a bit each
        maps.publish(message)
        rig.idle(0.4)
        return message

    publish_with_known_columns(10, stamp=1)
    first = rig.wait(lambda: metrics[-1].map_revision and metrics[-1])
    assert (first.known_area, first.map_entropy, first.completeness) == pytest.approx(
        (1.99, 2, 199 / 800)
    )
    assert 0 < first.estimated_completeness < 0.5

    broken = publish_with_known_columns(10, stamp=2)
    broken.info.width = 7
    maps.publish(broken)
    rig.idle(0.4)
    assert metrics[-1].map_revision == 1
    publish_with_known_columns(20, stamp=3)
    rig.wait(lambda: metrics[-1].known_area == pytest.approx(3.99))


def test_the_graph_marginal_grows_as_the_robot_drives(rig):
    rig.start_robot("ring", speed=4)
    rig.start("metrics_node", covariance_source="graph_marginal")
    metrics = rig.record(Metrics, "metrics", LATCHED)
    rig.start("policy_node", map_source="own")
    rig.wait(lambda: metrics)
    rig.explore(time_limit_s=10.0)
    assert metrics[-1].covariance_source == "graph_marginal"
    assert metrics[-1].d_optimality > 100 * metrics[0].d_optimality > 0


def test_scans_are_republished_so_that_no_return_clears_the_map(rig):
    rig.start("scan_node")
    scans, raw = (
        rig.record(LaserScan, "scan_resampled"),
        rig.node.create_publisher(LaserScan, "scan", 1),
    )
    lidar = load_robot("burger").lidar.model_copy(update={"beams": 720})
    scan = to_scan(header(1, "laser"), np.repeat(np.float32([2, 0]), 360), lidar)
    rig.node.create_timer(0.1, lambda: raw.publish(scan))
    result = rig.wait(lambda: scans)[0]
    assert (len(result.ranges), result.ranges[90], result.header.frame_id) == (360, 2, "laser")
    assert lidar.range_max < result.ranges[270] < result.range_max
