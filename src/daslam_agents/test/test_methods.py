"""The published methods' tasks, and the shipped afcqn. Their training is in test_learners.py."""

import math

import numpy as np
import pytest

from daslam_agents.agents import make_agent
from daslam_agents.bench.figures import figure_of
from daslam_agents.exploration import Exploration, RunSettings
from daslam_agents.recipes import load_recipe
from daslam_agents.scoring import score
from daslam_env.episodes import Episodes
from daslam_env.errors import InputError
from daslam_env.scenario import load_scenario
from daslam_env.tasks import Task


def in_ring(**task):
    """At (1, 1), facing along a corridor that is 2 m wide. The corner behind is at the origin."""
    return Episodes(task=Task(round_to_digits=None, **task), worlds="ring")


def test_afcqn_stops_by_itself_in_homes_that_it_has_not_seen():
    results = []
    for seed in range(3000, 3012):
        scenario = load_scenario(f"flat:{seed}", "burger")
        agent = make_agent("afcqn", scenario.robot, 0)
        run = Exploration(scenario, agent, 0, RunSettings(fallback=False))
        results.append(score(run, run.run()))
    assert sum(each["outcome"] != "timeout" and figure_of(each, "success") for each in results) >= 9
    assert not any(each["collisions"] for each in results)


def test_afcqn_takes_a_map_that_is_larger_than_in_training():
    scenario = load_scenario("ring", "burger")
    agent = make_agent("afcqn", scenario.robot, 0)
    run = Exploration(scenario, agent, 0, RunSettings(fallback=False))
    assert score(run, run.run())["completeness"] > 0.85
    values, classes = agent.overlays().values()
    assert classes.colours.shape[1] * classes.resolution > 22
    assert classes.colours.shape[1] == 4 * values.colours.shape[1]


def test_a_run_that_meets_a_lower_aim_succeeds_and_is_charged_only_for_what_it_missed():
    record = {"path_to_95_m": None, "completeness": 0.9, "collisions": 0, "path_m": 10}
    record["frontier"] = {"path_to_95_m": 20, "path_m": 30}
    keys = ("success", "path_m", "path_to_95_m")
    assert [figure_of(record | {"aim": 0.85}, key) for key in keys] == [1, 10, 60]
    assert [figure_of(record, key) for key in keys] == [0, 90, 60]


def test_the_lattice_shows_the_corridor_and_pays_as_the_paper_does():
    episodes = Episodes(task=load_recipe("afcqn").task, worlds="ring")
    free, occupied, here, before = episodes.step([1]).observations[0]  # far into the unknown
    picture, belief = episodes.controls.pictures[0], episodes.fleet.beliefs[0]
    row, column = ((np.array([1.4, 1]) - picture.origin) // 0.4).astype(int)[::-1]
    assert (free[row, column], occupied[row, column], occupied[row - 3, column]) == (1, 0, 1)
    assert free.sum() * 0.16 == pytest.approx(belief.known_area, rel=0.15)
    assert here[row, column + 5] == pytest.approx(math.exp(-2.4 / 4), abs=0.03)
    assert before == pytest.approx(here, abs=0.01)

    assert episodes.step([1]).rewards == pytest.approx([-1], abs=0.01)
    action = 1 + np.hypot(*(picture.goals - (4, 1)).T).argmin()
    assert episodes.controls.mask()[0, action]
    bits = belief.map_information
    step = episodes.step([action])
    goal = picture.goals[action - 1]
    assert belief.pose[:2] == pytest.approx(tuple(goal), abs=0.15)  # where the navigator stops
    assert step.rewards == pytest.approx(
        [2e-4 * (belief.map_information - bits) - 0.04 * 2.9], abs=0.01
    )
    now = episodes.controls.pictures[0]
    assert not now.is_allowed[np.hypot(*(now.goals - goal).T).argmin()]
    stop = episodes.step([0])
    assert (stop.rewards[0], stop.terminated[0]) == (-1, True)


def test_continuous_actions_span_their_ranges_and_are_held():
    observations = {"previous_action": {}, "pose": {}, "steps_left": {"horizon": 20}}
    episodes = in_ring(actions="continuous", hold=5, observations=observations)
    for _ in range(10):
        step = episodes.step([[7, 0]])
    assert step.transition.metres == pytest.approx([0.5 * 0.211], abs=1e-3)
    assert step.observations[0] == pytest.approx([1, 0.5, 0.55, 0.5, 1, 0.5, 0.5], abs=0.01)


def test_a_scan_runs_from_right_to_left():
    episodes = in_ring(observations={"scan": {"count": 3, "field": 270}}, hold=10)
    episodes.carry_out(np.array([[0, -0.5]]))
    for _ in range(3):
        right, _, left = episodes.step([0]).observations[0]
    metres = 0.12 * (3.5 / 0.12) ** right
    assert metres == pytest.approx(episodes.fleet.batch.true_poses[0, 1], abs=0.05)
    assert left > right


def test_the_terms_for_obstacles_have_their_known_values():
    terms = {"nearest_obstacle": 1, "obstacles_on_map": 1, "straight": 1}
    paid = in_ring(rewards=terms).step([1]).reward_terms
    assert paid["nearest_obstacle"] == pytest.approx([1 / 0.95**2], abs=0.08)
    assert 0.9 * math.exp(-1.8) < paid["obstacles_on_map"][0] < 0.9 * math.exp(-1)
    assert paid["straight"] == [-0.05]


def test_curiosity_pays_for_new_places_by_their_distance_from_those_remembered():
    episodes = in_ring(rewards={"curiosity": {"apart": 1, "remembered": 2}})
    paid = np.array([episodes.step([0]).rewards[0] for _ in range(160)])
    assert paid[paid > 0] == pytest.approx([1, 1.5, 1.5], abs=0.05)
    assert not any(episodes.step([1]).rewards[0] for _ in range(300))  # circling
    episodes.reset()
    assert episodes.step([1]).rewards == [0]


def test_an_episode_with_a_destination_ends_there_or_pays_for_its_timeout():
    terms = {"approach": 1, "arrival": 100, "timeout": -7}
    task = {"observations": {"destination": {}}, "destinations": {}, "rewards": terms}
    episodes = in_ring(**task, max_steps=90)
    episodes.fleet.destinations[0] = 3, 1
    assert episodes.step([0]).observations[0] == pytest.approx([0.4, 1, 0.5], abs=0.01)
    steps = []
    while not (steps and steps[-1].terminated[0]):
        steps.append(episodes.step([0]))
    assert sum(each.rewards[0] for each in steps) == pytest.approx(101.75, abs=0.03)

    episodes = in_ring(**task, max_steps=1)
    episodes.seed(0)
    assert 1 / 5 < episodes.reset()[0, 0] < 4 / 5
    step = episodes.step([1])
    assert (step.terminated[0], step.rewards[0]) == (True, pytest.approx(-7, abs=0.01))


def test_a_recipe_extends_a_shipped_one_or_a_file_beside_it(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: placed-d3qn\nsteps: 5")
    (tmp_path / "mine.yaml").write_text("extends: base.yaml\ntask: {rewards: {distance: 2}}")
    recipe = load_recipe(str(tmp_path / "mine.yaml"))
    assert (recipe.steps, recipe.dqn.double, recipe.dqn.dueling) == (5, True, True)
    assert recipe.task.rewards == {"straight": 0.1, "collision": -10, "distance": 2}
    (tmp_path / "base.yaml").write_text("extends: mine.yaml")
    with pytest.raises(InputError, match="circle"):
        load_recipe(str(tmp_path / "mine.yaml"))
