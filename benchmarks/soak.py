"""Explores many generated worlds with varied robots and sensors, with no hand-over.

python benchmarks/soak.py --worlds 2000

It names each run that does not end `complete` with 90% seen, and how to repeat it.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration, RunSettings
from daslam_env.conditions import Randomisation
from daslam_env.scenario import load_scenario

_KINDS = {"house": 0.4, "maze": 0.28, "flat": 0.28, "office": 0.02, "institute": 0.02}
_ROBOTS = ["burger", "burger", "burger-lds02", "waffle"]
_CONDITIONS = Randomisation(
    noise=(0.5, 2), drift=(0.5, 3), latency_s=(0, 0.15), dropout=(0, 0.02), slips=(0, 2)
)


def explore(seed: int, agent: str) -> tuple[str, float, str]:
    rng = np.random.default_rng(seed)
    world, robot = (
        f"{rng.choice(list(_KINDS), p=list(_KINDS.values()))}:{seed}",
        rng.choice(_ROBOTS),
    )
    changes = _CONDITIONS.draw(rng).model_dump(exclude_defaults=True)
    settings = {name: round(value, 3) for name, value in changes.items()} | {"fallback": False}
    scenario = load_scenario(world, str(robot))
    run = Exploration(scenario, make_agent(agent, scenario.robot, 0), 0, RunSettings(**settings))
    ending = run.run()
    command = f"daslam explore {world} --agent {agent} --robot {robot} "
    command += " ".join(f"--set {name}={value}" for name, value in settings.items())
    return (
        ending.outcome,
        run.rollout.simulator.coverage.completeness,
        f"{ending.reason}: {command}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=2000)
    parser.add_argument("--first", type=int, default=10_000, help="past the seeds of any recipe")
    parser.add_argument("--agent", default="scout")
    options = parser.parse_args()
    seeds, outcomes, complete = range(options.first, options.first + options.worlds), Counter(), []
    with ProcessPoolExecutor() as pool:
        for outcome, seen, how in pool.map(explore, seeds, [options.agent] * len(seeds)):
            outcomes[outcome] += 1
            if outcome == "complete":
                complete.append(seen)
            if outcome != "complete" or seen < 0.9:
                print(f"{outcome} at {seen:.1%}, {how}", flush=True)
    print(dict(outcomes))
    print(*(f"{np.sum(np.less(complete, x))} complete under {x:.0%};" for x in (0.9, 0.97)))


if __name__ == "__main__":
    main()
