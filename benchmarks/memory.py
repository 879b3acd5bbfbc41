"""Resident memory: of a robot that drives the same rooms all day, and of a training batch."""

import math
import os
from pathlib import Path

import numpy as np

from daslam_agents.agents import load_policy, make_agent
from daslam_agents.recipes import load_recipe
from daslam_env.episodes import Episodes
from daslam_env.scenario import load_scenario
from daslam_native import Goal


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def patrol(hours: int) -> None:
    scenario, rng = load_scenario("rooms", "burger"), np.random.default_rng(0)
    rollout, status = scenario.rollout(0), None
    belief, explorer = rollout.belief, make_agent("frontier", scenario.robot, 0)
    while isinstance(goal := explorer.decide(belief, status), Goal):
        status = rollout.step_goal(goal).status
    print("hour keyframes MB largest_error_m")
    for hour in range(1, hours + 1):
        error = 0.0
        while belief.time < 3600 * hour:
            rollout.step_goal(Goal(*scenario.random_start(rng)[:2]))
            error = max(error, math.dist(belief.pose[:2], rollout.simulator.pose[:2]))
        print(hour, len(belief.keyframes), f"{resident_megabytes():.1f} {error:.3f}")


def batch(robots: int) -> None:
    """The shipped policy drives, for a whole episode's length."""
    task, actor = load_recipe("completeness").task, load_policy("completeness").actor(0)
    episodes = Episodes(robots, task=task, worlds="house:0-99", shield=True)
    episodes.seed(0)
    observations = episodes.reset()
    for _ in range(task.max_steps):
        observations = episodes.step(actor.act({"observation": observations})).observations
    print(f"{robots} robots in houses, after {task.max_steps} steps: {resident_megabytes():.0f} MB")


if __name__ == "__main__":
    patrol(8)
    batch(256)
