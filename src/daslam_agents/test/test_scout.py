import math

import numpy as np
import pytest

import daslam_native as native
from daslam_agents.agents import load_policy, make_agent
from daslam_agents.exploration import Exploration, RunSettings
from daslam_agents.recipes import load_recipe
from daslam_env.episodes import Episodes
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import load_world


def explore(agent, world, robot="burger", **settings):
    scenario = Scenario(load_world(world), load_robot(robot))
    run = Exploration(
        scenario, make_agent(agent, scenario.robot, 0), 0, RunSettings(fallback=False, **settings)
    )
    return run.run(), run.rollout


def test_scout_drives_less_than_frontier_in_worlds_that_it_has_not_seen():
    ratios = []
    for world in ["office:3000", "institute:3000", *(f"flat:{3000 + i}" for i in range(20))]:
        (ending, ours), (_, theirs) = explore("scout", world), explore("frontier", world)
        assert (ending.outcome, ours.collisions) == ("complete", 0)
        assert ours.simulator.coverage.completeness > 0.95
        ratios.append(
            ours.simulator.coverage.reached_95[0] / theirs.simulator.coverage.reached_95[0]
        )
    assert np.exp(np.log(ratios).mean()) < 1
    assert load_policy("scout").path.stat().st_size < 2e6


@pytest.mark.parametrize("agent", ["scout", "viewpoint"])
@pytest.mark.parametrize(
    "settings",
    [
        {"robot": "waffle"},
        {"robot": "burger-lds02"},
        {"people": 2, "dropout": 0.03, "dark_share": 0.05, "slips": 10},
    ],
)
def test_it_finishes_on_other_robots_and_in_a_lived_in_house(agent, settings):
    ending, rollout = explore(agent, "house:3001", **settings)
    assert (ending.outcome, rollout.collisions) == ("complete", 0)
    assert rollout.simulator.coverage.completeness > 0.97


def test_any_choices_at_all_come_to_an_end():
    episodes, rng = (
        Episodes(4, task=load_recipe("scout").task, worlds="rooms"),
        np.random.default_rng(0),
    )
    episodes.seed(0)
    episodes.reset()
    for _ in range(300):
        step = episodes.step(
            (episodes.controls.mask() * rng.uniform(0.1, 1, (4, 24))).argmax(axis=1)
        )
    assert step.terminated.all()
    assert step.completeness.min() > 0.9


def test_following_the_teacher_pays_more_than_choosing_at_random():
    def play(choose):
        episodes = Episodes(4, task=load_recipe("scout").task, worlds="flat:3000", hints=True)
        episodes.seed(0)
        observations, total, has_stopped = episodes.reset(), 0, np.zeros(4, bool)
        while not has_stopped.all():
            costs = np.where(episodes.controls.mask(), choose(observations[:, -28:-4]), np.inf)
            step = episodes.step(np.where(has_stopped, 0, costs.argmin(axis=1)))
            observations, total, has_stopped = (
                step.observations,
                total + step.rewards,
                step.terminated,
            )
        return total.mean(), episodes.fleet.batch

    taught, batch = play(lambda regrets: regrets)
    assert taught > play(lambda regrets: np.random.default_rng(0).random(regrets.shape))[0] + 1
    assert batch.completeness.min() > 0.97


@pytest.mark.parametrize("turn", [0, 0.4, math.pi / 2])
def test_the_gain_in_a_corridor_is_its_known_answer_whichever_way_it_points(turn):
    robot = load_robot("burger")
    with np.errstate(divide="ignore"):
        ranges = 0.8 / np.abs(np.sin(np.radians(np.arange(360))))
    ranges[ranges > 3.5] = np.inf
    belief = native.Belief(
        robot.native_model(),
        robot.native_lidar((0, 0, 0)),
        0,
        (7, -3, turn),
        ranges,
        native.SlamConfig(),
    )
    found = native.Surveyor().survey(belief, None)
    features = dict(zip(native.CANDIDATE_FEATURES, found.features.T, strict=True))
    sites = features["own_gain"] > 5
    assert sites.sum() == 2  # one at each end
    assert features["distance"][sites] == pytest.approx(3.5, abs=0.4)
    # The walls are known to about 0.8 m short of there, so they hide a quarter of the disc.
    assert features["gain"][sites] == pytest.approx(0.75 * math.pi * 3.5**2, rel=0.25)
    assert found.between[np.ix_(sites, sites)].max() == pytest.approx(
        features["distance"][sites].sum(), abs=0.5
    )
    assert not features["is_stop"][0]


@pytest.mark.parametrize(("length", "is_complete"), [(8, True), (40, False)])
def test_no_map_is_complete_while_a_corner_of_a_hall_could_hide_a_door(length, is_complete):
    # A large floor, and through a door a room of this length. Its far corner is unseen.
    cells = np.full((700, 1500), -1, np.int8)
    cells[99:601, 99:601] = cells[299:421, 599 : 602 + 20 * length] = 100
    cells[100:600, 100:600] = cells[300:420, 601 : 601 + 20 * length] = cells[400:420, 600] = 0
    rows, columns = np.indices(cells.shape)
    cells[(rows - 300 < columns - 20 * length - 580) & (rows < 322) & (columns > 601)] = -1
    grid = native.OccupancyGrid(cells, 0.05)
    assert len(native.frontiers(grid, clearance=0.15)) == 1
    assert (native.estimated_completeness(grid) >= native.COMPLETE) == is_complete
