import array
import json
import math
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("daslam_msgs", reason="the node tests need ROS and daslam_msgs")

from action_msgs.msg import GoalStatus
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav_msgs.msg import OccupancyGrid, Odometry
from std_msgs.msg import Empty
from std_srvs import srv

from daslam_env.maps import crop_to_known, load_map
from daslam_env.ros.messages import from_map, from_pose
from daslam_env.ros.node import LATCHED
from daslam_msgs.srv import SaveMap
from daslam_native import known_area

SPEED = 4
FLOOR = pytest.approx(23, abs=1.5)  # m² of two_rooms, with its walls


def with_outside_slam(rig, world, **parameters):
    rig.start_robot(world, SPEED)
    rig.relay(OccupancyGrid, "map", LATCHED)
    rig.start("slam_node", {"map": "raw_map"}, map_frame="odom", publish_tf=False)
    rig.start("policy_node", **parameters)


def test_a_bare_node_names_what_is_missing_and_moves_only_for_a_goal(rig, two_rooms):
    rig.start("policy_node")
    rig.wait(lambda: rig.state, seconds=10)
    for name in ("/scan", "/odom", "/map", "watchdog_node"):
        assert name in rig.state
    rig.start_robot(two_rooms)
    rig.start("slam_node", map_frame="odom", publish_tf=False)
    rig.wait(lambda: "waiting for a goal" in rig.state)
    assert {velocity for _, velocity in rig.velocities} == {(0, 0)}
    assert not rig.send_goal(time_limit_s=math.nan).accepted
    rig.send_goal()
    rig.wait_until_driving()


def test_a_goal_maps_the_world_returns_and_saves(rig, two_rooms):
    rig.start_robot(two_rooms, SPEED)
    rig.start("policy_node", map_source="own", agent="completeness", out="out")
    truth, feedback = rig.record(Odometry, "ground_truth"), []
    result = rig.explore(feedback=feedback.append, return_to_start=True)
    assert (result.outcome, result.returned_to_start) == ("complete", True)
    assert math.dist(from_pose(truth[-1].pose.pose)[:2], (1.2, 1.4)) < 0.2
    assert {"exploring", "returning"} <= {each.feedback.state for each in feedback}
    assert known_area(load_map(Path(result.folder, "map.yaml"))[0]) == FLOOR

    assert not rig.call(SaveMap, "policy_node/save", folder="out").success
    again = Path(rig.call(SaveMap, "policy_node/save").message)
    assert json.loads((again / "result.json").read_text())["outcome"] == "complete"


def test_goals_end_truthfully_at_a_limit_a_new_goal_or_a_cancellation(rig):
    rig.start_robot("ring", SPEED)
    rig.start("policy_node", map_source="own")
    timed = rig.explore(time_limit_s=3.0)
    assert (timed.outcome, timed.time_s) == ("timeout", pytest.approx(3, abs=0.5))
    enough = rig.answer(rig.send_goal(area_limit_m2=timed.known_area_m2 + 1).get_result_async())
    assert (enough.status, enough.result.outcome) == (GoalStatus.STATUS_SUCCEEDED, "cancelled")

    first, second = rig.send_goal(), rig.send_goal()
    assert "new goal" in rig.answer(first.get_result_async()).result.reason
    rig.wait_until_driving()
    second.cancel_goal_async()
    assert rig.answer(second.get_result_async()).status == GoalStatus.STATUS_CANCELED


def test_a_driver_whose_beam_count_varies_and_that_sends_zero_and_nan(rig, two_rooms):
    rig.start_robot(two_rooms, SPEED, lds02=True)
    rig.start("policy_node", map_source="own")
    bumps, result = rig.record(Empty, "bump"), rig.explore()
    assert (result.outcome, result.known_area_m2, bumps) == ("complete", FLOOR, [])


