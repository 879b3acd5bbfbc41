"""What a step and a decision cost on floors of different areas, as a robot's loop meets them.

python benchmarks/scale.py house:5000 institute:5000 --agent scout frontier

A step is simulation, SLAM, the navigator and the shield. Times are this thread's CPU time.
"""

import argparse
import multiprocessing
import time
from pathlib import Path

import numpy as np
from memory import resident_megabytes

from daslam_agents.agents import make_agent
from daslam_agents.agents.base import Velocity
from daslam_agents.mission import Ending, Mission, MissionSettings
from daslam_env.scenario import load_scenario
from daslam_env.worlds import expand_worlds
from daslam_native import GoalStatus, Navigator

_AGENTS = (
    "scout",
    "frontier",
    "viewpoint",
    "information",
    "explore-lite",
    "ealc",
    "afcqn",
    "completeness",
)


def follow(world: str, agent: str, most_steps: int) -> str:
    scenario = load_scenario(world, "burger")
    mission = Mission(make_agent(agent, scenario.robot, 0), MissionSettings(fallback=False))
    before = resident_megabytes()
    rollout, status, steps, decisions = scenario.rollout(0), None, [], []
    belief = rollout.belief
    while len(steps) < most_steps and belief.time < scenario.time_limit:
        began = time.thread_time()
        decision = mission.decide(belief, status)
        decisions.append(time.thread_time() - began)
        if isinstance(decision, Ending):
            break
        navigator = None if isinstance(decision, Velocity) else Navigator(decision)
        while True:
            began = time.thread_time()
            rollout.step_velocity(*(navigator.drive(belief) if navigator else decision))
            steps.append(time.thread_time() - began)
            if (status := navigator and navigator.status) != GoalStatus.DRIVING:
                break
    figures = (
        *(scenario.arena.observable_area, 100 * rollout.simulator.coverage.completeness),
        *(1e6 * np.mean(steps), 1e6 * (sum(steps) + sum(decisions)) / len(steps), 1e3 * max(steps)),
        *(1e3 * np.percentile(decisions, [50, 99, 100])),
        resident_megabytes() - before,
    )
    return " ".join([Path(world).stem, agent, *(f"{each:.1f}" for each in figures)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="+")
    parser.add_argument("--agent", nargs="+", help="by default all, and but for scout only briefly")
    options = parser.parse_args()
    print(
        "world agent floor_m2 seen_% step_us with_decisions_us longest_step_ms",
        "decision_median_ms p99_ms longest_ms added_MB",
    )
    # A process for each, so that none reuses another's memory.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for world in expand_worlds(options.worlds):
            for agent in options.agent or _AGENTS:
                most_steps = 10**9 if options.agent or agent == "scout" else 10_000
                print(pool.apply(follow, (world, agent, most_steps)), flush=True)


if __name__ == "__main__":
    main()
