"""A simulated robot by itself, for your own nodes or the Gymnasium environment."""

from types import SimpleNamespace
from typing import Any

from daslam_bringup.arguments import describe
from daslam_bringup.processes import Nodes, scan_node, simulator
from daslam_env.scenario import load_scenario
from launch import LaunchDescription


def make_actions(arguments: SimpleNamespace) -> list[Any]:
    scenario = load_scenario(arguments.world, arguments.robot)
    node = Nodes(arguments.namespace, use_sim_time=True)
    return [*simulator(arguments, node, scenario), scan_node(arguments, node)]


def generate_launch_description() -> LaunchDescription:
    return describe("world robot sim speed seed gui namespace", make_actions)
