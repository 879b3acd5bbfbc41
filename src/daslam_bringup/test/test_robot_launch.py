"""robot.launch.py left alone on the wall clock, with sim_node as a Burger with an LDS-02."""

import json
import math
import signal
import subprocess
import time

import numpy as np
import pytest

pytest.importorskip("launch_testing", reason="the launch tests need a ROS install")

from geometry_msgs.msg import Point
from nav_msgs.msg import Odometry
from std_msgs.msg import Empty

from daslam_agents.alignment import align
from daslam_agents.history import load_history
from daslam_env.maps import cell_centres, load_map, save_map
from daslam_env.poses import share_near
from daslam_env.ros.messages import from_pose
from daslam_env.scenario import load_scenario
from daslam_env.worlds.plan import Box, Plan, wall
from daslam_native import Coverage
from rig import Rig

ROBOT = "burger-lds02"
HOUSE = "house:8"


class Robot(Rig):
    def switch_on(self, world, **parameters):
        self.scenario = load_scenario(str(world), ROBOT)
        self.truth, self.bumps = self.record(Odometry, "ground_truth"), self.record(Empty, "bump")
        self.start(
            "sim_node", world=world, robot=ROBOT, lds02=True, publish_clock=False, **parameters
        )

    def launch(self, out, **arguments):
        arguments = {
            "slam": "builtin",
            "navigator": "builtin",
            "robot": ROBOT,
            "rviz": False,
        } | arguments
        arguments |= {
            "namespace": self.namespace,
            "autostart": True,
            "exit_when_done": True,
            "out": out,
        }
        command = ["ros2", "launch", "daslam_bringup", "robot.launch.py"]
        command += [f"{key}:={value}" for key, value in arguments.items()]
        self.processes[out] = subprocess.Popen(command, cwd=self.folder)

    def result(self, out):
        self.wait(lambda: self.processes[out].poll() is not None, 600)
        assert not self.bumps
        return json.loads((self.folder / out / "result.json").read_text())

    def place(self):
        return from_pose(self.truth[-1].pose.pose)[:2] if self.truth else self.scenario.start[:2]

    def metres_from_start(self):
        return math.dist(self.place(), self.scenario.start[:2])

    def seen(self):
        coverage = Coverage(self.scenario.arena)
        for message in self.truth[::2]:
            coverage.look_from(from_pose(message.pose.pose), 0, 0)
        return coverage

    def add(self, topic, discs):
        publisher = self.node.create_publisher(Point, topic, 100)
        self.wait(publisher.get_subscription_count)
        self.idle(0.3)
        for x, y, radius in discs:
            publisher.publish(Point(x=float(x), y=float(y), z=radius))


@pytest.fixture
def robot(tmp_path):
    with Robot(tmp_path) as robot:
        yield robot


def test_it_maps_a_house_with_slam_toolbox_and_nav2_and_parks(robot):
    robot.switch_on(HOUSE)
    robot.launch("run", slam="toolbox", navigator="nav2")
    result = robot.result("run")
    assert (result["outcome"], result["homecoming"]) == ("complete", "home")
    assert robot.seen().completeness > 0.97
    assert robot.metres_from_start() < 0.3
    assert "on a robot" in (robot.folder / "run" / "report.html").read_text()


def test_a_low_obstacle_and_a_closing_door_end_in_a_map_of_the_rest(robot):
    # A hall, with a closet behind each of two doors.
    walls = [wall(3, 0, 3, 0.3), wall(3, 1.1, 3, 2.9), wall(3, 3.7, 3, 4), wall(3, 2, 5.5, 2)]
    save_map(
        Plan([Box(0, 0, 5.5, 4).polygon()], walls).rasterise(),
        robot.folder / "halls.yaml",
        (0.5, 2.0, 0.0),
    )
    robot.switch_on(robot.folder / "halls.yaml")
    robot.add("low_obstacle", [(1.3, y, 0.1) for y in np.linspace(1.4, 2.6, 7)])
    robot.launch("run", return_to_start=False)
    robot.wait(lambda: robot.metres_from_start() > 0.2, 90)
    robot.add("obstacle", [(3, y, 0.04) for y in np.linspace(0.3, 1.1, 17)])
    assert robot.result("run")["outcome"] == "complete"
    grid, seen = robot.scenario.world.grid, robot.seen()
    x, y = cell_centres(grid, seen.unseen).T
    assert ((x < 3) | (y > 2)).sum() * grid.resolution**2 < 0.03 * 17
    assert "bumped" in (robot.folder / "run" / "decisions.csv").read_text()


def test_a_small_battery_brings_it_home_with_the_map_so_far(robot):
    robot.switch_on("ring", battery_s=80)
    robot.launch("run", return_to_start=False)
    result = robot.result("run")
    assert (result["outcome"], result["homecoming"]) == ("cancelled", "home")
    assert "battery" in result["reason"]
    assert robot.metres_from_start() < 0.3 < result["path_m"]
    assert len(robot.truth) < 80 * 10
    assert load_map(robot.folder / "run" / "map.yaml")[0].cells.max() == 100


def test_a_killed_run_is_resumed_in_its_building_and_refused_in_another(robot, two_rooms):
    robot.switch_on(HOUSE)
    robot.launch("first")
    graph = robot.folder / "first" / "graph.npz"
    robot.wait(graph.exists, 90)
    robot.idle(np.random.default_rng().uniform(0, 5))
    (policy,) = subprocess.check_output(
        ["pgrep", "-P", str(robot.processes["first"].pid), "-f", "policy_node"]
    ).split()
    subprocess.run(["kill", f"-{signal.SIGKILL}", policy], check=True)
    assert time.time() - graph.stat().st_mtime < 60
    robot.wait(lambda: robot.processes["first"].poll() is not None)
    assert not (robot.folder / "first" / "result.json").exists()

    robot.launch("second", resume="first")
    assert robot.result("second")["outcome"] == "complete"
    assert robot.metres_from_start() < 0.3
    assert len(load_history(robot.folder / "second").poses) > len(load_history(graph.parent).poses)
    mapped, world = load_map(robot.folder / "second" / "map.yaml")[0], robot.scenario.world.grid
    walls, true_walls = (cell_centres(grid, grid.cells >= 50) for grid in (mapped, world))
    turn, shift = align(walls, true_walls)
    assert share_near(walls @ turn.T + shift, true_walls) > 0.95

    with Robot(robot.folder) as elsewhere:
        elsewhere.switch_on(two_rooms)
        elsewhere.launch("third", resume="first")
        assert "cannot tell where it is" in elsewhere.result("third")["reason"]
