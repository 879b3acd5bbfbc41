"""Estimated completeness against the true figure, over whole runs, and what a decision costs.

python benchmarks/estimate.py houses --agent scout
"""

import argparse
import time
from itertools import pairwise

import numpy as np

from daslam_agents.agents import make_agent
from daslam_agents.agents.base import Agent, Decision
from daslam_agents.exploration import Exploration, RunSettings
from daslam_env.scenario import load_scenario
from daslam_env.worlds import expand_worlds
from daslam_native import Belief, GoalStatus

_BANDS = (0, 0.5, 0.7, 0.85, 0.95, 0.99, 1.01)


class Timed(Agent):
    def __init__(self, agent: Agent, seconds: list[float]) -> None:
        self._agent, self._seconds = agent, seconds

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        began = time.thread_time()
        decision = self._agent.decide(belief, last_goal)
        self._seconds.append(time.thread_time() - began)
        return decision

    def try_again(self) -> bool:
        return self._agent.try_again()


def follow(world: str, agent: str, seconds: list[float]) -> list[tuple[float, float]]:
    """The true and the estimated completeness after each decision."""
    scenario = load_scenario(world, "burger")
    timed = Timed(make_agent(agent, scenario.robot, 0), seconds)
    run = Exploration(scenario, timed, 0, RunSettings(fallback=False))
    truth, belief, pairs = run.rollout.simulator, run.rollout.belief, []
    ending = run.run(
        lambda: pairs.append((truth.coverage.completeness, belief.estimated_completeness()))
    )
    print(f"{world}: {ending.outcome}, {pairs[-1][0]:.1%} in {truth.path:.0f} m")
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="+")
    parser.add_argument("--agent", default="scout")
    arguments = parser.parse_args()
    seconds: list[float] = []
    runs = [follow(world, arguments.agent, seconds) for world in expand_worlds(arguments.worlds)]
    truths, estimates = np.concatenate(runs).T
    for low, high in pairwise(_BANDS):
        if len(band := estimates[(truths >= low) & (truths < high)]):
            print(
                f"truth {low:.0%} to {min(high, 1):.0%}: estimate median {np.median(band):.1%}, "
                f"at most {band.max():.1%}, in {len(band)} samples"
            )
    median, worst_in_100, worst = 1000 * np.percentile(seconds, [50, 99, 100])
    print(f"decision: median {median:.1f} ms, p99 {worst_in_100:.1f} ms, at most {worst:.1f} ms")


if __name__ == "__main__":
    main()
