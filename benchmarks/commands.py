"""The wall time of each command, start-up included, and of the report by itself."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration
from daslam_agents.report import render_report
from daslam_agents.report.replay import Replay
from daslam_agents.scoring import score
from daslam_env.scenario import load_scenario


def time_command(*words: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        command = [sys.executable, "-m", "daslam_agents", *words]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        print(f"{time.perf_counter() - began:6.2f} s  daslam {' '.join(words)}", flush=True)


def time_report(world: str) -> None:
    scenario = load_scenario(world, "burger")
    run = Exploration(scenario, make_agent("frontier", scenario.robot, 0), 0)
    rollout, replay, seconds = run.rollout, Replay(0.03 * scenario.arena.observable_area), [0.0]

    def watch() -> None:
        began = time.perf_counter()
        if replay.is_due(rollout.belief):
            replay.capture(rollout.belief, 0)
        seconds[0] += time.perf_counter() - began

    result = score(run, run.run(watch)) | {"agent": "", "seed": 0, "settings": {"robot": ""}}
    result |= {"frontiers_left": [], "homecoming": None}
    began = time.perf_counter()
    trajectory = np.column_stack([rollout.times, rollout.estimated_poses, rollout.true_poses])
    render_report(result, rollout.belief, replay, trajectory, None, scenario.world.grid)
    print(f"{seconds[0] + time.perf_counter() - began:6.2f} s  the report of {world}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="+", help="generated or built-in")
    parser.add_argument("--log", type=Path)
    options = parser.parse_args()
    time_command("--help")
    time_command("list", "agents")
    for world in options.worlds:
        time_command("explore", world)
        time_command("bench", "--agent", "scout", "--world", world, "--seeds", "4")
        time_report(world)
    for steps in ("8192", "200000"):
        time_command("train", "completeness", "--steps", steps)
    if options.log:
        time_command("slam", str(options.log.resolve()))


if __name__ == "__main__":
    main()
