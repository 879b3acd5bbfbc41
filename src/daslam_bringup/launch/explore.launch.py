"""Maps a world in simulation, and scores the result against the ground truth."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

from daslam_agents.agents import make_agent
from daslam_agents.outputs import RUN_FILES, prepare_folder
from daslam_bringup.arguments import EXPLORER, describe
from daslam_bringup.processes import Nodes, explorer, simulator
from daslam_env.scenario import load_scenario
from launch import LaunchDescription


def make_actions(arguments: SimpleNamespace) -> list[Any]:
    scenario = load_scenario(arguments.world, arguments.robot, arguments.start)
    make_agent(arguments.agent, scenario.robot, arguments.seed)  # bad input starts no process
    name = f"{scenario.world.name}-{Path(arguments.agent).stem}-{arguments.sim}"
    out = prepare_folder(Path(arguments.out) if arguments.out else None, name, RUN_FILES)
    arguments.out, arguments.watchdog, arguments.stamped = str(out.resolve()), True, False
    arguments.resume = ""
    arguments.time_limit_s = arguments.time_limit_s or scenario.time_limit

    node = Nodes(arguments.namespace, use_sim_time=True)
    referee = {key: getattr(arguments, key) for key in ("world", "start", "robot", "out")}
    return [
        *simulator(arguments, node, scenario),
        node(
            "daslam_agents", "referee_node", referee | {"use_sim_time": False}, sigterm_timeout="30"
        ),
        *explorer(arguments, node, scenario.robot),
    ]


def generate_launch_description() -> LaunchDescription:
    return describe(f"world start sim speed gui {EXPLORER}", make_actions, autostart=True)
