"""Steps per CPU-second beside IR-SIM, in the same plans, with 360 beams cast at every step.

python benchmarks/stepping.py rooms house:2000 office:2000

The robots replay the commands of a whole `frontier` run. Ours also run SLAM with loop closure,
and the metrics are read after every step. IR-SIM only moves and scans.
"""

import argparse
import time
from collections.abc import Callable

import gymnasium
import numpy as np
from irsim_peer import FORMS, make_irsim

from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.settings import override
from daslam_env.worlds import load_world
from daslam_native import STEP_SECONDS, Batch, Rollout

PEER_STEPS = 600  # spread over the run


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def batch_rate(scenario: Scenario, recorded: Rollout, robots: int) -> float:
    batch = Batch([scenario.rollout(seed) for seed in range(robots)], threads=1)
    commands = np.repeat(recorded.commands[1:, None], robots, axis=1)
    beliefs = batch.beliefs

    def replay() -> None:
        for velocities in commands:
            batch.step_velocities(velocities, shield=False)
            _ = beliefs.d_optimality, beliefs.map_information, beliefs.known_area
            _ = batch.completeness

    seconds = cpu_seconds(replay)
    assert np.allclose(batch.true_poses, recorded.true_poses[-1])
    return robots * len(commands) / seconds


def threads_gain(scenario: Scenario, recorded: Rollout, robots: int = 64) -> float:
    """Two threads over one, by wall time."""
    commands, seconds = np.repeat(recorded.commands[1:2001, None], robots, axis=1), []
    for threads in (1, 2):
        batch = Batch([scenario.rollout(seed) for seed in range(robots)], threads)
        began = time.perf_counter()
        for velocities in commands:
            batch.step_velocities(velocities, shield=False)
        seconds.append(time.perf_counter() - began)
    return seconds[0] / seconds[1]


def gymnasium_rate(world: str, scenario: Scenario, steps: int = 10_000) -> float:
    """One environment, resets included, driven ahead until a wall is near."""
    env = gymnasium.make("DASLAM/Completeness-v0", worlds=world, robot=scenario.robot)

    def drive() -> None:
        observation, _ = env.reset(seed=0)
        for _ in range(steps):
            observation, _, terminated, truncated, _ = env.step(int(observation[0] < 0.2))
            if terminated or truncated:
                observation, _ = env.reset()

    return steps / cpu_seconds(drive)


def irsim_rate(scenario: Scenario, recorded: Rollout, form: str) -> float:
    env, poses, commands = make_irsim(scenario, form), recorded.true_poses, recorded.commands
    env.step([0, 0])
    ours = np.sort(scenario.rollout(0).simulator.ranges.clip(0, scenario.robot.lidar.range_max))
    assert np.median(abs(np.sort(env.get_lidar_scan()["ranges"]) - ours)) < 0.05

    stretch, seconds = round(2 / STEP_SECONDS), 0.0
    for first in np.linspace(0, len(poses) - stretch - 1, PEER_STEPS // stretch).astype(int):
        env.robot.set_state(poses[first].tolist())
        actions = commands[first + 1 :][:stretch].tolist()
        seconds += cpu_seconds(lambda actions=actions: [env.step(each) for each in actions])
    return PEER_STEPS / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="+")
    parser.add_argument("--robots", type=int, default=16)
    parser.add_argument("--walls", choices=FORMS, default=FORMS[0], help="as given to IR-SIM")
    options = parser.parse_args()
    robot = override(load_robot("burger"), ["lidar.rate=10"])
    print("world floor_m2 steps closures irsim batch ratio gymnasium ratio two_threads")
    for world in options.worlds:
        scenario = Scenario(load_world(world), robot)
        run = Exploration(scenario, make_agent("frontier", robot, 0), 0)
        run.run()
        peer = irsim_rate(scenario, run.rollout, options.walls)
        rates = batch_rate(scenario, run.rollout, options.robots), gymnasium_rate(world, scenario)
        print(
            f"{scenario.world.name} {scenario.arena.observable_area:.0f} {len(run.rollout.times)}",
            f"{len(run.rollout.belief.loops)} {peer:.0f}",
            *(f"{rate:.0f} {rate / peer:.1f}" for rate in rates),
            f"{threads_gain(scenario, run.rollout):.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
