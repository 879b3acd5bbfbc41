import sys

import gymnasium
import pytest

pytest.importorskip("daslam_msgs", reason="the node tests need ROS and daslam_msgs")

from rig import Rig


@pytest.fixture
def make_env(tmp_path, rig, two_rooms):
    """The environment's node is in the root namespace, so the simulator is too."""
    robot = str(rig.shared["robot"])
    with Rig(tmp_path, namespace="", robot=robot) as root:
        options = {
            "world": two_rooms,
            "speed": 3,  # a pause must arrive within a step
            "publish_tf": False,
            "scan_frame": "base_footprint",
        }
        simulator = root.start("sim_node", **options)
        slam = [
            sys.executable,
            "-m",
            "daslam_env.ros.slam_node",
            "--ros-args",
            "-p",
            f"robot:={robot}",
        ]
        slam += ["-p", "map_frame:=odom", "-p", "publish_tf:=false"]

        def make(**options):
            options = {
                "sim": "ros",
                "worlds": str(two_rooms),
                "robot": robot,
                "slam_command": slam,
            } | options
            return gymnasium.make("DASLAM/Completeness-v0", **options)

        make.simulator = simulator
        yield make


def drive_ahead_until_the_end(env):
    for steps in range(1, 200):
        _, reward, terminated, _, _ = env.step(0)
        if terminated:
            return steps, reward
    pytest.fail("the robot never met the wall")


def test_episodes_are_stepped_by_simulated_time_and_each_has_a_fresh_map(make_env, rig):
    with make_env() as env:
        first, _ = env.reset()
        fleet = env.unwrapped.episodes.fleet
        first_area = fleet.beliefs.known_area[0]
        rig.idle(1)  # three simulated seconds, were it running
        steps, reward = drive_ahead_until_the_end(env)
        assert steps == pytest.approx(1.43 / 0.0211, abs=8)
        assert reward < -90
        assert fleet.beliefs.known_area[0] > first_area + 0.3
        assert env.reset()[0] == pytest.approx(first, abs=0.021)
        assert fleet.beliefs.known_area[0] == pytest.approx(first_area, abs=0.15)


def test_a_wait_ends_at_its_deadline_and_says_what_for(make_env):
    with make_env(slam_command=[], step_deadline_s=1) as env:
        env.reset()
        make_env.simulator.kill()
        make_env.simulator.wait()
        with pytest.raises(TimeoutError, match="unpause_physics"):
            env.step(0)


def test_a_slam_that_gives_no_map_is_named(make_env):
    with pytest.raises(TimeoutError, match="/map"):
        make_env(slam_command=["sleep", "100"], start_deadline_s=8)
