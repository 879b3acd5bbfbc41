import numpy as np
import pytest

from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration
from daslam_agents.scoring import score
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import World, load_world
from daslam_env.worlds.plan import Box, Plan

BURGER = load_robot("burger")


def start(agent, world):
    return Exploration(Scenario(world, BURGER), make_agent(agent, BURGER, 0), 0)


@pytest.mark.parametrize("agent", ["explore-lite", "ealc"])
@pytest.mark.parametrize("world", ["rooms", "maze:4", "house:2"])
def test_a_rival_maps_the_world_and_stops_by_itself(agent, world):
    run = start(agent, load_world(world))
    result = score(run, run.run())
    assert "frontier" in result["reason"]
    assert result["collisions"] == 0
    assert result["completeness"] > 0.98


@pytest.mark.parametrize("world", ["rooms", "maze:4", "house:2"])
def test_information_maps_the_world(world):
    run = start("information", load_world(world))
    result = score(run, run.run())
    assert (result["outcome"], result["collisions"]) == ("complete", 0)
    assert result["completeness"] > 0.97


@pytest.mark.parametrize("rival", ["explore-lite", "information"])
def test_a_large_frontier_is_preferred_to_a_near_one(rival):
    # A passage turns out of sight just behind the robot, and a hall opens ahead.
    floors = [Box(1.5, -6, 9, 6), Box(-1.6, -0.7, 1.5, 0.7), Box(-1.6, 0, -0.6, 4)]
    world = World("hall", Plan([box.polygon() for box in floors]).rasterise(), (0.3, 0, 0))
    goals = {}
    for agent in ("frontier", rival):
        run = start(agent, world)
        goals[agent] = run.mission.decide(run.rollout.belief, None).x
    assert goals["frontier"] < 0 < 1.5 < goals[rival]


def test_ealc_leaves_a_frontier_to_close_a_loop():
    # A ring of 32 m. Just before it closes, a long spur branches off.
    floors = [Box(0, 0, 7, 12), Box(-14, 2.5, 0, 4)]
    plan = Plan([box.polygon() for box in floors], [Box(1.5, 1.5, 5.5, 10.5).polygon()])
    world = World("spur", plan.rasterise(), (3.5, 0.75, 0))
    closed_before_spur = {}
    for agent in ("frontier", "ealc"):
        run = start(agent, world)
        run.run()
        x, y, _ = run.rollout.true_poses.T
        between = slice(np.argmax(y > 10), np.argmax(x < -5))
        assert between.start < between.stop
        closed_before_spur[agent] = bool((y[between] < 1.5).any())
    assert closed_before_spur == {"frontier": False, "ealc": True}
