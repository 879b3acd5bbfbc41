"""Explores with a real robot, whose own drivers are running. It waits for a goal."""

from types import SimpleNamespace
from typing import Any

from daslam_bringup.arguments import EXPLORER, describe
from daslam_bringup.processes import Nodes, explorer
from daslam_env.robots import load_robot
from launch import LaunchDescription


def make_actions(arguments: SimpleNamespace) -> list[Any]:
    node = Nodes(arguments.namespace, use_sim_time=False)
    return explorer(arguments, node, load_robot(arguments.robot))


def generate_launch_description() -> LaunchDescription:
    return describe(f"{EXPLORER} resume stamped watchdog", make_actions, return_to_start=True)
