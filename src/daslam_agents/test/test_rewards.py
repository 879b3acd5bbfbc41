"""No reward may pay for circling, idling or crashing."""

import itertools

import numpy as np
import pytest

from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration
from daslam_agents.recipes import load_recipe
from daslam_agents.training.collapse import CollapseWatch
from daslam_env.episodes import Episodes
from daslam_env.fleets import EmbeddedFleet
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.tasks import THESIS_TASKS, Task
from daslam_env.worlds import load_world

# The other recipes have others' rewards, as they were published.
RECIPES = ("completeness", "uncertainty", "combined", "thesis-completeness", "thesis-uncertainty")
TASKS = {f"recipe {name}": load_recipe(name).task for name in RECIPES} | THESIS_TASKS
STEPS = 1000


def rewards_of(task, commands, world="maze"):
    episodes, rewards = Episodes(task=task, worlds=world), []
    for command in itertools.islice(commands, STEPS):
        step = episodes.carry_out(np.array([command], float))
        rewards.append(step.rewards[0])
        if step.terminated[0]:
            break
    return np.array(rewards)


def exploring(world="maze"):
    scenario = Scenario(load_world(world), load_robot("burger"))
    run = Exploration(scenario, make_agent("frontier", scenario.robot, 0), 0)
    run.run()
    return run.rollout


@pytest.mark.parametrize("name", TASKS)
def test_exploring_earns_more_than_circling_idling_or_crashing(name):
    task = TASKS[name]
    forward, left, right = task.actions
    earned = rewards_of(task, exploring().commands[1:]).sum()
    assert earned > 0
    for fruitless in ([left], [right], [(0.2, 1)], [(0, 0)]):
        rewards = rewards_of(task, itertools.cycle(fruitless))
        assert len(rewards) == STEPS
        assert rewards.sum() < earned / 2
    crash = rewards_of(task, itertools.repeat(forward))
    assert len(crash) < STEPS
    assert crash[-1] < 0
    assert crash.sum() < earned / 2


def test_the_uncertainty_term_moves_with_the_covariance_and_the_ablation_does_not():
    commands = exploring("ring").commands[1:]
    real, constant = (
        rewards_of(Task(rewards={"uncertainty": options}), commands, "ring")
        for options in ({}, {"constant": 1e-4})
    )
    paid = real[real > 0]
    assert paid[:10].mean() > paid[-10:].mean() + 0.2  # drift has grown along the corridor
    assert constant[real > 0] == pytest.approx(1 + np.tanh(1))


@pytest.mark.parametrize(
    ("speed", "turn_rate", "verdict"), [(0.05, 0.3, "circling"), (0, 0, "idling"), (0.1, 0, None)]
)
def test_a_collapse_is_named_within_200_steps(speed, turn_rate, verdict):
    fleet, watch = EmbeddedFleet(8, worlds="ring"), CollapseWatch()
    for _ in range(200):
        collided = fleet.step(np.tile([speed, turn_rate], (8, 1))).collided
        said = watch.add(fleet.beliefs.pose, collided)
    assert said == verdict
