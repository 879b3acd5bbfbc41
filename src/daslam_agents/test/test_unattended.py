"""Bounds, unseen obstacles, the battery and resuming, in the embedded simulator."""

import json
import math

import numpy as np
import pytest

from daslam_agents.agents import make_agent
from daslam_agents.battery import Battery
from daslam_agents.exploration import Exploration, RunSettings
from daslam_agents.history import load_history
from daslam_agents.leftovers import frontiers_left
from daslam_agents.mission import Ending, Mission, MissionSettings
from daslam_agents.pilot import Orders, Pilot
from daslam_env.errors import InputError
from daslam_env.maps import load_map, save_map
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import World, load_world
from daslam_env.worlds.plan import Box, Plan, wall
from daslam_native import OccupancyGrid

BURGER = load_robot("burger")


def start(world, agent="frontier", seed=0, **settings):
    scenario = Scenario(load_world(world) if isinstance(world, str) else world, BURGER)
    return Exploration(scenario, make_agent(agent, BURGER, seed), seed, RunSettings(**settings))


def halls():
    """A hall at x < 3, with a door at y = 1.5 to another, and one at y = 4.5 to a third."""
    walls = [wall(3, 0, 3, 1), wall(3, 2, 3, 4), wall(3, 5, 3, 6), wall(3, 3, 11, 3)]
    return World("halls", Plan([Box(0, 0, 11, 6).polygon()], walls).rasterise(), (0.6, 1.5, 0))


def write_mask(path, box):
    cells = np.zeros((200, 200), np.int8)
    left, bottom, right, top = (round(each * 10) for each in box)
    cells[bottom:top, left:right] = 100
    save_map(OccupancyGrid(cells, 0.1), path)
    return str(path)


def gaps_to(box, points):
    return np.hypot(*np.maximum(np.maximum(box[:2] - points, points - box[2:]), 0).T)


def reasons(run, ending):
    return {each["why"] for each in frontiers_left(run.rollout.belief, run.mission, ending)}


@pytest.mark.parametrize("agent", ["frontier", "scout", "completeness"])
def test_the_footprint_stays_out_of_a_keepout_that_lies_on_its_way(agent, tmp_path):
    for seed in range(34):
        rng = np.random.default_rng(seed)
        free = start("rooms", agent, seed, time_limit_s=40)
        free.run()
        way = free.rollout.true_poses[:, :2]
        place = rng.choice(way[np.hypot(*(way - way[0]).T) > 1.3])
        size = rng.uniform(0.1, 0.6, 2)
        box = np.round(np.maximum([*(place - size), *(place + size)], 0), 1)
        run = start(
            "rooms", agent, seed, keepout=write_mask(tmp_path / "mask.yaml", box), time_limit_s=100
        )
        assert run.run().outcome not in ("failed", "collision")
        assert gaps_to(box, run.rollout.true_poses[:, :2]).min() > BURGER.body.radius


def test_a_keepout_across_a_door_is_named_and_the_rest_is_mapped(tmp_path):
    run = start(halls(), "scout", keepout=write_mask(tmp_path / "mask.yaml", (2.8, 0.5, 3.4, 2.5)))
    ending = run.run()
    assert ending.outcome == "complete"
    assert run.rollout.true_poses[:, 0].max() > 7
    assert "kept out" in reasons(run, ending)


@pytest.mark.parametrize("agent", ["scout", "completeness"])
def test_it_stays_within_its_range(agent):
    run = start("ring", agent, max_distance_m=6)
    assert run.run().outcome == "complete"
    assert (
        2.5
        < np.hypot(*(run.rollout.true_poses[:, :2] - run.scenario.start[:2]).T).max()
        < 6 - BURGER.body.radius
    )


def test_a_start_in_a_keepout_and_an_empty_mask_are_refused(tmp_path):
    run = start(halls(), keepout=write_mask(tmp_path / "mask.yaml", (0, 1, 1, 2)))
    assert (run.run().outcome, run.rollout.simulator.path) == ("failed", 0)
    with pytest.raises(InputError, match="keeps nothing out"):
        start(halls(), keepout=write_mask(tmp_path / "empty.yaml", (0, 0, 0, 0)))


