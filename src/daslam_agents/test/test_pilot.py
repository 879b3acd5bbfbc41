import math

import numpy as np
import pytest

from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration
from daslam_agents.mission import Ending, Mission, MissionSettings
from daslam_agents.pilot import Orders, Pilot
from daslam_agents.ros.logbook import Logbook
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import load_world
from daslam_native import GoalStatus


def fly(agent="frontier", meddle=lambda pilot: None, **orders):
    scenario = Scenario(load_world("rooms"), load_robot("burger"))
    rollout = scenario.rollout(0, record=True)
    pilot = Pilot(
        Mission(make_agent(agent, scenario.robot, 0), MissionSettings()), Orders(**orders)
    )
    while not isinstance(decision := pilot.step(rollout.belief), Ending):
        rollout.step_velocity(*decision)
        meddle(pilot)
    return scenario, rollout, pilot, decision


@pytest.mark.parametrize("agent", ["frontier", "completeness"])
def test_it_drives_exactly_as_the_embedded_loop_does(agent):
    scenario, rollout, _, ending = fly(agent)
    run = Exploration(scenario, make_agent(agent, scenario.robot, 0), 0)
    assert run.run() == ending
    assert np.array_equal(rollout.commands, run.rollout.commands)


def test_it_returns_after_a_limit_and_says_which():
    scenario, rollout, pilot, ending = fly(time_limit_s=20, return_to_start=True)
    assert (ending.outcome, pilot.has_returned, pilot.has_met_orders(ending)) == (
        "timeout",
        True,
        False,
    )
    assert rollout.simulator.path > 5
    assert math.dist(rollout.simulator.pose[:2], scenario.start[:2]) < 0.15


def test_a_navigator_that_reaches_no_goal_ends_stalled_and_not_home():
    *_, pilot, ending = fly(
        meddle=lambda pilot: pilot.end_goal(GoalStatus.BLOCKED), return_to_start=True
    )
    assert (ending.outcome, pilot.has_returned) == ("stalled", False)


def test_a_last_pose_that_is_off_does_not_swing_the_saved_trajectory(tmp_path):
    rollout = Scenario(load_world("ring"), load_robot("burger")).rollout(0, record=True)
    belief, logbook = rollout.belief, Logbook()
    belief.adopt_map(belief.grid, belief.pose)
    for _ in range(300):
        rollout.step_velocity(0.2, 0)
        belief.adopt_pose(rollout.simulator.pose)
        logbook.note(belief, belief.time, rollout.simulator.odometry)
    belief.adopt_pose((*belief.pose[:2], 0.1))
    logbook.save(
        tmp_path, belief, is_map_adopted=True, agent="none", seed=0, settings={"robot": "burger"}
    )
    rows = np.loadtxt(tmp_path / "trajectory.csv", delimiter=",", skiprows=1)
    assert rows[:, 1:] == pytest.approx(rollout.true_poses[1:], abs=0.08)