def test_the_lidars_mounting_comes_from_tf(rig, two_rooms):
    pytest.importorskip("tf2_ros")
    profile = rig.shared["robot"]
    backwards = profile.with_name("backwards.yaml")
    backwards.write_text(
        profile.read_text().replace("mount: [0.0, 0.0, 0.0]", "mount: [0.06, 0.03, 3.0]")
    )
    assert backwards.read_text() != profile.read_text()
    rig.start_robot(two_rooms, SPEED, robot=backwards, publish_tf=True, scan_frame="laser")
    rig.start("policy_node", map_source="own", agent="completeness")
    bumps, result = rig.record(Empty, "bump"), rig.explore()
    assert (result.outcome, result.known_area_m2, bumps) == ("complete", FLOOR, [])


def test_a_graded_map_whose_size_and_origin_jump_with_frontiers_on_its_edge(rig, two_rooms):
    rng, shapes = np.random.default_rng(0), set()

    def as_another_slam(message):
        grid = crop_to_known(from_map(message), margin=0)
        grades = rng.integers(0, 40, grid.cells.shape)
        cells = np.select([grid.cells == 100, grid.cells == 0], [100 - grades, grades], -1)
        message.data = array.array("b", cells.astype(np.int8).tobytes())
        message.info.height, message.info.width = cells.shape
        position = message.info.origin.position
        position.x, position.y = (grid.origin + rng.uniform(-0.02, 0.02, 2)).tolist()
        shapes.add(cells.shape)
        return message

    rig.alter["map"] = as_another_slam
    with_outside_slam(rig, two_rooms)
    result = rig.explore()
    assert (result.outcome, result.known_area_m2) == ("complete", FLOOR)
    assert len(shapes) > 2


def test_a_map_that_stops_growing_ends_stalled(rig, two_rooms):
    maps = []

    def restamp_the_first(message):
        maps.append(message)
        maps[0].header = message.header
        return maps[0]

    rig.alter["map"] = restamp_the_first
    with_outside_slam(rig, two_rooms)
    assert rig.explore().outcome == "stalled"


def test_a_clock_that_jumps_back_ends_the_run_and_the_next_starts_a_new_map(rig, two_rooms):
    with_outside_slam(rig, two_rooms)
    goal = rig.send_goal()
    rig.wait_until_driving()
    rig.call(srv.Empty, "reset_simulation")
    broken = rig.answer(goal.get_result_async()).result
    assert (broken.outcome, broken.reason) == ("failed", "the clock jumped back")
    assert Path(broken.folder, "map.yaml").exists()
    result = rig.explore()
    assert (result.outcome, result.known_area_m2) == ("complete", FLOOR)


def test_a_goal_fails_when_an_input_never_comes(rig):
    rig.start("policy_node", input_timeout_s=1)
    result = rig.explore()
    assert (result.outcome, result.folder) == ("failed", "")
    assert "/scan" in result.reason


def test_a_policy_for_another_robot_is_refused(rig, capfd):
    assert rig.start("policy_node", agent="completeness", robot="waffle").wait(60) == 2
    assert "trained for burger" in capfd.readouterr().err


def test_a_lifecycle_manager_can_take_it_through_every_state_twice(rig):
    process = rig.start("policy_node", activate=False)
    for name in [
        *["CONFIGURE", "ACTIVATE", "DEACTIVATE", "CLEANUP"] * 2,
        "CONFIGURE",
        "ACTIVATE",
        "ACTIVE_SHUTDOWN",
    ]:
        transition = Transition(id=getattr(Transition, f"TRANSITION_{name}"))
        assert rig.call(ChangeState, "policy_node/change_state", transition=transition).success
    rig.wait(lambda: rig.node.count_subscribers("scan") == 0)
    process.terminate()
    assert process.wait(10) == 0


def test_an_agent_from_a_plugin_explores(rig, two_rooms):
    rig.start_robot(two_rooms, speed=3)
    plugin = Path(__file__).parents[3] / "examples" / "my_plugin.py"
    rig.start("policy_node", agent="farthest", plugin=plugin, map_source="own")
    assert rig.explore().outcome == "complete"


def test_afcqn_maps_by_itself(rig, two_rooms):
    rig.start_robot(two_rooms, speed=3)
    rig.start("policy_node", agent="afcqn", fallback=False, map_source="own")
    result = rig.explore()
    assert result.outcome in ("complete", "stalled")
    assert result.known_area_m2 > 0.85 * FLOOR.expected
