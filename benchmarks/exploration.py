"""Explores each world with no hand-over, and prints a row per run and a summary.

python benchmarks/exploration.py house:0-19 my_maps/ --agent frontier --seeds 3
"""

import argparse
import csv
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from daslam_agents.agents import make_agent
from daslam_agents.commands.explore import ExploreSettings
from daslam_agents.exploration import Exploration
from daslam_agents.scoring import score
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.settings import override
from daslam_env.worlds import expand_worlds, load_world

COLUMNS = (
    "completeness", "path_to_95_m", "path_m", "ate_m", "map_precision", "map_recall",
    "odometry_drift", "loop_closures", "cpu_s",
)  # fmt: skip


def explore(job: tuple[str, int], agent: str, settings: ExploreSettings) -> dict[str, Any]:
    world, seed = job
    started = time.process_time()
    scenario = Scenario(load_world(world), settings.robot)
    run = Exploration(scenario, make_agent(agent, settings.robot, seed), seed, settings)
    row = score(run, run.run()) | {"world": scenario.world.name, "seed": seed}
    row["odometry_drift"] = row["odometry_error_m"] / max(row["path_m"], 1e-9)
    row["cpu_s"] = time.process_time() - started
    return row


def read_yardsticks(path: Path) -> dict[str, float]:
    with path.open(newline="") as file:
        return {Path(row["world"]).name: float(row["nearest_m"]) for row in csv.DictReader(file)}


def summarise(rows: list[dict[str, Any]], yardsticks: dict[str, float] | None) -> None:
    reached = [row for row in rows if row["path_to_95_m"] is not None]
    print(
        f"\n{len(rows)} runs: {sum(row['outcome'] == 'complete' for row in rows)} complete,",
        end=" ",
    )
    print(f"{len(reached)} reach 95%, {sum(row['collisions'] for row in rows)} collisions")
    print(f"{'':16}{'least':>10}{'median':>10}{'mean':>10}{'most':>10}")
    for column in COLUMNS:
        if values := [row[column] for row in rows if row[column] is not None]:
            figures = (min(values), np.median(values), np.mean(values), max(values))
            print(f"{column:16}" + "".join(f"{figure:10.4f}" for figure in figures))
    if reached:
        references = [
            yardsticks[row["world"]] if yardsticks else row["floor_m2"] for row in reached
        ]
        ratio = np.exp(
            np.mean(
                np.log(np.divide([max(row["path_to_95_m"], 0.01) for row in reached], references))
            )
        )
        unit = "times the yardstick" if yardsticks else "m per m² of floor"
        print(f"Path to 95%, geometric mean over the runs that get there: {ratio:.3f} {unit}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="+")
    parser.add_argument("--agent", default="frontier")
    parser.add_argument("--robot", default="burger")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument(
        "--yardsticks", type=Path, help="a CSV file with the columns world and nearest_m"
    )
    options = parser.parse_args()

    settings = override(
        ExploreSettings(robot=load_robot(options.robot), fallback=False), options.set
    )
    jobs = [
        (world, seed) for world in expand_worlds(options.worlds) for seed in range(options.seeds)
    ]
    print("world seed outcome", *COLUMNS)
    rows = []
    with ProcessPoolExecutor() as pool:
        for row in pool.map(partial(explore, agent=options.agent, settings=settings), jobs):
            figures = ("-" if row[column] is None else f"{row[column]:.4g}" for column in COLUMNS)
            print(row["world"], row["seed"], row["outcome"], *figures, flush=True)
            rows.append(row)
    summarise(rows, read_yardsticks(options.yardsticks) if options.yardsticks else None)


if __name__ == "__main__":
    main()
