import math

import numpy as np
import pytest

from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration
from daslam_agents.mission import Ending, Mission, MissionSettings
from daslam_agents.pilot import Orders, Pilot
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
