"""Policies on their own tasks, without the shield, beside random actions on the same episodes.

python benchmarks/methods.py runs/*/policy.onnx --world maze:2000-2031

A point-goal task also gets the navigator, which stands in for move_base.
"""

import argparse
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daslam_agents.agents import load_policy
from daslam_env.episodes import Episodes
from daslam_env.tasks import Task
from daslam_env.tasks.controls import Commands
from daslam_env.trials import Score, run_trial
from daslam_native import Goal, GoalStatus, Navigator

Decide = Callable[[NDArray[Any]], Commands]


def at_random(episodes: Episodes) -> Decide:
    controls, rng = episodes.controls, np.random.default_rng(0)
    controls.space.seed(0)

    def decide(_observations: NDArray[Any]) -> Commands:
        if (mask := controls.mask()) is not None:
            return controls.commands((mask * rng.random(mask.shape)).argmax(axis=1))
        return controls.commands(np.array([controls.space.sample() for _ in range(episodes.count)]))

    return decide


def by_navigator(episodes: Episodes) -> Decide:
    """It goes to the destination once its map has a way; until then, to the frontier that leaves
    the least way in all."""
    navigators: dict[int, Navigator] = {}

    def goal_of(robot: int) -> Goal:
        belief, destination = episodes.fleet.beliefs[robot], episodes.controls.destinations[robot]
        if belief.path_to_nearest(destination[None]) is not None or not belief.frontiers():
            return Goal(*destination)
        places = np.concatenate(belief.frontiers())
        away, left = (np.hypot(*(places - end).T) for end in (belief.pose[:2], destination))
        return Goal(*places[(away + 1.5 * left).argmin()], max_distance=1, is_frontier=True)

    def decide(_observations: NDArray[Any]) -> Commands:
        beliefs = episodes.fleet.beliefs
        for i in range(episodes.count):
            if i not in navigators or navigators[i].status != GoalStatus.DRIVING:
                navigators[i] = Navigator(goal_of(i))
        return np.array(
            [beliefs[i].shield(*each.drive(beliefs[i])) for i, each in navigators.items()]
        )

    return decide


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="+")
    parser.add_argument("--world", nargs="+", required=True)
    parser.add_argument("--episodes", type=int, default=100)
    options = parser.parse_args()
    print("policy driver", *Score._fields[1:])
    for name in options.policies:
        policy = load_policy(name)
        task, actor = Task.model_validate(policy.metadata.recipe["task"]), policy.actor(0)

        def by_policy(episodes: Episodes, actor: Any = actor) -> Decide:
            controls = episodes.controls
            return lambda seen: controls.commands(actor.act({"observation": seen}, controls.mask()))

        drivers = [(by_policy, task), (at_random, task)]
        if task.destinations:  # the navigator steers at every step
            each_step = {"hold": 1, "max_steps": task.hold * task.max_steps, "rewards": {}}
            drivers.append((by_navigator, task.model_copy(update=each_step)))
        for driver, its_task in drivers:
            episodes = Episodes(
                options.episodes, task=its_task, worlds=options.world, robot=policy.metadata.robot
            )
            score = run_trial(episodes, driver(episodes), its_task.max_steps)
            print(name, driver.__name__, *(f"{each:.2f}" for each in score[1:]), flush=True)


if __name__ == "__main__":
    main()