@pytest.mark.parametrize("agent", ["frontier", "scout", "completeness"])
def test_it_gets_round_what_the_lidar_cannot_see(agent):
    free = start(halls(), agent)
    free.run()
    x, y, _ = free.rollout.true_poses[np.searchsorted(free.rollout.paths, 1.0)]
    run = start(halls(), agent)
    run.rollout.simulator.add_obstacle(x, y, 0.15, is_low=True)
    assert run.run().outcome == "complete"
    assert run.rollout.simulator.coverage.completeness > 0.97
    assert math.dist(run.rollout.belief.bumps[0], (x, y)) < 0.3
    assert math.dist(run.rollout.belief.pose[:2], run.rollout.simulator.pose[:2]) < 0.15
    assert not len(free.rollout.belief.bumps)


def test_a_robot_that_cannot_get_free_says_so():
    run = start(halls())
    for angle in np.arange(12) * math.tau / 12:
        run.rollout.simulator.add_obstacle(
            0.6 + 0.2 * math.cos(angle), 1.5 + 0.2 * math.sin(angle), 0.07, is_low=True
        )
    assert run.run().outcome == "stalled"
    assert np.count_nonzero(run.rollout.commands[:, 0]) < 300  # steps of driving in vain


@pytest.mark.parametrize("agent", ["frontier", "scout"])
def test_a_door_that_closes_ahead_ends_in_a_map_of_the_rest(agent):
    run = start(halls(), agent)
    for y in np.linspace(1, 2, 21):
        run.rollout.simulator.add_obstacle(3, y, 0.04)
    ending = run.run()
    assert ending.outcome == "complete"
    assert run.rollout.true_poses[:, 0].max() > 7
    assert reasons(run, ending) & {"too narrow", "tried and failed"}


def test_a_robot_that_a_door_shuts_in_does_not_call_it_complete():
    run = start(halls())
    truth = run.rollout.simulator

    def close_the_door():
        if truth.pose[0] > 4:
            for y in np.linspace(1, 2, 21):
                truth.add_obstacle(3, y, 0.04)

    assert run.run(close_the_door).outcome == "stalled"
    assert truth.coverage.completeness < 0.85


@pytest.mark.parametrize("full", [1, 100])
def test_a_small_battery_brings_it_home_with_its_reserve(full):
    scenario, battery, rng = (
        Scenario(load_world("ring"), BURGER),
        Battery(0.15),
        np.random.default_rng(0),
    )
    rollout = scenario.rollout(0)
    pilot = Pilot(Mission(make_agent("frontier", BURGER, 0), MissionSettings()), Orders(), battery)
    while not isinstance(decision := pilot.step(rollout.belief), Ending):
        rollout.step_velocity(*decision)
        charge = 1 - rollout.belief.time / 150
        battery.add(rollout.belief.time, full * (charge + rng.normal(0, 0.02)))
    assert (decision.outcome, pilot.homecoming) == ("cancelled", "home")
    assert "battery" in decision.reason
    assert math.dist(rollout.simulator.pose[:2], scenario.start[:2]) < 0.3
    assert 0.15 < charge < 0.45


def test_a_resumed_run_ends_with_one_map_and_another_building_is_refused(daslam, tmp_path):
    def result(name):
        return json.loads((tmp_path / name / "result.json").read_text())

    daslam("explore", "house:7", "--set", "time_limit_s=45", "--out", "first")
    assert result("first")["completeness"] < 0.8
    assert "not reached" in {each["why"] for each in result("first")["frontiers_left"]}
    assert (
        daslam("explore", "house:7", "--resume", "first", "--seed", 1, "--out", "second").returncode
        == 0
    )
    assert result("second")["completeness"] > 0.97
    assert min(result("second")["map_precision"], result("second")["map_recall"]) > 0.95
    assert "found itself" in (tmp_path / "second" / "decisions.csv").read_text()
    assert len(load_history(tmp_path / "second").poses) > len(
        load_history(tmp_path / "first").poses
    )

    assert daslam("explore", "house:8", "--resume", "first", "--out", "other").returncode == 1
    assert "cannot tell where it is" in result("other")["reason"]
    assert load_map(tmp_path / "other" / "map.yaml")[0].cells.max() == 100

    graph = tmp_path / "first" / "graph.npz"
    graph.write_bytes(graph.read_bytes()[:-999])
    refused = daslam("explore", "house:7", "--resume", "first")
    assert (refused.returncode, "is damaged" in refused.stderr) == (2, True)
