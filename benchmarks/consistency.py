"""Whether the pose covariance tells the truth: the mean normalised squared error should be 3.

python benchmarks/consistency.py rooms ring house:0-19 --seeds 5
"""

import argparse

import numpy as np

from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration
from daslam_agents.scoring import normalised_pose_error
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import expand_worlds, load_world


def mean_error(scenario: Scenario, seed: int) -> float:
    run = Exploration(scenario, make_agent("frontier", scenario.robot, seed), seed)
    errors = []
    run.run(lambda: errors.append(normalised_pose_error(run.rollout)))
    return float(np.mean(errors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="+")
    parser.add_argument("--robot", default="burger")
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    robot = load_robot(options.robot)
    for group in options.worlds:
        scenarios = (Scenario(load_world(name), robot) for name in expand_worlds([group]))
        errors = [mean_error(each, seed) for each in scenarios for seed in range(options.seeds)]
        print(f"{group}: mean {np.mean(errors):.2f}, median {np.median(errors):.2f}")


if __name__ == "__main__":
    main()
