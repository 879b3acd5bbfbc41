"""Maps a world in simulation, and scores the result against the ground truth."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

from daslam_agents.agents import make_agent
from daslam_agents.outputs import prepare_folder
from daslam_agents.ros.logbook import RUN_FILES
from daslam_bringup.arguments import describe
from daslam_bringup.processes import Nodes, explorer, simulator
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import load_world
from launch import LaunchDescription


def make_actions(arguments: SimpleNamespace) -> list[Any]:
    scenario = Scenario(load_world(arguments.world), load_robot(arguments.robot))
    make_agent(arguments.agent, scenario.robot, arguments.seed)  # bad input starts no process
    name = f"{scenario.world.name}-{Path(arguments.agent).stem}-{arguments.sim}"
    out = prepare_folder(Path(arguments.out) if arguments.out else None, name, RUN_FILES)
    arguments.out, arguments.watchdog, arguments.stamped = str(out.resolve()), True, False
    arguments.time_limit_s = arguments.time_limit_s or scenario.time_limit

    node = Nodes(arguments.namespace, use_sim_time=True)
    referee = {key: getattr(arguments, key) for key in ("world", "robot", "out")}
    return [
        *simulator(arguments, node, scenario),
        node(
            "daslam_agents", "referee_node", referee | {"use_sim_time": False}, sigterm_timeout="30"
        ),
        *explorer(arguments, node, scenario.robot),
    ]


def generate_launch_description() -> LaunchDescription:
    names = "world agent robot sim slam navigator speed seed gui rviz namespace autostart "
    return describe(
        names + "time_limit_s return_to_start out exit_when_done", make_actions, autostart=True
    )
