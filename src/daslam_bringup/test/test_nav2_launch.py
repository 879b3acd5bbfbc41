"""policy_node against a real Nav2, which outlives it."""

import signal
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace

import pytest

pytest.importorskip("launch_testing", reason="the launch tests need a ROS install")

from geometry_msgs.msg import Twist
from launch_testing.actions import ReadyToTest

from daslam_agents.ros.nav2 import Nav2
from daslam_bringup import processes
from daslam_env.robots import load_robot
from daslam_native import Goal, GoalStatus
from launch import LaunchDescription
from rig import Rig

NAMESPACE = "with_nav2"


@pytest.mark.launch_test
def generate_test_description():
    node, robot = processes.Nodes(NAMESPACE, use_sim_time=False), load_robot("burger")
    arguments = SimpleNamespace(robot="burger", slam="builtin")
    return LaunchDescription(
        [
            node("daslam_env", "sim_node", {"world": "ring", "publish_clock": False}),
            node("daslam_env", "watchdog_node"),
            processes.scan_node(arguments, node),
            processes.slam(arguments, node, robot),
            *processes.nav2(node, robot),
            ReadyToTest(),
        ]
    )


class TestNav2(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.rig = Rig(Path(folder.name), NAMESPACE, navigator="nav2", autostart=True)
        self.addCleanup(self.rig.__exit__)

    def test_the_robot_stops_for_any_signal_though_nav2_drives_on(self):
        rig = self.rig
        from_nav2 = rig.record(Twist, "cmd_vel_nav")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            policy = rig.start("policy_node")
            rig.assert_stops_after(lambda policy=policy, number=number: policy.send_signal(number))
            policy.wait(10)
            from_nav2.clear()
            rig.idle(0.5)
            assert any(each.linear.x for each in from_nav2) == (number == signal.SIGKILL)

    def test_exploration_goes_on_after_a_preempted_goal_and_an_unreachable_one_ends(self):
        rig, stranger = self.rig, Nav2(self.rig.node)
        rig.start("policy_node")
        rig.wait_until_driving()
        stranger.drive_to(Goal(-0.3, 0), "map", (0, 0, 0))
        # The stranger's goal is preempted in turn, by policy_node's second try.
        assert rig.wait(lambda: stranger.take_status((0, 0, 0))) == GoalStatus.INTERRUPTED
        rig.wait_until_driving()

        rig.processes["policy_node"].terminate()
        rig.processes["policy_node"].wait(10)
        stranger.drive_to(Goal(500, 500), "map", (0, 0, 0))
        assert rig.wait(lambda: stranger.take_status((0, 0, 0))) == GoalStatus.BLOCKED
