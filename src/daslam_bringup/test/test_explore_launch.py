"""The whole suite: Gazebo, slam_toolbox and Nav2, in a namespace."""

import importlib
import json
import tempfile
import unittest
from pathlib import Path

import pytest

pytest.importorskip("launch_testing", reason="the launch tests need a ROS install")

from ament_index_python import get_package_share_path
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_testing.actions import ReadyToTest
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from daslam_env.settings import read_yaml
from launch import LaunchDescription
from rig import Rig

SHARE = get_package_share_path("daslam_bringup")
# The message that each of RViz's displays takes.
MESSAGES = {
    "Map": "nav_msgs/OccupancyGrid",
    "LaserScan": "sensor_msgs/LaserScan",
    "Path": "nav_msgs/Path",
    "Marker": "visualization_msgs/Marker",
    "MarkerArray": "visualization_msgs/MarkerArray",
    "PoseWithCovariance": "geometry_msgs/PoseWithCovarianceStamped",
}


@pytest.mark.launch_test
def generate_test_description():
    folder = tempfile.TemporaryDirectory()
    arguments = {
        "world": "rooms",
        "speed": "2",
        "namespace": "robot",
        "rviz": "false",
        "out": folder.name,
    }
    source = PythonLaunchDescriptionSource(str(SHARE / "launch" / "explore.launch.py"))
    explore = IncludeLaunchDescription(source, launch_arguments=arguments.items())
    return LaunchDescription([explore, ReadyToTest()]), {"folder": folder}


def watch_as_rviz_would(rig, display):
    package, name = MESSAGES[display["Class"].removeprefix("rviz_default_plugins/")].split("/")
    topic = display["Topic"]
    qos = QoSProfile(
        depth=topic["Depth"],
        durability=DurabilityPolicy[topic["Durability Policy"].upper().replace(" ", "_")],
        reliability=ReliabilityPolicy[topic["Reliability Policy"].upper().replace(" ", "_")],
    )
    return rig.record(getattr(importlib.import_module(f"{package}.msg"), name), topic["Value"], qos)


class TestExplore(unittest.TestCase):
    def test_it_maps_the_world_and_every_display_has_its_topic(self, folder):
        result = Path(folder.name, "result.json")
        displays = read_yaml(SHARE / "config" / "daslam.rviz")["Visualization Manager"]["Displays"]
        with Rig(folder.name, namespace="robot") as rig:
            shown = {display["Name"]: watch_as_rviz_would(rig, display) for display in displays}
            rig.wait(
                lambda: result.exists() and json.loads(result.read_text())["completeness"], 400
            )
        figures = json.loads(result.read_text())
        assert (figures["outcome"], figures["collisions"]) == ("complete", 0)
        assert figures["completeness"] > 0.95

        assert len(shown) == 8
        for name, messages in shown.items():
            parts = [part for each in messages for part in getattr(each, "markers", [each])]
            assert {part.header.frame_id for part in parts} == {
                "base_scan" if name == "Scan" else "map"
            }
            assert any(getattr(part, "points", True) or part.text for part in parts), name
